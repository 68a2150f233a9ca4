// physbed's side of a game that uses Bullet 3. Name these types in place of Bullet's own:
//
//   #include <physbed_bullet.h>
//   using World = physbed::BulletWorld<btDiscreteDynamicsWorld>;
//   using Broadphase = physbed::BulletBroadphase<btDbvtBroadphase>;  // for sweeps
//   using RigidBody = physbed::BulletBody;                           // for who pushed or teleported it
//   controller->setUseGhostSweepTest(false);                         // for a character controller's sweeps
//
// The world then streams every step on 127.0.0.1:7420, and publishes itself for
// snooping. With PHYSBED_OFF they all do what Bullet's own types do, and nothing more.
#pragma once

#include "physbed.h"

// Bullet's heightfield doesn't compile under these macros of windows.h.
#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max
#ifdef PHYSBED_OFF
#include "physbed/bullet/off.h"
#else
#include "physbed/bullet/hooks.h"
#include "physbed/bullet/world.h"
#endif
#pragma pop_macro("max")
#pragma pop_macro("min")
