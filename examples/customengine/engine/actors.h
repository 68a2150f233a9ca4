// What acts on bodies before each step.
#pragma once

#include "body.h"

#include <tuple>

namespace tumble {

struct World;

struct PHYSBED_SUMMARY("{name}") Actor : Named {
    virtual void act(World& world) = 0;

    bool enabled = true;
    Filter affects;
};

struct Gust {
    PHYSBED_UNIT("s") float period = 5;
    PHYSBED_RANGE(0, 1) float depth = 0.8f;
    float phase = 0;
};

struct Wind : Actor {
    void act(World& world) override;

    Box region;
    PHYSBED_UNIT("m/s") Vec3 velocity;
    float drag = 1;
    Gust gust;
};

struct Water : Actor {
    void act(World& world) override;

    Box region;
    PHYSBED_UNIT("kg/m³") float density = 1000;
    float drag = 2;
    PHYSBED_UNIT("m/s") Vec3 current;
    PHYSBED_READ_ONLY int afloat = 0;
};

// Turns a kinematic body.
struct Turntable : Actor {
    void act(World& world) override;

    Body* body = nullptr;
    Vec3 axis{0, 1, 0};
    PHYSBED_UNIT("rad/s") float speed = 1;
    PHYSBED_UNIT("rad") float turned = 0;
};

// Throws a sleeping body from where it began, every so often.
struct Cannon : Actor {
    void act(World& world) override;

    std::vector<Body*> ammunition;
    Vec3 muzzle, aim;
    PHYSBED_UNIT("m/s") float spread = 1;
    int everySteps = 120;
    unsigned shots = 0;
};

// Measures the distance to whatever lies along a ray.
struct RangeFinder : Actor {
    void act(World& world) override;

    Vec3 from, to;
    PHYSBED_UNIT("m") float sweep = 2;
    // The step, the body's id and the distance.
    std::tuple<std::int64_t, std::int64_t, float> nearest{0, 0, 1e9f};
    unsigned hits = 0, misses = 0;
};

// Puts back what has left the level.
struct SafetyNet : Actor {
    void act(World& world) override;

    Box level;
    unsigned rescues = 0;
    Body* lastRescued = nullptr;
};

}  // namespace tumble
