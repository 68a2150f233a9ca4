// Saves a world with Bullet's serializer, after stepping it, and prints what Bullet holds:
// a line for each body with its name, mass, position, velocity, spin and bounds.
#include <BulletCollision/CollisionShapes/btHeightfieldTerrainShape.h>
#include <BulletDynamics/Featherstone/btMultiBody.h>
#include <BulletDynamics/Featherstone/btMultiBodyConstraintSolver.h>
#include <BulletDynamics/Featherstone/btMultiBodyDynamicsWorld.h>
#include <BulletDynamics/Featherstone/btMultiBodyLinkCollider.h>
#include <btBulletDynamicsCommon.h>

#include <cstdio>
#include <vector>

static btDefaultSerializer serializer;
static btMultiBodyDynamicsWorld* world;
static std::vector<std::pair<const char*, btRigidBody*>> bodies;

static btRigidBody* add(const char* name, btCollisionShape* shape, btScalar mass) {
  btVector3 inertia(0, 0, 0);
  if (mass > 0) shape->calculateLocalInertia(mass, inertia);
  auto* body = new btRigidBody(mass, nullptr, shape, inertia);
  body->setWorldTransform(btTransform(btQuaternion::getIdentity(), btVector3(30 * bodies.size(), 2, 3)));
  world->addRigidBody(body, 4, 0x7ffffffd);
  serializer.registerNameForPointer(body, name);
  bodies.emplace_back(name, body);
  return body;
}

static btCollisionShape* scaled(btCollisionShape* shape, const btVector3& by) {
  shape->setLocalScaling(by);
  return shape;
}

static void addShapes() {
  add("box", scaled(new btBoxShape({1, 2, 3}), {2, 1, 0.5}), 2);
  add("sphere", scaled(new btSphereShape(0.5), {3, 3, 3}), 3);
  add("capsuleX", new btCapsuleShapeX(0.3, 2), 1);
  add("capsuleZ", scaled(new btCapsuleShapeZ(0.3, 2), {2, 2, 3}), 1);
  add("cylinderX", new btCylinderShapeX({2, 0.5, 0.5}), 1);
  add("cylinderZ", new btCylinderShapeZ({0.5, 0.5, 2}), 1);
  add("cone", scaled(new btConeShapeZ(0.5, 2), {2, 2, 3}), 1);
  const btVector3 corners[] = {{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}};
  add("hull", scaled(new btConvexHullShape(corners[0], 4), {2, 3, 1}), 1);
  const btScalar radii[] = {0.5, 1};
  add("spheres", new btMultiSphereShape(corners + 2, radii, 2), 1);

  auto* inner = new btCompoundShape;
  inner->addChildShape(btTransform(btQuaternion({0, 0, 1}, SIMD_HALF_PI), {1, 0, 0}), new btBoxShape({1, 2, 3}));
  auto* outer = new btCompoundShape;
  outer->addChildShape(btTransform(btQuaternion({1, 0, 0}, SIMD_HALF_PI), {0, 2, 0}), inner);
  add("compound", outer, 5);

  auto* triangles = new btTriangleMesh(false);
  triangles->addTriangle(corners[1], corners[2], corners[3]);
  add("mesh", new btScaledBvhTriangleMeshShape(new btBvhTriangleMeshShape(triangles, true), {2, 2, 4}), 0);
  static const short heights[] = {0, 0, 0, 0};
  add("terrain", new btHeightfieldTerrainShape(2, 2, heights, 1, -1, 1, 1, false), 0);
}

// Each motor is driven into its upper limit, in Bullet's terms, or left running.
static void addMotors() {
  const btTransform identity = btTransform::getIdentity();
  for (bool running : {true, false}) {
    auto ball = [] { return add("driven", new btSphereShape(0.5), 1); };
    auto frameAt = [](btRigidBody* body) { return body->getWorldTransform(); };
    btRigidBody& ground = btTypedConstraint::getFixedBody();
    const btScalar upper = running ? 3 : 0.25;
    for (bool fromA : {true, false}) {
      btRigidBody* body = ball();
      auto* hinge = new btHingeConstraint(ground, *body, frameAt(body), identity, fromA);
      hinge->setLimit(-0.5, upper);
      hinge->enableAngularMotor(true, 1, 1);
      world->addConstraint(hinge);
    }
    for (int axis : {0, 3}) {
      btRigidBody* body = ball();
      auto* joint = new btGeneric6DofSpring2Constraint(ground, *body, frameAt(body), identity);
      for (int i = 0; i < 6; i++) joint->setLimit(i, i == axis ? -upper : 0, i == axis ? upper * 0.9 : 0);
      joint->enableMotor(axis, true);
      joint->setTargetVelocity(axis, 1);
      joint->setMaxMotorForce(axis, 60);
      world->addConstraint(joint);
    }
  }
}

static btMultiBody* addPendulum() {
  auto* pendulum = new btMultiBody(1, 2, {1, 1, 1}, false, false);
  pendulum->setBasePos({0, 50, 0});
  pendulum->setupRevolute(0, 3, {1, 1, 1}, -1, btQuaternion({1, 0, 0}, 0.4), {0, 0, 1}, {0, -1, 0}, {0, -1, 0});
  pendulum->finalizeMultiDof();
  pendulum->setJointVel(0, 2);
  world->addMultiBody(pendulum);
  for (int link : {-1, 0}) {
    auto* collider = new btMultiBodyLinkCollider(pendulum, link);
    collider->setCollisionShape(new btSphereShape(0.1));
    world->addCollisionObject(collider, 1, -1);
    if (link < 0) pendulum->setBaseCollider(collider);
    else pendulum->getLink(link).m_collider = collider;
  }
  return pendulum;
}

static void print(const btVector3& v) { std::printf(" %.17g %.17g %.17g", double(v[0]), double(v[1]), double(v[2])); }

// Bullet pads the bounds of some shapes, so convex ones are measured by their furthest points.
static void printBounds(btRigidBody* body) {
  btVector3 low, high;
  const btTransform& pose = body->getWorldTransform();
  body->getCollisionShape()->getAabb(pose, low, high);
  if (body->getCollisionShape()->isConvex()) {
    auto* convex = static_cast<btConvexShape*>(body->getCollisionShape());
    for (int i = 0; i < 3; i++) {
      const btVector3 axis = pose.getBasis()[i];
      low[i] = pose(convex->localGetSupportingVertex(-axis))[i];
      high[i] = pose(convex->localGetSupportingVertex(axis))[i];
    }
  }
  print(low);
  print(high);
}

int main(int, char** argv) {
  auto* configuration = new btDefaultCollisionConfiguration;
  world = new btMultiBodyDynamicsWorld(new btCollisionDispatcher(configuration), new btDbvtBroadphase,
                                       new btMultiBodyConstraintSolver, configuration);
  world->setGravity({0, 0, -3});
  addShapes();
  addMotors();
  btMultiBody* pendulum = addPendulum();
  for (int i = 0; i < 40; i++) world->stepSimulation(1. / 60, 0);
  world->serialize(&serializer);
  std::FILE* file = std::fopen(argv[1], "wb");
  std::fwrite(serializer.getBufferPointer(), 1, serializer.getCurrentBufferSize(), file);
  std::fclose(file);

  for (auto [name, body] : bodies) {
    std::printf("%s %.17g", name, double(body->getMass()));
    print(body->getWorldTransform().getOrigin());
    print(body->getLinearVelocity());
    print(body->getAngularVelocity());
    printBounds(body);
    std::printf("\n");
  }
  btVector3 spin[2], velocity[2];
  pendulum->compTreeLinkVelocities(spin, velocity);
  std::printf("link 3");
  print(pendulum->localPosToWorld(0, {0, 0, 0}));
  print(pendulum->localDirToWorld(0, velocity[1]));
  print(pendulum->localDirToWorld(0, spin[1]));
  std::printf("\n");
}
