// What the zoo and Bullet's sources need beyond Bullet's headers. It goes before assets/layouts/headers/msvc.h.
#undef _MSC_VER
#undef _MSC_FULL_VER
#define __USE_MINGW_ANSI_STDIO 0
#define __declspec __declspec
#define NOMINMAX
#define WIN32_LEAN_AND_MEAN

// MinGW's compiled library has the other ABI, so strings must come from the headers alone.
#include <bits/c++config.h>
#undef _GLIBCXX_EXTERN_TEMPLATE
#define _GLIBCXX_EXTERN_TEMPLATE 0

#include <windows.h>

#include <dbghelp.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <limits>
#include <map>
#include <sstream>
#include <vector>
