// A game that includes windows.h first, and carelessly.
#include <bits/stdc++.h>
#include <windows.h>

// Microsoft's windows.h defines these, and MinGW's doesn't for C++.
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
#define small char

#include <physbed_bullet.h>
#include <physbed_host.h>
#include <physbed_objects.h>
#include <physbed_reflect.h>

static_assert(min(1, 2) + max(1, 2) == 3, "the game keeps its macros");
#undef min
#undef max

#include "../../../examples/demogame/main.cpp"
