// physbed's side of a game, for any engine. C++17, with no dependency.
//
//   physbed::Stream stream;  // listens on 127.0.0.1:7420
//   ...
//   stream.frame(dt, [&](physbed::Frame& frame) { frame.body(...); });
//
// Start with physbed/stream.h to stream, and physbed/root.h to be snooped. For
// Bullet, include physbed_bullet.h instead. Define PHYSBED_OFF in the whole
// program, and every call compiles to nothing.
#pragma once

#ifdef PHYSBED_OFF
#include "physbed/off.h"
#else
#include "physbed/root.h"
#include "physbed/stream.h"
#endif
