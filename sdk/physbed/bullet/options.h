// How a Bullet world is set up.
#pragma once

#include "../model.h"

namespace physbed {

struct BulletOptions : Options {
    bool rawFields = true;       // Bullet's own structs, and the broad phase's pairs
    bool subSteps = false;       // a sub-step after collision detection, and one for each iteration of a BulletSolver
    bool allowSnooping = false;  // see physbed::allowSnooping
    double metersPerUnit = 1;
};

}  // namespace physbed
