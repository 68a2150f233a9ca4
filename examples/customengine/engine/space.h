// Vectors, rotations and boxes.
#pragma once

#include <physbed_reflect.h>

#include <cmath>

namespace tumble {

struct Vec3 {
    float x = 0, y = 0, z = 0;
};

inline Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec3 operator*(Vec3 a, float s) { return {a.x * s, a.y * s, a.z * s}; }
inline Vec3 operator*(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
inline float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vec3 cross(Vec3 a, Vec3 b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
inline float length(Vec3 a) { return std::sqrt(dot(a, a)); }
inline Vec3 unit(Vec3 a) { return length(a) > 0 ? a * (1 / length(a)) : Vec3{0, 1, 0}; }
inline float clamp(float value, float least, float most) { return std::fmin(std::fmax(value, least), most); }

struct Quat {
    float x = 0, y = 0, z = 0, w = 1;

    static Quat about(Vec3 axis, float angle) {
        const Vec3 v = axis * std::sin(angle / 2);
        return {v.x, v.y, v.z, std::cos(angle / 2)};
    }
    Vec3 axis() const { return {x, y, z}; }
    Quat inverse() const { return {-x, -y, -z, w}; }
    Vec3 rotate(Vec3 v) const { return v + cross(axis(), cross(axis(), v) + v * w) * 2; }

    Quat operator*(Quat b) const {
        const Vec3 v = b.axis() * w + axis() * b.w + cross(axis(), b.axis());
        return {v.x, v.y, v.z, w * b.w - dot(axis(), b.axis())};
    }

    // For a small turn, given in world space.
    Quat turned(Vec3 by) const {
        const Quat q = Quat{by.x / 2, by.y / 2, by.z / 2, 1} * *this;
        const float scale = 1 / std::sqrt(dot(q.axis(), q.axis()) + q.w * q.w);
        return {q.x * scale, q.y * scale, q.z * scale, q.w * scale};
    }
};

struct PHYSBED_SUMMARY("at {position}") Pose {
    PHYSBED_UNIT("m") Vec3 position;
    Quat rotation{};

    Vec3 apply(Vec3 local) const { return position + rotation.rotate(local); }
    Vec3 toLocal(Vec3 point) const { return rotation.inverse().rotate(point - position); }
    Pose operator*(const Pose& child) const { return {apply(child.position), rotation * child.rotation}; }
};

struct Velocity {
    PHYSBED_UNIT("m/s") Vec3 linear;
    PHYSBED_UNIT("rad/s") Vec3 angular;
};

struct PHYSBED_SUMMARY("{lower} to {upper}") Box {
    Vec3 lower, upper;

    bool overlaps(const Box& b) const {
        return lower.x <= b.upper.x && b.lower.x <= upper.x && lower.y <= b.upper.y && b.lower.y <= upper.y && lower.z <= b.upper.z && b.lower.z <= upper.z;
    }
};

}  // namespace tumble
