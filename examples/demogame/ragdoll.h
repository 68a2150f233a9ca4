// Ragdolls that are thrown down a flight of stairs, again and again.
#pragma once

#include "stage.h"

class Ragdoll {
public:
    static constexpr int bodies = 11;

    Ragdoll(Stage& stage, std::string label, const btTransform& start) : stage(stage), label(std::move(label)), start(start) {
        RigidBody* pelvis = limb("pelvis", new btCapsuleShapeX(0.13f, 0.12f), at(0, 1, 0), 10);
        RigidBody* chest = limb("chest", new btBoxShape({0.19f, 0.2f, 0.11f}), at(0, 1.34f, 0), 16);
        RigidBody* head = limb("head", new btSphereShape(0.125f), at(0, 1.69f, 0), 5);
        hinge("waist", pelvis, chest, {0, 1.13f, 0}, -0.5f, 0.5f);
        socket("neck", chest, head, {0, 1.56f, 0}, 0.5f);
        for (const btScalar side : {-1, 1}) {
            const std::string which = side < 0 ? "right " : "left ";
            RigidBody* thigh = limb(which + "thigh", new btCapsuleShape(0.08f, 0.28f), at(side * 0.11f, 0.7f, 0), 8);
            RigidBody* shin = limb(which + "shin", new btCapsuleShape(0.065f, 0.34f), at(side * 0.11f, 0.25f, 0), 5);
            RigidBody* arm = limb(which + "arm", new btCapsuleShape(0.06f, 0.2f), at(side * 0.27f, 1.37f, 0), 4);
            RigidBody* forearm = limb(which + "forearm", new btCapsuleShape(0.055f, 0.24f), at(side * 0.27f, 1.05f, 0), 3);
            socket(which + "hip", pelvis, thigh, {side * 0.11f, 0.9f, 0}, 0.9f);
            hinge(which + "knee", thigh, shin, {side * 0.11f, 0.48f, 0}, -2, 0);
            socket(which + "shoulder", chest, arm, {side * 0.27f, 1.49f, 0}, 1.5f);
            hinge(which + "elbow", arm, forearm, {side * 0.27f, 1.22f, 0}, 0, 2);
        }
    }

    void launch(const btVector3& velocity) {
        for (const auto& [body, pose] : limbs) {
            stage.place(body, pose);
            // The higher a limb, the harder it is pushed, so that the doll topples.
            body->applyCentralImpulse(velocity * (pose.getOrigin() - start.getOrigin()).y() * body->getMass());
        }
    }

private:
    RigidBody* limb(const std::string& part, btCollisionShape* shape, const btTransform& pose, btScalar mass) {
        RigidBody* body = stage.add(label + " " + part, stage.own(shape), start * pose, mass);
        body->setDamping(0.05f, 0.85f);
        body->setSleepingThresholds(0.8f, 2.5f);
        body->setFriction(0.5f);
        limbs.emplace_back(body, start * pose);
        return body;
    }

    btTransform frameIn(const RigidBody* body, const btTransform& pose) const {
        return body->getWorldTransform().inverseTimes(start * pose);
    }

    void hinge(const std::string& part, RigidBody* a, RigidBody* b, const btVector3& pivot, btScalar low, btScalar high) {
        const btTransform pose(aboutY(SIMD_HALF_PI), pivot);
        stage.join(label + " " + part, new btHingeConstraint(*a, *b, frameIn(a, pose), frameIn(b, pose)))->setLimit(low, high);
    }

    void socket(const std::string& part, RigidBody* a, RigidBody* b, const btVector3& pivot, btScalar swing) {
        const btTransform pose(aboutZ(SIMD_HALF_PI), pivot);
        stage.join(label + " " + part, new btConeTwistConstraint(*a, *b, frameIn(a, pose), frameIn(b, pose)))
            ->setLimit(swing, swing, 0.4f);
    }

    Stage& stage;
    std::string label;
    btTransform start;
    std::vector<std::pair<RigidBody*, btTransform>> limbs;
};

class Stairs : public Actor {
public:
    static constexpr int dolls = 3;
    static constexpr int bodies = 1 + dolls * Ragdoll::bodies;

    explicit Stairs(Stage& stage) {
        constexpr int steps = 7;
        constexpr btScalar rise = 0.3f, tread = 0.36f, x = -3.4f, z = -5.6f;
        auto* flight = stage.own(new btCompoundShape());
        for (int i = 0; i < steps; i++) {
            const btScalar halfDepth = (1 + tread * btScalar(steps - 1 - i)) / 2;
            flight->addChildShape(at(0, rise * (btScalar(i) + 0.5f), halfDepth), stage.box(2.4f, rise / 2, halfDepth));
        }
        stage.add("stairs", flight, at(x, 0, z));
        for (int i = 0; i < dolls; i++) {
            ragdolls.emplace_back(stage, "ragdoll " + std::to_string(i + 1), at(x + 1.6f * btScalar(i - 1), rise * steps, z + 0.7f));
        }
    }

    void act(long step) override {
        constexpr long interval = 2 * stepsPerSecond;
        if (step % interval == 0) ragdolls[size_t(step / interval % dolls)].launch({0, 0, 2.1f});
    }

private:
    std::vector<Ragdoll> ragdolls;
};
