// The physics world, and the ownership of all that is in it.
#pragma once

#include <BulletCollision/CollisionDispatch/btGhostObject.h>
#include <BulletSoftBody/btSoftBodyRigidBodyCollisionConfiguration.h>
#include <BulletSoftBody/btSoftRigidDynamicsWorld.h>
#include <btBulletDynamicsCommon.h>

#include <memory>
#include <string>
#include <utility>
#include <vector>

#ifdef DEMOGAME_SDK
#include <physbed_bullet.h>
using World = physbed::BulletWorld<btSoftRigidDynamicsWorld>;
using Broadphase = physbed::BulletBroadphase<btDbvtBroadphase>;
using RigidBody = physbed::BulletBody;
#else
using World = btSoftRigidDynamicsWorld;
using Broadphase = btDbvtBroadphase;
using RigidBody = btRigidBody;
#endif

constexpr int stepsPerSecond = 60;
constexpr btScalar stepSeconds = btScalar(1) / stepsPerSecond;

inline btQuaternion aboutX(btScalar angle) { return {btVector3(1, 0, 0), angle}; }
inline btQuaternion aboutY(btScalar angle) { return {btVector3(0, 1, 0), angle}; }
inline btQuaternion aboutZ(btScalar angle) { return {btVector3(0, 0, 1), angle}; }

inline btTransform at(btScalar x, btScalar y, btScalar z, const btQuaternion& turn = btQuaternion::getIdentity()) {
    return btTransform(turn, btVector3(x, y, z));
}

class Stage {
    // Declared before the world, which still looks at its bodies when it is destroyed.
    std::vector<std::shared_ptr<void>> owned;
    btSoftBodyRigidBodyCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btGhostPairCallback ghostPairs;
    Broadphase broadphase;
    btSequentialImpulseConstraintSolver solver;

public:
#ifdef DEMOGAME_SDK
    static inline physbed::BulletOptions sdkOptions;
    World world{sdkOptions, &dispatcher, &broadphase, &solver, &configuration};

    template <class T>
    void name(const T* object, const std::string& label) {
        world.name(object, label);
    }
#else
    World world{&dispatcher, &broadphase, &solver, &configuration};

    // Bullet keeps no names.
    void name(const void*, const std::string&) {}
#endif

    Stage() {
        world.setGravity({0, btScalar(-9.81), 0});
        world.getWorldInfo().m_gravity = world.getGravity();
        world.getSolverInfo().m_numIterations = 20;
        world.getPairCache()->setInternalGhostPairCallback(&ghostPairs);
    }

    template <class T>
    T* own(T* object) {
        owned.emplace_back(object);
        return object;
    }

    btBoxShape* box(btScalar x, btScalar y, btScalar z) { return own(new btBoxShape({x, y, z})); }
    btCylinderShape* cylinder(btScalar radius, btScalar halfHeight) {
        return own(new btCylinderShape({radius, halfHeight, radius}));
    }

    // A mass of zero makes the body static.
    RigidBody* add(const std::string& label, btCollisionShape* shape, const btTransform& pose, btScalar mass = 0) {
        btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, shape);
        if (mass > 0) shape->calculateLocalInertia(mass, info.m_localInertia);
        info.m_startWorldTransform = pose;
        info.m_friction = btScalar(0.7);
        auto* body = own(new RigidBody(info));
        world.addRigidBody(body);
        name(body, label);
        return body;
    }

    template <class Joint>
    Joint* join(const std::string& label, Joint* joint) {
        world.addConstraint(own(joint), true);
        name(joint, label);
        return joint;
    }

    // Puts a body back, at rest.
    void place(RigidBody* body, const btTransform& pose) {
        body->setLinearVelocity({0, 0, 0});
        body->setAngularVelocity({0, 0, 0});
        body->setCenterOfMassTransform(pose);
        body->activate();
        world.getPairCache()->cleanProxyFromPairs(body->getBroadphaseHandle(), &dispatcher);
    }
};

// A part of the scene that does something before each step.
struct Actor {
    virtual ~Actor() = default;
    virtual void act(long step) = 0;
};
