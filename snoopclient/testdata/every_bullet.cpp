// The zoo, with the rest of Bullet's joints. It prints a line before its first step, and steps for each line that it reads.
#include <BulletDynamics/Featherstone/btMultiBodyFixedConstraint.h>
#include <BulletDynamics/Featherstone/btMultiBodySliderConstraint.h>

#include <iostream>

#include "scene.h"

int main() {
  create();
  btVector3 x(1, 0, 0), y(0, 1, 0), anchor(0, 9, -9);
  btRigidBody *a = add(new btSphereShape(1), 1, at(0, 9, -9)), *b = add(new btSphereShape(1), 1, at(3, 9, -9));
  zoo->addConstraint(new btHinge2Constraint(*a, *b, anchor, x, y));
  zoo->addConstraint(new btUniversalConstraint(*a, *b, anchor, x, y));
  zoo->addConstraint(new btHingeAccumulatedAngleConstraint(*a, *b, x, -x, y, y));
  zoo->addConstraint(new btHingeConstraint(*a, at(0, 0, 0)));
  zoo->addConstraint(new btConeTwistConstraint(*a, at(0, 0, 0)));
  zoo->addConstraint(new btPoint2PointConstraint(*a, x));
  zoo->addConstraint(new btSliderConstraint(*a, at(0, 0, 0), false));
  const btMatrix3x3 straight = btMatrix3x3::getIdentity();
  zoo->addMultiBodyConstraint(new btMultiBodyFixedConstraint(arm, 2, a, x, x, straight, straight));
  zoo->addMultiBodyConstraint(new btMultiBodySliderConstraint(arm, 2, b, x, x, straight, straight, y));
  auto* ghost = new btGhostObject;
  ghost->setCollisionShape(new btSphereShape(1));
  zoo->addCollisionObject(ghost);
  for (std::string line; std::cout << std::endl, std::getline(std::cin, line);) step(10);
}
