// Stands still as Bullet 2.79 does while it collides one triangle of a body.
#include <btBulletDynamicsCommon.h>
#include <BulletCollision/CollisionShapes/btTriangleShape.h>

#include <cstdio>

struct Body : btRigidBody {
  using btRigidBody::btRigidBody;
  void swapShape(btCollisionShape* part) { m_collisionShape = part; }
};

int main() {
  btDefaultCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher(&configuration);
  btDbvtBroadphase broadphase;
  btSequentialImpulseConstraintSolver solver;
  auto* world = new btDiscreteDynamicsWorld(&dispatcher, &broadphase, &solver, &configuration);
  btSphereShape whole(2);
  btTriangleShape triangle(btVector3(0, 0, 0), btVector3(1, 0, 0), btVector3(0, 1, 0));
  auto* body = new Body(0, nullptr, &whole);
  world->addRigidBody(body);
  body->swapShape(&triangle);
  std::puts("ready");
  std::fflush(stdout);
  std::getchar();
}
