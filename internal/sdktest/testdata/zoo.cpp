// A Bullet world with one of each shape, constraint and link. It obeys lines on standard input, and answers each with one line.
#include <physbed_bullet.h>

#include <BulletCollision/CollisionDispatch/btGhostObject.h>
#include <BulletCollision/CollisionShapes/btBox2dShape.h>
#include <BulletCollision/CollisionShapes/btConvex2dShape.h>
#include <BulletCollision/CollisionShapes/btConvexPointCloudShape.h>
#include <BulletCollision/CollisionShapes/btHeightfieldTerrainShape.h>
#include <BulletCollision/CollisionShapes/btTriangleShape.h>
#include <BulletCollision/Gimpact/btGImpactShape.h>
#include <BulletDynamics/Featherstone/btMultiBodyConstraintSolver.h>
#include <BulletDynamics/Featherstone/btMultiBodyDynamicsWorld.h>
#include <BulletDynamics/Featherstone/btMultiBodyFixedConstraint.h>
#include <BulletDynamics/Featherstone/btMultiBodyJointLimitConstraint.h>
#include <BulletDynamics/Featherstone/btMultiBodyJointMotor.h>
#include <BulletDynamics/Featherstone/btMultiBodyLinkCollider.h>
#include <BulletDynamics/Featherstone/btMultiBodyPoint2Point.h>
#include <BulletDynamics/Featherstone/btMultiBodySliderConstraint.h>

#include <csignal>
#include <functional>
#include <iostream>

namespace {

using World = physbed::BulletWorld<btMultiBodyDynamicsWorld>;
using physbed::BulletBody;

World* world;
int placed = 0;

btTransform tilted(btScalar x, btScalar y, btScalar z) { return btTransform(btQuaternion(x + 0.3f, y - 0.2f, z + 0.5f), {x, y, z}); }

BulletBody* add(btCollisionShape* shape, btScalar mass = 0, btScalar height = 9) {
    auto* body = new BulletBody(mass, nullptr, shape, {mass, mass * 1.3f, mass * 0.7f});
    body->setCenterOfMassTransform(tilted(btScalar(20 * ++placed), height, 0));
    world->addRigidBody(body);
    return body;
}

template <class T>
T* scaled(T* shape) {
    shape->setLocalScaling({2, 1.5f, 0.5f});
    return shape;
}

btVector3 points[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
float heights[] = {0, 1, 2, 3, 2, 1, 0, 1, 2, 1, 1, 0};
btCompoundShape* compound;

btStridingMeshInterface* triangles() {
    static short indices[] = {0, 1, 2, 1, 2, 3};
    btIndexedMesh part;
    part.m_numTriangles = 2;
    part.m_triangleIndexBase = reinterpret_cast<unsigned char*>(indices);
    part.m_triangleIndexStride = 3 * sizeof(short);
    part.m_numVertices = 4;
    part.m_vertexBase = reinterpret_cast<unsigned char*>(points);
    part.m_vertexStride = sizeof(btVector3);
    auto* mesh = new btTriangleIndexVertexArray;
    mesh->addIndexedMesh(part, PHY_SHORT);
    mesh->addIndexedMesh(part, PHY_SHORT);
    return mesh;
}

void addShapes() {
    const btScalar radii[] = {0.5f, 0.25f};
    auto* mesh = new btBvhTriangleMeshShape(triangles(), true);
    auto* gimpact = scaled(new btGImpactMeshShape(triangles()));
    gimpact->updateBound();
    auto* inner = new btCompoundShape;
    inner->addChildShape(tilted(1, 2, 3), new btCapsuleShapeZ(0.5f, 1));
    compound = new btCompoundShape;
    compound->addChildShape(tilted(0, 1, 0), inner);
    compound->addChildShape(tilted(2, 0, 1), new btSphereShape(1));
    btCollisionShape* shapes[] = {
        scaled(new btBoxShape({1, 2, 3})), scaled(new btSphereShape(1)), new btCapsuleShape(1, 2), scaled(new btCapsuleShapeX(1, 2)),
        new btCylinderShape({1, 2, 1}), new btCylinderShapeX({2, 1, 1}), scaled(new btCylinderShapeZ({1, 1, 2})), scaled(new btConeShape(1, 2)),
        new btConeShapeX(1, 2), new btConeShapeZ(1, 2), scaled(new btConvexHullShape(points[0], 4)),
        new btConvexPointCloudShape(points, 4, {1, 2, 3}), new btTriangleShape(points[0], points[1], points[2]),
        new btBU_Simplex1to4(points[0], points[1], points[2], points[3]), scaled(new btMultiSphereShape(points + 1, radii, 1)),
        new btMultiSphereShape(points, radii, 2), new btUniformScalingShape(new btCylinderShapeX({1, 1, 1}), 3), new btBox2dShape({1, 2, 0}),
        new btConvex2dShape(new btSphereShape(2)), scaled(new btConvexTriangleMeshShape(triangles())), mesh,
        new btScaledBvhTriangleMeshShape(mesh, {1, 2, 3}), gimpact, new btEmptyShape, compound};
    for (btCollisionShape* shape : shapes) add(shape);
    for (int up = 0; up < 3; up++) {
        auto* terrain = scaled(new btHeightfieldTerrainShape(4, 3, heights, btScalar(0), btScalar(3), up, up == 0));
        terrain->setUseDiamondSubdivision(up == 1);
        add(terrain);
    }
}

template <class Kind>
Kind& joint(int position) {
    return *static_cast<Kind*>(world->getConstraint(position));
}

void addJoints() {
    auto* box = new btBoxShape({0.5f, 0.5f, 0.5f});
    const auto body = [&]() -> btRigidBody& { return *add(box, 3); };
    const btTransform a = tilted(10, 0, 0), b = tilted(-10, 0, 0);
    auto* hinge = new btHingeConstraint(body(), body(), a, b);
    hinge->setLimit(-0.25f, 1);
    hinge->enableAngularMotor(true, 2, 0.5f);
    hinge->setBreakingImpulseThreshold(1e9f);
    auto* cone = new btConeTwistConstraint(body(), body(), a, b);
    cone->setLimit(0.5f, 0.01f, 0.75f);
    auto *slider = new btSliderConstraint(body(), body(), a, b, false), *screw = new btSliderConstraint(body(), body(), a, b, true);
    slider->setLowerLinLimit(-1);
    slider->setUpperLinLimit(2);
    screw->setUpperAngLimit(1);
    screw->setPoweredAngMotor(true);
    screw->setTargetAngMotorVelocity(3);
    auto* six = new btGeneric6DofConstraint(body(), body(), a, b, true);
    six->setLimit(3, -0.5f, 1);
    six->setEnabled(false);
    auto* spring = new btGeneric6DofSpringConstraint(body(), body(), a, b, true);
    spring->enableSpring(4, true);
    spring->setStiffness(4, 20);
    spring->setEquilibriumPoint(4, 0.25f);
    auto* servo = new btGeneric6DofSpring2Constraint(body(), body(), a, b);
    servo->enableMotor(5, true);
    servo->setServo(5, true);
    servo->setServoTarget(5, 0.5f);
    servo->setTargetVelocity(5, -2);
    servo->enableSpring(0, true);
    btTypedConstraint* joints[] = {hinge, cone, slider, screw, six, spring, servo, new btPoint2PointConstraint(body(), {0, 1, 0}),
                                   new btHingeConstraint(body(), a, true), new btFixedConstraint(body(), body(), a, b),
                                   new btGearConstraint(body(), body(), {1, 0, 0}, {0, 1, 0})};
    bool apart = false;
    for (btTypedConstraint* each : joints) world->addConstraint(each, apart = !apart);
    world->name(hinge, "door");
}

// Its last link has no collider.
void addMultibody(bool selfCollision) {
    auto* arm = new btMultiBody(5, 2, {1, 1, 1}, selfCollision, false);
    const btQuaternion turn(0.1f, 0.2f, 0.3f);
    const btVector3 inertia(1, 1.5f, 2), down(0, -1, 0), on(0.2f, -1, 0);
    arm->setBasePos({btScalar(20 * ++placed), 20, 0});
    arm->setupRevolute(0, 1, inertia, -1, turn, {0, 0, 1}, down, on, true);
    arm->setupPrismatic(1, 2, inertia, 0, turn, {0, 1, 0}, down, on, false);
    arm->setupSpherical(2, 3, inertia, 1, turn, down, on);
    arm->setupFixed(3, 4, inertia, 2, turn, down, on);
    arm->setupPlanar(4, 5, inertia, 3, turn, {1, 0, 0}, down);
    arm->finalizeMultiDof();
    arm->setHasSelfCollision(selfCollision);
    arm->getLink(0).m_linkName = "upper arm";
    arm->getLink(0).m_jointName = "shoulder";
    arm->getLink(3).m_flags |= BT_MULTIBODYLINKFLAGS_DISABLE_ALL_PARENT_COLLISION;
    world->addMultiBody(arm);
    for (int link = -1; link < 4; link++) {
        auto* collider = new btMultiBodyLinkCollider(arm, link);
        collider->setCollisionShape(new btSphereShape(0.25f));
        if (link < 0) arm->setBaseCollider(collider);
        else arm->getLink(link).m_collider = collider;
        btAlignedObjectArray<btQuaternion> turns;
        btAlignedObjectArray<btVector3> origins;
        arm->updateCollisionObjectWorldTransforms(turns, origins);
        world->addCollisionObject(collider, 1, -1);
    }
    btRigidBody* load = add(new btSphereShape(1), 1, 20);
    const btMatrix3x3 frame(turn);
    world->addMultiBodyConstraint(new btMultiBodyJointLimitConstraint(arm, 1, -1, 2));
    world->addMultiBodyConstraint(new btMultiBodyJointMotor(arm, 0, 1.5f, 4));
    world->addMultiBodyConstraint(new btMultiBodyPoint2Point(arm, 2, load, down, {-20, 0, 0}));
    if (selfCollision) world->addMultiBodyConstraint(new btMultiBodyFixedConstraint(arm, 3, load, down, {-20, 0, 0}, frame, frame));
    else world->addMultiBodyConstraint(new btMultiBodySliderConstraint(arm, 3, load, down, {-20, 0, 0}, frame, frame, {0, 1, 0}));
}

// Stops the process as a breakpoint in the game's own callback would.
struct StoppingSweep : btCollisionWorld::ClosestConvexResultCallback {
    using ClosestConvexResultCallback::ClosestConvexResultCallback;
    btScalar addSingleResult(btCollisionWorld::LocalConvexResult& result, bool inWorld) override {
        if (!hasHit()) std::raise(SIGSTOP);
        return ClosestConvexResultCallback::addSingleResult(result, inWorld);
    }
};

struct RayPastOne : btCollisionWorld::ClosestRayResultCallback {
    RayPastOne(const btVector3& from, const btVector3& to, const void* self) : ClosestRayResultCallback(from, to), caster(self) {}
    bool needsCollision(btBroadphaseProxy* proxy) const override { return proxy->m_clientObject != caster; }
    const void* caster;
};

// The ball is 1 above the ground, which is at a height of -50.
const btVector3 overBall(0, -45, -30), underBall(0, -55, -30);

void cast(const BulletBody* ball) {
    const btSphereShape probe(0.5f);
    const btTransform from(btQuaternion::getIdentity(), overBall), to(btQuaternion::getIdentity(), underBall);
    RayPastOne ray(overBall, underBall, ball);
    world->rayTest(overBall, underBall, ray);
    std::cout << __LINE__ - 1 << ' ' << ray.m_closestHitFraction;
    btCollisionWorld* plain = world;
    btCollisionWorld::ClosestConvexResultCallback sweep(overBall, underBall), miss(overBall, underBall);
    const physbed::Tag tag("probe");
    plain->convexSweepTest(&probe, from, to, sweep);
    std::cout << ' ' << __LINE__ - 2 << ' ' << sweep.m_closestHitFraction;
    miss.m_collisionFilterMask = 0;
    world->convexSweepTest(&probe, from, to, miss);
}

}  // namespace

int main(int argc, char** argv) {
    physbed::BulletOptions options;
    options.address = argv[1];
    options.subSteps = argc > 2;
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher(&configuration);
    physbed::BulletBroadphase<> broadphase;
    physbed::BulletSolver<btMultiBodyConstraintSolver> solver;
    world = new World(options, &dispatcher, &broadphase, &solver, &configuration);
    world->setGravity({0, -10, 0});

    world->addRigidBody(new btRigidBody(0, nullptr, new btStaticPlaneShape({0, 1, 0}, -50)));
    BulletBody* ball = add(new btSphereShape(1), 2);
    ball->setCenterOfMassTransform(btTransform(btQuaternion::getIdentity(), {0, -49, -30}));
    world->name(ball, "ball", "props/ball.glb", "Player");
    auto* ghost = new btGhostObject;
    ghost->setCollisionShape(new btSphereShape(3));
    ghost->setCollisionFlags(btCollisionObject::CF_NO_CONTACT_RESPONSE);
    world->addCollisionObject(ghost, btBroadphaseProxy::SensorTrigger);
    BulletBody* odd = add(new btBoxShape({1, 1, 1}), 5);
    addShapes();
    addJoints();
    addMultibody(false);
    addMultibody(true);
    world->addProperties([&](physbed::Frame& frame, const btCollisionObject& object) {
        if (&object == ball) frame.property("health", 75);
    });

    // Each changes one thing that Bullet's own revision numbers may miss.
    const std::function<void()> changes[] = {
        [&] { odd->setMassProps(7, {1, 2, 2}); },
        [&] { odd->setFriction(0.125f); },
        [&] { odd->setDamping(0.25f, 0.5f); },
        [&] { odd->setGravity({1, 0, 0}); },
        [&] { odd->setAngularFactor({0, 1, 0}); },
        [&] { odd->setCcdMotionThreshold(100); },
        [&] { odd->setIgnoreCollisionCheck(ball, true); },
        [&] { odd->getBroadphaseHandle()->m_collisionFilterMask = 5; },
        [&] { odd->setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT); },
        [&] { odd->forceActivationState(DISABLE_DEACTIVATION); },
        [&] { odd->getCollisionShape()->setLocalScaling({1, 2, 3}); },
        [&] { odd->getCollisionShape()->setMargin(0.25f); },
        [&] { odd->setCollisionShape(new btConeShape(1, 1)); },
        [&] { world->name(odd, "renamed"); },
        [&] { compound->getChildList()[1].m_transform.setOrigin({2, 0, 0.5f}); },
        [&] { heights[5] = 2, world->rereadShapes(); },
        [&] { joint<btHingeConstraint>(0).setLimit(0, 0.5f); },
        [&] { joint<btHingeConstraint>(0).setMotorTargetVelocity(-1); },
        [&] { joint<btHingeConstraint>(0).getAFrame().getOrigin().setY(0.125f); },
        [&] { joint<btHingeConstraint>(0).setBreakingImpulseThreshold(1e8f); },
        [&] { world->name(world->getConstraint(0), "gate"); },
        [&] { joint<btConeTwistConstraint>(1).setLimit(0.5f, 0.25f, 0.75f); },
        [&] { joint<btSliderConstraint>(2).setUpperLinLimit(3); },
        [&] { joint<btSliderConstraint>(3).setPoweredAngMotor(false); },
        [&] { joint<btGeneric6DofConstraint>(4).setLimit(1, -1, 1); },
        [&] { joint<btGeneric6DofSpringConstraint>(5).setStiffness(4, 10); },
        [&] { joint<btGeneric6DofSpring2Constraint>(6).setServoTarget(5, 0.25f); },
        [&] { joint<btPoint2PointConstraint>(7).setPivotA({0, 0.5f, 0}); },
        [&] { joint<btPoint2PointConstraint>(7).setEnabled(false); },
        [&] { world->removeConstraint(world->getConstraint(1)); },
        [&] { world->setGravity({0, 0, -3}); },
        [&] { world->removeRigidBody(odd), world->addRigidBody(odd, 8, 9); },
        [&] {
            btCollisionShape* shape = odd->getCollisionShape();
            world->removeRigidBody(odd);
            odd->~BulletBody();
            world->addRigidBody(new (odd) BulletBody(0, nullptr, shape));
        },
    };

    std::cout << world->stream().address() << std::endl;
    std::size_t changed = 0;
    for (std::string verb; std::cin >> verb && verb != "quit"; std::cout << std::endl) {
        if (verb == "viewers") std::cout << world->stream().viewers();
        if (verb == "step") world->stepSimulation(btScalar(1) / 64, 0);
        if (verb == "cast") cast(ball);
        if (verb == "change" && changed < std::size(changes)) {
            changes[changed]();
            std::cout << changed++;
        }
        if (verb == "stop") {
            const btCapsuleShape capsule(0.25f, 1);
            StoppingSweep sweep(overBall, underBall);
            world->convexSweepTest(&capsule, btTransform(btQuaternion::getIdentity(), overBall), btTransform(btQuaternion::getIdentity(), underBall), sweep);
        }
    }
    delete world;
}
