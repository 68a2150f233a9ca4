// What else keeps moving: a character, a chain, crates, a flag and a field of props.
#pragma once

#include "scenery.h"

#include <BulletDynamics/Character/btKinematicCharacterController.h>
#include <BulletSoftBody/btSoftBodyHelpers.h>

// Walks in a circle over a low platform, and feels for the ground at each step.
class Walker : public Actor {
public:
    static constexpr int bodies = 2;

    explicit Walker(Stage& stage) : stage(stage) {
        stage.add("platform", stage.cylinder(0.9f, 0.1f), at(centre.x() + radius, 0.1f, centre.z()));
        auto* capsule = stage.own(new btCapsuleShape(0.3f, 1.2f));
        ghost = stage.own(new btPairCachingGhostObject());
        ghost->setCollisionShape(capsule);
        ghost->setCollisionFlags(btCollisionObject::CF_CHARACTER_OBJECT);
        ghost->setWorldTransform(at(centre.x() - radius, 0.95f, centre.z()));
        controller = stage.own(new btKinematicCharacterController(ghost, capsule, 0.35f, {0, 1, 0}));
        controller->setGravity(stage.world.getGravity());
        controller->setUseGhostSweepTest(false);  // the SDK can see the world's sweeps, and not a ghost's
        // The controller turns its ghost to match its up axis, which would lay the capsule flat.
        ghost->getWorldTransform().setRotation(btQuaternion::getIdentity());
        stage.world.addCollisionObject(ghost, btBroadphaseProxy::CharacterFilter,
                                       btBroadphaseProxy::StaticFilter | btBroadphaseProxy::DefaultFilter);
        stage.world.addAction(controller);
        stage.name(ghost, "player");
    }

    void act(long) override {
        const btVector3 position = ghost->getWorldTransform().getOrigin();
        const btVector3 outwards = (position - centre) * btVector3(1, 0, 1);
        const btVector3 heading = outwards.cross({0, 1, 0}) + outwards * (radius - outwards.length());
        controller->setWalkDirection(heading.normalized() * 1.4f * stepSeconds);

        const btVector3 below = position - btVector3(0, 1.5f, 0);
        btCollisionWorld::ClosestRayResultCallback ground(position, below);
        ground.m_collisionFilterMask = btBroadphaseProxy::StaticFilter;
#ifdef DEMOGAME_SDK
        const physbed::Tag tag("footstep");
        stage.world.stream().camera({physbed::bullet::toVec3(position + btVector3(0, 2.5f, 0) - heading.normalized() * 4),
                                     physbed::bullet::toVec3(position)});
#endif
        stage.world.rayTest(position, below, ground);
    }

private:
    const btVector3 centre{2.6f, 0, 3.6f};
    const btScalar radius = 2;
    Stage& stage;
    btPairCachingGhostObject* ghost;
    btKinematicCharacterController* controller;
};

// A ball on a chain of hinged links, which is pushed along like a swing.
class Chain : public Actor {
public:
    static constexpr int links = 7;
    static constexpr int bodies = links + 2;

    explicit Chain(Stage& stage) {
        constexpr btScalar height = 4, halfLink = 0.2f, ballRadius = 0.38f;
        auto* gantry = stage.own(new btCompoundShape());
        gantry->addChildShape(at(0, height + 0.1f, 0), stage.box(0.12f, 0.1f, 1.75f));
        for (const btScalar side : {-1.5f, 1.5f}) gantry->addChildShape(at(0, height / 2, side), stage.box(0.1f, height / 2, 0.1f));
        RigidBody* above = stage.add("gantry", gantry, at(2.2f, 0, -3.4f));

        btTransform pivot = at(2.2f, height, -3.4f, aboutZ(-0.7f));
        btBoxShape* shapes[] = {stage.box(0.05f, halfLink, 0.1f), stage.box(0.1f, halfLink, 0.05f)};
        for (int i = 0; i <= links; i++) {
            const std::string number = std::to_string(i + 1);
            RigidBody* body = i < links ? stage.add("link " + number, shapes[i % 2], pivot * at(0, -halfLink, 0), 6)
                                          : stage.add("wrecking ball", stage.own(new btSphereShape(ballRadius)),
                                                      pivot * at(0, -ballRadius, 0), 24);
            body->setActivationState(DISABLE_DEACTIVATION);
            body->setDamping(0, 0.6f);
            stage.join("chain hinge " + number, new btHingeConstraint(*above, *body, above->getWorldTransform().inverseTimes(pivot),
                                                                      body->getWorldTransform().inverseTimes(pivot)));
            pivot *= at(0, -2 * halfLink, 0);
            above = body;
        }
        ball = above;
    }

    void act(long) override {
        const btVector3 velocity = ball->getLinearVelocity();
        const bool low = ball->getWorldTransform().getOrigin().y() < 0.9f;
        if (low && velocity.length() < 3.8f) ball->applyCentralImpulse({velocity.x() < 0 ? -2.5f : 2.5f, 0, 0});
    }

private:
    RigidBody* ball;
};

// A pyramid that a ball bowls over, and that is then stacked again.
class Crates : public Actor {
public:
    static constexpr int rows = 4;
    static constexpr int bodies = rows * (rows + 1) / 2 + 1;

    explicit Crates(Stage& stage) : stage(stage) {
        constexpr btScalar half = 0.3f;
        btBoxShape* shape = stage.box(half, half, half);
        for (int row = 0; row < rows; row++) {
            for (int i = 0; i < rows - row; i++) {
                const btScalar along = btScalar(2 * i + row - rows + 1) * (half + 0.03f);
                const btTransform pose = at(-2.8f + along, half * btScalar(2 * row + 1), 2.2f, aboutY(0.05f * btScalar((i + row) % 3 - 1)));
                crates.emplace_back(stage.add("crate " + std::to_string(crates.size() + 1), shape, pose, 5), pose);
            }
        }
        ball = stage.add("bowling ball", stage.own(new btSphereShape(0.3f)), ballStart, 30);
        ball->setDamping(0.3f, 0.9f);
    }

    void act(long step) override {
        const long moment = step % (12 * stepsPerSecond);
        if (moment == 4 * stepsPerSecond) {
            ball->activate();
            ball->applyCentralImpulse(btVector3(0, 3.8f, -7) * ball->getMass());
        }
        if (moment != 0 || step == 0) return;
        for (const auto& [crate, pose] : crates) stage.place(crate, pose);
        stage.place(ball, ballStart);
    }

private:
    const btTransform ballStart = at(-2.8f, 0.3f, 5.2f);
    Stage& stage;
    std::vector<std::pair<RigidBody*, btTransform>> crates;
    RigidBody* ball;
};

// Cloth on a pole, in a gusty wind.
class Flag : public Actor {
public:
    static constexpr int bodies = 1;

    explicit Flag(Stage& stage) {
        constexpr int columns = 14, rows = 9;
        const btVector3 top(5.9f, 4.9f, -5.9f), down(0, -1.3f, 0), along = wind * 2.1f;
        stage.add("flagpole", stage.cylinder(0.05f, 2.5f), at(top.x(), 2.5f, top.z()));
        const btVector3 corner = top + wind * 0.1f;
        cloth = stage.own(btSoftBodyHelpers::CreatePatch(stage.world.getWorldInfo(), corner, corner + along, corner + down,
                                                         corner + along + down, columns, rows, 0, true));
        cloth->setTotalMass(1);
        for (int row = 0; row < rows; row++) cloth->setMass(row * columns, 0);
        cloth->getCollisionShape()->setMargin(0.02f);
        cloth->m_cfg.piterations = 4;
        cloth->m_cfg.kDP = 0.02f;
        stage.world.addSoftBody(cloth);
        stage.name(cloth, "flag");
    }

    void act(long step) override {
        const btScalar time = btScalar(step % (600 * stepsPerSecond)) * stepSeconds;
        const btVector3 across = wind.cross({0, 1, 0});
        for (int i = 0; i < cloth->m_nodes.size(); i++) {
            const btSoftBody::Node& node = cloth->m_nodes[i];
            if (node.m_im == 0) continue;
            const btScalar ripple = btSin(5 * time - 4 * node.m_x.dot(wind) + node.m_x.y());
            cloth->addForce((wind * (16 + 5 * btSin(time)) + across * 12 * ripple + btVector3(0, 6, 0)) / node.m_im, i);
        }
    }

private:
    const btVector3 wind = btVector3(1, 0, -0.3f).normalized();
    btSoftBody* cloth;
};

// Loose props in rings on a plain around the terrain. They hop in turn, and sleep in between.
class Props : public Actor {
public:
    // One of the bodies is the plain.
    Props(Stage& stage, int bodies, bool neverSleep) {
        constexpr btScalar half = 0.3f, spacing = 1.25f, level = groundLevel - 0.05f;
        btCollisionShape* shapes[] = {stage.box(half, half, half), stage.own(new btSphereShape(half)), stage.cylinder(0.25f, half),
                                      stage.own(new btCapsuleShapeX(half, 0.3f))};
        const char* kinds[] = {"box ", "ball ", "barrel ", "pill "};
        int ring = int(terrainHalfSize / spacing) + 1;
        for (int count = 0; count < bodies - 1; ring++) {
            for (int i = 0; i < 8 * ring && count < bodies - 1; i++, count++) {
                const btVector3 side(btScalar(i % (2 * ring) - ring) * spacing, level + half, btScalar(ring) * spacing);
                const btTransform pose(btQuaternion::getIdentity(), quatRotate(aboutY(SIMD_HALF_PI * btScalar(i / (2 * ring))), side));
                RigidBody* prop = stage.add(kinds[count % 4] + std::to_string(count + 1), shapes[count % 4], pose, 5);
                prop->setDamping(0.05f, 0.8f);
                if (neverSleep) prop->setActivationState(DISABLE_DEACTIVATION);
                props.push_back(prop);
            }
        }
        const btScalar reach = btScalar(ring + 2) * spacing;
        stage.add("plain", stage.box(reach, 0.5f, reach), at(0, level - 0.5f, 0));
    }

    void act(long step) override {
        constexpr size_t period = 10 * stepsPerSecond;
        for (size_t i = size_t(step) % period; i < props.size(); i += period) {
            props[i]->activate();
            props[i]->applyCentralImpulse({0, 18, 0});
        }
    }

private:
    std::vector<RigidBody*> props;
};
