// A plain Bullet world whose tick callback changes it after the solver has run.
//   meddler ADDRESS
// "step" takes a step, and "meddle" makes the next one do the next thing on a list, whose number it prints.
#include <physbed_bullet.h>

#include <iostream>

namespace {

btBoxShape crate({0.5f, 0.5f, 0.5f}), slab({100, 1, 100});
std::function<void()> afterSolving;

btRigidBody* addCrate(btDynamicsWorld& world, int place) {
    auto* body = new btRigidBody(1, nullptr, &crate, {1, 1, 1});
    body->setCenterOfMassTransform(btTransform(btQuaternion::getIdentity(), {btScalar(place % 20 * 2), 0.49f, btScalar(place / 20 * 2)}));
    world.addRigidBody(body);
    return body;
}

}  // namespace

int main(int, char** argv) {
    physbed::BulletOptions options;
    options.address = argv[1];
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher(&configuration);
    btDbvtBroadphase broadphase;
    physbed::BulletWorld<> world(options, &dispatcher, &broadphase, nullptr, &configuration);  // so it owns its solver
    const btConstraintSolver* solver = world.getConstraintSolver();
    world.setInternalTickCallback([](btDynamicsWorld*, btScalar) {
        if (afterSolving) std::exchange(afterSolving, nullptr)();
    });

    auto* ground = new btRigidBody(0, nullptr, &slab);
    ground->getWorldTransform().setOrigin({0, -1, 0});
    world.addRigidBody(ground);
    std::vector<btRigidBody*> crates;
    for (int i = 0; i < 300; i++) crates.push_back(addCrate(world, i));
    btSequentialImpulseConstraintSolver other;

    const std::function<void()> meddling[] = {
        [&] { world.removeRigidBody(crates[299]); },
        [&] { world.removeRigidBody(crates[7]); },
        [&] { world.removeRigidBody(crates[8]), addCrate(world, 8); },
        [&] { world.removeRigidBody(crates[9]), world.addRigidBody(crates[9]); },
        [&] { world.getPairCache()->cleanProxyFromPairs(crates[10]->getBroadphaseHandle(), &dispatcher); },
        [&] { crates[11]->translate({0, -0.1f, 0}), world.performDiscreteCollisionDetection(); },
        [&] { world.name(crates[12], "named"); },
        [&] {
            for (std::size_t i = 100; i < 200; i++) crates[i]->forceActivationState(DISABLE_SIMULATION);
        },
        [&] { world.setConstraintSolver(&other), solver = &other; },
    };

    std::cout << world.stream().address() << std::endl;
    std::size_t done = 0;
    for (std::string verb; std::cin >> verb && verb != "quit"; std::cout << std::endl) {
        if (verb == "viewers") std::cout << world.stream().viewers();
        if (verb == "step") world.stepSimulation(btScalar(1) / 64, 0);
        if (verb == "meddle" && done < std::size(meddling)) {
            afterSolving = meddling[done];
            std::cout << done++;
        }
        if (world.getConstraintSolver() != solver) return 1;
    }
}
