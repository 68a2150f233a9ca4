// A plain Bullet game. For each number on standard input it takes that many
// steps, then prints the processor time they took, in milliseconds, and every body's position.
// With an argument, its scene is that many boxes that never sleep.
#include <btBulletDynamicsCommon.h>

#include <cstdio>
#include <cstdlib>
#include <ctime>

static btDiscreteDynamicsWorld* world;

static btTransform at(float x, float y, float z, float tilt = 0) { return btTransform(btQuaternion({0, 0, 1}, tilt), {x, y, z}); }

static btRigidBody* add(btCollisionShape* shape, const btTransform& pose, float mass) {
  btVector3 inertia(0, 0, 0);
  if (mass > 0) shape->calculateLocalInertia(mass, inertia);
  auto* body = new btRigidBody(mass, nullptr, shape, inertia);
  body->setCenterOfMassTransform(pose);
  world->addRigidBody(body);
  return body;
}

static void addBoxes(int count) {
  auto* box = new btBoxShape({0.5f, 0.5f, 0.5f});
  for (int i = 0; i < count; i++) {
    add(box, at(1.5f * float(i % 16), 0.5f + float(i / 256), 1.5f * float(i / 16 % 16)), 1)->setActivationState(DISABLE_DEACTIVATION);
  }
}

static void addJoints() {
  auto* bar = new btBoxShape({0.5f, 0.1f, 0.1f});
  auto arm = [&](float z) {
    btRigidBody* body = add(bar, at(0, 5, z), 2);
    body->setActivationState(DISABLE_DEACTIVATION);
    return body;
  };
  auto post = [&](float z) { return add(new btSphereShape(0.05f), at(-0.5f, 5, z), 0); };
  const btTransform here = at(0, 0, 0), end = at(-0.5f, 0, 0);

  world->addConstraint(new btPoint2PointConstraint(*arm(4), end.getOrigin()));
  auto* limited = new btHingeConstraint(*post(6), *arm(6), here, end);
  limited->setLimit(-0.2f, 0.7f);
  world->addConstraint(limited, true);
  auto* driven = new btHingeConstraint(*post(8), *arm(8), here, end);
  driven->enableAngularMotor(true, 1, 5);
  world->addConstraint(driven, true);
  auto* slider = new btSliderConstraint(*post(10), *arm(10), here, end, true);
  slider->setLowerLinLimit(-0.1f);
  slider->setUpperLinLimit(0.5f);
  slider->setPoweredLinMotor(true);
  slider->setTargetLinMotorVelocity(0.7f);
  slider->setMaxLinMotorForce(100);
  world->addConstraint(slider, true);
  auto* cone = new btConeTwistConstraint(*post(12), *arm(12), here, end);
  cone->setLimit(0.4f, 0.9f, 0.2f);
  world->addConstraint(cone, true);
  auto* sprung = new btGeneric6DofSpring2Constraint(*post(14), *arm(14), here, end);
  sprung->setLimit(0, -0.1f, 0.6f);
  sprung->enableMotor(0, true);
  sprung->setTargetVelocity(0, -0.3f);
  sprung->setMaxMotorForce(0, 100);
  sprung->setLimit(5, -0.1f, 1.2f);
  sprung->enableSpring(5, true);
  sprung->setStiffness(5, 20);
  sprung->setEquilibriumPoint(5, 0.2f);
  world->addConstraint(sprung, true);
}

static void addScene() {
  auto* box = new btBoxShape({0.3f, 0.3f, 0.3f});
  for (int i = 0; i < 3; i++) add(box, at(5, 0.3f + 0.6f * float(i), 0), 4);
  add(new btCylinderShape({0.3f, 0.5f, 0.3f}), at(7, 0.5f, 0), 3)->setActivationState(DISABLE_DEACTIVATION);
  auto* hammer = new btCompoundShape;
  hammer->addChildShape(at(0.3f, 0, 0), box);
  hammer->addChildShape(at(-0.4f, 0, 0, 1.5f), new btCapsuleShapeZ(0.1f, 0.5f));
  btRigidBody* thrown = add(hammer, at(-6, 3, 0, 0.5f), 5);
  thrown->setLinearVelocity({0, 6, -2});
  thrown->setAngularVelocity({1, 2, 3});
  thrown->setDamping(0.1f, 0.2f);
  btRigidBody* ball = add(new btSphereShape(0.25f), at(-10, 2, 0), 1);
  ball->setRestitution(0.7f);
  ball->setLinearVelocity({-1, 0, 0});
  addJoints();
}

int main(int argc, char** argv) {
  auto* configuration = new btDefaultCollisionConfiguration;
  world = new btDiscreteDynamicsWorld(new btCollisionDispatcher(configuration), new btDbvtBroadphase,
                                      new btSequentialImpulseConstraintSolver, configuration);
  add(new btBoxShape({50, 1, 50}), at(0, -1, 0), 0)->setRestitution(1);
  if (argc > 1) addBoxes(std::atoi(argv[1])); else addScene();

  for (int steps; std::scanf("%d", &steps) == 1;) {
    const std::clock_t start = std::clock();
    while (steps-- > 0) world->stepSimulation(1.f / 60, 0);
    std::printf("%f", 1000.0 * double(std::clock() - start) / CLOCKS_PER_SEC);
    for (int i = 0; i < world->getNumCollisionObjects(); i++) {
      const btVector3& p = world->getCollisionObjectArray()[i]->getWorldTransform().getOrigin();
      std::printf(" %a %a %a", double(p.x()), double(p.y()), double(p.z()));
    }
    std::puts("");
    std::fflush(stdout);
  }
}
