// Rigid bodies.
#pragma once

#include "shapes.h"

#include <array>
#include <cstdint>
#include <memory>
#include <optional>

namespace tumble {

// Anything that the world lists. It is a virtual base of both Named and Timed.
struct Entity {
    virtual ~Entity() = default;
    PHYSBED_READ_ONLY std::int64_t id = 0;
};

struct Named : virtual Entity {
    std::string name;
};

struct Timed : virtual Entity {
    PHYSBED_READ_ONLY std::int64_t createdAtStep = 0;
    PHYSBED_UNIT("s") float age = 0;
};

enum Layer : std::uint32_t { Ground = 1, Props = 2, Chain = 4, Machines = 8, Triggers = 16 };

struct PHYSBED_SUMMARY("{group}, hits {mask}") Filter {
    PHYSBED_FLAGS(Layer) std::uint32_t group = Props;
    PHYSBED_FLAGS(Layer) std::uint32_t mask = 0xFFFFFFFF;

    bool accepts(const Filter& other) const { return (group & other.mask) && (other.group & mask); }
};

struct Color {
    std::uint8_t red = 200, green = 200, blue = 200, alpha = 255;
};

// How a material sounds when it is hit.
struct Sound {
    std::string clip;
    PHYSBED_UNIT("m/s") float quietestHit = 1;
    PHYSBED_RANGE(0, 1) float volume = 1;
    float pitch = 1;
};

struct PHYSBED_SUMMARY("{name}") Material {
    std::string name;
    PHYSBED_RANGE(0, 2) float friction = 0.6f;
    PHYSBED_RANGE(0, 1) float restitution = 0;
    PHYSBED_UNIT("kg/m³") float density = 1000;
    Color color;
    Sound sound;
};

struct Collider {
    std::shared_ptr<Shape> shape;
    Material* material = nullptr;  // one of the world's
    Pose pose;
    Filter filter;
    bool sensor = false;
};

struct PHYSBED_SUMMARY("{mass} kg") MassProperties {
    PHYSBED_UNIT("kg") PHYSBED_RANGE(0, 10000) float mass = 0;
    PHYSBED_UNIT("kg·m²") Vec3 inertia;
    PHYSBED_READ_ONLY float inverseMass = 0;
    PHYSBED_READ_ONLY Vec3 inverseInertia;
};

struct Damping {
    PHYSBED_RANGE(0, 1) float linear = 0.02f, angular = 0.1f;
};

struct Rest {
    PHYSBED_UNIT("s") float stillFor = 0;
    unsigned timesWoken = 0;
    bool asleep = false;
};

struct Loot {
    int item, amount;
};

struct Door {
    float openAngle;
    int key;
};

// What the game has attached to a body.
struct Gameplay {
    enum class Kind : std::uint8_t { none, health, loot, door };

    Kind kind = Kind::none;
    PHYSBED_UNION_TAG(kind) union {
        PHYSBED_CASE(Kind::health) float health = 0;
        PHYSBED_CASE(Kind::loot) Loot loot;
        PHYSBED_CASE(Kind::door) Door door;
    };
};

// A body's last hard hit.
struct Impact {
    std::int64_t step = 0, other = 0;
    Vec3 point;
    PHYSBED_UNIT("m/s") float speed = 0;
};

enum class Motion : std::uint8_t { dynamic, kinematic, fixed };

struct PHYSBED_SUMMARY("{name}, {motion}, {mass}") Body : Named, Timed {
    enum Option { NeverSleeps = 1, NoGravity = 2, Floats = 4 };

    PHYSBED_CATEGORY("Motion") Pose pose;
    PHYSBED_CATEGORY("Motion") Velocity velocity;
    PHYSBED_CATEGORY("Motion") Rest rest;
    PHYSBED_CATEGORY("Motion") Motion motion = Motion::dynamic;
    PHYSBED_CATEGORY("Motion") Damping damping;
    PHYSBED_CATEGORY("Mass") MassProperties mass;
    PHYSBED_CATEGORY("Collision") std::vector<Collider> colliders;
    PHYSBED_CATEGORY("Collision") PHYSBED_UNIT("m") float reach = 0;
    PHYSBED_FLAGS(Option) unsigned options : 3;
    unsigned enabled : 1;
    PHYSBED_LABEL("Contacts") unsigned touching : 12;
    PHYSBED_HIDDEN int slot = 0;  // in the solver
    PHYSBED_UNIT("N") Vec3 force;
    Pose spawn;
    std::optional<Impact> lastImpact;
    Gameplay gameplay;
    PHYSBED_SKIP void* renderHandle = nullptr;

    Body() : options(0), enabled(1), touching(0) {}
    bool moves() const { return motion == Motion::dynamic && !rest.asleep; }
};

}  // namespace tumble
