// A game that takes commands on standard input, and answers each with its state as one line of JSON.
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <iostream>

#include "scene.h"

// Each change alters one thing that frames otherwise share.
void change(int which) {
  switch (which) {
    case 0: return crate->setFriction(0.125);
    case 1: return crate->setRestitution(0.75);
    case 2: return crate->setRollingFriction(0.01);
    case 3: return crate->setSpinningFriction(0.02);
    case 4: return crate->setMassProps(20, crate->getLocalInertia());
    case 5: return crate->setInvInertiaDiagLocal(btVector3(1, 0, 4));
    case 6: return crate->setDamping(0.25, 0);
    case 7: return crate->setDamping(0.25, 0.5);
    case 8: return crate->setLinearFactor(btVector3(1, 1, 0));
    case 9: return crate->setAngularFactor(btVector3(0, 1, 0));
    case 10: return crate->setGravity(btVector3(0, 0, 3));
    case 11: return crate->setSleepingThresholds(2, 3);
    case 12: return crate->setCcdMotionThreshold(0.1);
    case 13: return crate->setCollisionFlags(btCollisionObject::CF_NO_CONTACT_RESPONSE);
    case 14: return void(crate->getBroadphaseHandle()->m_collisionFilterMask = 5);
    case 15: return void(crate->getBroadphaseHandle()->m_collisionFilterGroup = 8);
    case 16: return crate->forceActivationState(DISABLE_DEACTIVATION);
    case 17: return crate->getCollisionShape()->setLocalScaling(btVector3(3, 2, 1));
    case 18: return crate->setCollisionShape(ball->getCollisionShape());
    case 19: return crate->setIgnoreCollisionCheck(ball, false);
    case 20: return table->updateChildTransform(1, at(2, 1, 0, 0.5));
    case 21: return table->getChildShape(0)->setLocalScaling(btVector3(2, 2, 2));
    case 22: return void(hills[700] = 2.5);
    case 23: return door->setLimit(-2, 0.125);
    case 24: return door->setEnabled(false);
    case 25: return void(arm->getLink(1).m_mass = 7);
    case 26: return arm->setHasSelfCollision(true);
    case 27: return zoo->setGravity(btVector3(0, 0, -5));
  }
}

std::vector<btCollisionObject*> removed;

void obey(const std::string& command) {
  int number;
  std::string folder;
  if (command == "step" && std::cin >> number) {
    step(number);
  } else if (command == "change" && std::cin >> number) {
    change(number);
  } else if (command == "run") {  // until the next command
    for (pollfd input{0, POLLIN, 0}; poll(&input, 1, 16) == 0;) step(1);
  } else if (command == "stop") {
    report();
    std::raise(SIGSTOP);
  } else if (command == "debug") {
    inSolver = command;
    step(1);
    inSolver.clear();
  } else if (command == "abort" && std::getline(std::cin >> std::ws, folder) && chdir(folder.c_str()) == 0) {
    rlimit limit;
    getrlimit(RLIMIT_CORE, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_CORE, &limit);
    inSolver = command;
    step(1);
  } else if (command == "replace") {  // another body at the same address
    btCollisionShape* shape = ball->getCollisionShape();
    zoo->removeRigidBody(ball);
    crate->setIgnoreCollisionCheck(ball, false);
    ball->~btRigidBody();
    zoo->addRigidBody(new (ball) Crate(2, nullptr, shape));
  } else if (command == "regroup") {  // the same body, taken out and put back
    zoo->removeRigidBody(ball);
    zoo->addRigidBody(ball, 8, 3);
  } else if (command == "reload") {
    ZooWorld* old = zoo;
    create();
    step(30);
    delete old;
  } else if (command == "empty") {
    while (zoo->getNumCollisionObjects()) removed.push_back(zoo->getCollisionObjectArray()[0]), zoo->btCollisionWorld::removeCollisionObject(removed.back());
  } else if (command == "fill") {
    for (btCollisionObject* object : removed) zoo->btCollisionWorld::addCollisionObject(object);
  } else if (command == "second") {
    createSmallWorld();
  } else if (command == "private") {
    prctl(PR_SET_DUMPABLE, 0);
  }
}

int main() {
  prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);  // for gdb, which is not its parent
  create();
  step(30);
  report();
  for (std::string command; std::cin >> command;) {
    obey(command);
    report();
  }
}
