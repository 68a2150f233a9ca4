// Shapes collide by testing a few spheres of one against the distance to the other.
#pragma once

#include "space.h"

#include <string>
#include <vector>

namespace tumble {

struct Probe {
    Vec3 center;
    float radius = 0;
};

struct Shape {
    virtual ~Shape() = default;
    // Negative inside.
    virtual float distance(Vec3 point) const = 0;

    std::string asset;
    PHYSBED_UNIT("m") PHYSBED_LABEL("Bounding radius") float reach = 0;
    PHYSBED_HIDDEN std::vector<Probe> probes;
    // The inertia of each kilogram.
    PHYSBED_UNIT("m²") Vec3 gyration;

    Vec3 normal(Vec3 p) const {
        const auto slope = [&](Vec3 step) { return distance(p + step * 0.002f) - distance(p - step * 0.002f); };
        return unit({slope({1, 0, 0}), slope({0, 1, 0}), slope({0, 0, 1})});
    }
};

struct PHYSBED_SUMMARY("radius {radius}") SphereShape : Shape {
    explicit SphereShape(float size = 0.5f) : radius(size) {
        reach = radius;
        probes = {{{}, radius}};
        gyration = Vec3{1, 1, 1} * (0.4f * radius * radius);
    }
    float distance(Vec3 p) const override { return length(p) - radius; }

    PHYSBED_UNIT("m") float radius;
};

struct PHYSBED_SUMMARY("half extents {half}") BoxShape : Shape {
    explicit BoxShape(Vec3 size = {0.5f, 0.5f, 0.5f}) : half(size) {
        reach = length(half);
        for (int i = 0; i < 8; i++) probes.push_back({half * Vec3{i & 1 ? 1.f : -1.f, i & 2 ? 1.f : -1.f, i & 4 ? 1.f : -1.f}});
        const Vec3 s = half * half;
        gyration = Vec3{s.y + s.z, s.x + s.z, s.x + s.y} * (1.f / 3);
    }
    float distance(Vec3 p) const override {
        const Vec3 q = Vec3{std::abs(p.x), std::abs(p.y), std::abs(p.z)} - half;
        return length({std::fmax(q.x, 0.f), std::fmax(q.y, 0.f), std::fmax(q.z, 0.f)}) + std::fmin(std::fmax(q.x, std::fmax(q.y, q.z)), 0.f);
    }

    PHYSBED_UNIT("m") PHYSBED_LABEL("Half extents") Vec3 half;
};

struct CapsuleShape : Shape {
    explicit CapsuleShape(float thickness = 0.1f, float height = 0.3f) : radius(thickness), halfHeight(height) {
        reach = radius + halfHeight;
        probes = {{{0, -halfHeight, 0}, radius}, {{}, radius}, {{0, halfHeight, 0}, radius}};
        gyration = {reach * reach / 3, radius * radius / 2, reach * reach / 3};
    }
    float distance(Vec3 p) const override { return length(p - Vec3{0, clamp(p.y, -halfHeight, halfHeight), 0}) - radius; }

    PHYSBED_UNIT("m") float radius, halfHeight;
};

struct PlaneShape : Shape {
    PlaneShape() { reach = 1e6f; }
    float distance(Vec3 p) const override { return dot(p, up) - offset; }

    Vec3 up{0, 1, 0};
    float offset = 0;
};

struct Face {
    Vec3 normal;
    float offset = 0;
};

// An octahedron, as the simplest of hulls.
struct HullShape : Shape {
    explicit HullShape(float size = 0.5f) {
        reach = size;
        vertices = {{size, 0, 0}, {-size, 0, 0}, {0, size, 0}, {0, -size, 0}, {0, 0, size}, {0, 0, -size}};
        for (const Vec3 vertex : vertices) probes.push_back({vertex});
        for (const Probe& corner : BoxShape().probes) faces.push_back({unit(corner.center), size / std::sqrt(3.f)});
        gyration = Vec3{1, 1, 1} * (size * size / 5);
    }
    float distance(Vec3 p) const override {
        float farthest = -reach;
        for (const Face& face : faces) farthest = std::fmax(farthest, dot(p, face.normal) - face.offset);
        return farthest;
    }

    std::vector<Vec3> vertices;
    std::vector<Face> faces;
};

// A square of heights, centred on its origin.
class TerrainShape : public Shape {
public:
    TerrainShape() = default;
    TerrainShape(int points, float spacing, float height) : side(points), cell(spacing), count(points * points), heights(new float[count]) {
        const float half = float(side - 1) / 2;
        reach = half * cell * 1.5f + height;
        for (int i = 0; i < count; i++) {
            const float fromCenter = length({float(i % side) - half, 0, float(i / side) - half}) / half;
            heights[i] = height * (1 + std::cos(3.14159f * std::fmin(fromCenter, 1.f))) / 2;
        }
    }
    TerrainShape(const TerrainShape&) = delete;
    TerrainShape& operator=(const TerrainShape&) = delete;
    ~TerrainShape() override { delete[] heights; }

    float distance(Vec3 p) const override {
        const float last = float(side - 1), u = p.x / cell + last / 2, v = p.z / cell + last / 2;
        if (!(u >= 0 && v >= 0 && u < last && v < last)) return 1;
        const float* h = heights + int(v) * side + int(u);
        const float s = u - std::floor(u), t = v - std::floor(v);
        return p.y - ((h[0] * (1 - s) + h[1] * s) * (1 - t) + (h[side] * (1 - s) + h[side + 1] * s) * t);
    }
    int points() const { return side; }
    float spacing() const { return cell; }
    float height(int i) const { return heights[i]; }

private:
    int side = 0;
    PHYSBED_UNIT("m") float cell = 1;
    int count = 0;
    PHYSBED_ARRAY(count) PHYSBED_UNIT("m") float* heights = nullptr;
};

}  // namespace tumble
