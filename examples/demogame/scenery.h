// What stands still: a paved yard in a hollow of mesh terrain, with trees, rocks and a lamp.
#pragma once

#include "stage.h"

#include <algorithm>
#include <cmath>

constexpr btScalar terrainHalfSize = 12;
constexpr btScalar groundLevel = btScalar(-0.2);

// Flat around the yard, with hills that are highest at the back, so that they hide nothing.
inline btScalar terrainHeight(btScalar x, btScalar z) {
    const btScalar edge = std::max(btFabs(x), btFabs(z));
    const btScalar ridge = btSin(SIMD_PI * btClamped<btScalar>((edge - 7) / 5, 0, 1));
    const btScalar back = btClamped<btScalar>((10 - x - z) / 24, btScalar(0.12), 1);
    return groundLevel + ridge * ridge * back * (btScalar(1.7) + btSin(x * btScalar(0.7)) * btCos(z * btScalar(0.6)) / 2);
}

inline void addTerrain(Stage& stage) {
    constexpr int cells = 32;
    auto* mesh = stage.own(new btTriangleMesh());
    for (int row = 0; row <= cells; row++) {
        for (int column = 0; column <= cells; column++) {
            const btScalar x = terrainHalfSize * btScalar(2 * column - cells) / cells;
            const btScalar z = terrainHalfSize * btScalar(2 * row - cells) / cells;
            const int corner = mesh->findOrAddVertex({x, terrainHeight(x, z), z}, false);
            if (row == 0 || column == 0) continue;
            const int behind = corner - cells - 1;
            mesh->addTriangleIndices(behind - 1, corner - 1, behind);
            mesh->addTriangleIndices(behind, corner - 1, corner);
        }
    }
    stage.add("terrain", stage.own(new btBvhTriangleMeshShape(mesh, true)), at(0, 0, 0));
    stage.add("yard", stage.box(6.5f, 0.25f, 6.5f), at(0, -0.25f, 0));
}

constexpr int treesAndRocks = 8;

inline void addTreesAndRocks(Stage& stage) {
    auto* tree = stage.own(new btCompoundShape());
    tree->addChildShape(at(0, 0.3f, 0), stage.cylinder(0.14f, 0.7f));
    tree->addChildShape(at(0, 1.6f, 0), stage.own(new btConeShape(0.95f, 1.6f)));
    tree->addChildShape(at(0, 2.5f, 0), stage.own(new btConeShape(0.65f, 1.4f)));
    const btScalar trees[][2] = {{-9, -8.5f}, {-5.5f, -9.5f}, {5, -9.2f}, {-9.5f, -3}, {-9, 6}};
    int count = 0;
    for (const auto& [x, z] : trees) stage.add("tree " + std::to_string(++count), tree, at(x, terrainHeight(x, z), z));

    const btScalar corners[][3] = {{0.8f, -0.3f, 0},      {0.3f, -0.3f, 0.6f}, {-0.6f, -0.3f, 0.5f}, {-0.7f, -0.3f, -0.4f},
                                   {0.2f, -0.3f, -0.7f},  {0.6f, 0.25f, 0.1f}, {-0.1f, 0.35f, 0.45f}, {-0.5f, 0.3f, -0.2f},
                                   {0.15f, 0.3f, -0.45f}, {0, 0.55f, 0}};
    auto* rock = stage.own(new btConvexHullShape(corners[0], 10, sizeof corners[0]));
    const btScalar rocks[][2] = {{8.5f, -5}, {-3, 8.3f}, {0.5f, -8.2f}};
    count = 0;
    for (const auto& [x, z] : rocks) stage.add("rock " + std::to_string(++count), rock, at(x, terrainHeight(x, z), z, aboutY(x)));
}

// A floor lamp that stays up, because its base is heavy. Bullet wants the centre
// of mass at the body's origin, so the parts are placed around that.
inline void addLamp(Stage& stage) {
    btCollisionShape* parts[] = {stage.cylinder(0.32f, 0.05f), stage.cylinder(0.04f, 0.8f),
                                 stage.own(new btConeShape(0.36f, 0.42f))};
    const btScalar heights[] = {0.05f, 0.9f, 1.8f};
    const btScalar masses[] = {6, 2, 2};
    btScalar mass = 0, moment = 0;
    for (int i = 0; i < 3; i++) {
        mass += masses[i];
        moment += masses[i] * heights[i];
    }
    auto* shape = stage.own(new btCompoundShape());
    for (int i = 0; i < 3; i++) shape->addChildShape(at(0, heights[i] - moment / mass, 0), parts[i]);
    btTransform principal;
    btVector3 inertia;
    shape->calculatePrincipalAxisTransform(masses, principal, inertia);
    RigidBody* lamp = stage.add("lamp", shape, at(-5.3f, moment / mass, 5.3f), mass);
    lamp->setMassProps(mass, inertia);
    lamp->updateInertiaTensor();
}
