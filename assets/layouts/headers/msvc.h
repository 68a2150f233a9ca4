// Lets Clang lay out an engine for Microsoft's ABI where Visual Studio's headers are absent:
//   clang++ --target=x86_64-pc-windows-msvc -fno-ms-compatibility -fgnuc-version=12 -include msvc.h
// with MinGW's include folders. Those are read first, and the engine then sees Microsoft's compiler.
// It is right only for classes that hold nothing of the standard library.
#pragma once

#undef _MSC_VER
#undef _MSC_FULL_VER
#define __USE_MINGW_ANSI_STDIO 0

#include <assert.h>
#include <emmintrin.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <memory.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <new>
#include <string>

#undef __GNUC__
#undef __MINGW32__
#undef __MINGW64__
#define _MSC_VER 1930
#define _MSC_FULL_VER 193000000
