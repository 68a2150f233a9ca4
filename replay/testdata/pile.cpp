// A Bullet world for the recording benchmarks: pile BODIES AWAKE WARM_UP [FILE].
// AWAKE of the bodies lie in a pit that a paddle stirs, and the rest sleep on the
// ground around it. Each line of input takes a step, runs Bullet's serializer
// into FILE if one is named, and prints how many bytes that made.
#include <btBulletDynamicsCommon.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>

namespace {

const btScalar dt = 1.0f / 60;

btRigidBody* add(btDynamicsWorld& world, btCollisionShape* shape, btScalar mass, const btVector3& at) {
    btVector3 inertia(0, 0, 0);
    if (mass > 0) shape->calculateLocalInertia(mass, inertia);
    auto* body = new btRigidBody(mass, nullptr, shape, inertia);
    body->setCenterOfMassTransform(btTransform(btQuaternion::getIdentity(), at));
    world.addRigidBody(body);
    return body;
}

btRigidBody* addPit(btDynamicsWorld& world, btScalar half) {
    add(world, new btStaticPlaneShape({0, 1, 0}, 0), 0, {0, 0, 0});
    for (btScalar side : {-half - 0.5f, half + 0.5f}) {
        add(world, new btBoxShape({0.5f, 10, half + 1}), 0, {side, 10, 0});
        add(world, new btBoxShape({half + 1, 10, 0.5f}), 0, {0, 10, side});
    }
    btRigidBody* paddle = add(world, new btBoxShape({half * 0.8f, 0.4f, 0.2f}), 0, {0, 0.4f, 0});
    paddle->setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT);
    paddle->setActivationState(DISABLE_DEACTIVATION);
    return paddle;
}

void serialize(btDynamicsWorld& world, const char* path) {
    btDefaultSerializer serializer;
    world.serialize(&serializer);
    if (FILE* file = std::fopen(path, "wb")) {
        std::fwrite(serializer.getBufferPointer(), 1, serializer.getCurrentBufferSize(), file);
        std::fclose(file);
    }
    std::printf("%d", serializer.getCurrentBufferSize());
}

}  // namespace

int main(int argc, char** argv) {
    if (argc < 4) return 2;
    const int bodies = std::atoi(argv[1]), awake = std::atoi(argv[2]);
    auto* configuration = new btDefaultCollisionConfiguration;
    auto& world = *new btDiscreteDynamicsWorld(new btCollisionDispatcher(configuration), new btDbvtBroadphase,
                                               new btSequentialImpulseConstraintSolver, configuration);
    const int layers = 5, across = int(std::ceil(std::sqrt(awake / double(layers))));
    const btScalar half = across * 0.55f;
    btRigidBody* paddle = addPit(world, half);

    btCollisionShape* shapes[] = {new btBoxShape({0.5f, 0.5f, 0.5f}), new btSphereShape(0.5f),
                                  new btBoxShape({0.5f, 0.3f, 0.4f}), new btCapsuleShape(0.3f, 0.4f)};
    auto jitter = [] { return std::rand() * 0.08f / float(RAND_MAX); };
    for (int i = 0; i < awake; i++) {
        btVector3 at(i % across * 1.1f + 0.5f - half + jitter(), 1.4f + i / (across * across) * 1.1f,
                     i / across % across * 1.1f + 0.5f - half + jitter());
        add(world, shapes[std::rand() % 4], 1, at)->setActivationState(DISABLE_DEACTIVATION);
    }
    for (int i = 0, row = int(std::sqrt(bodies)); i < bodies - awake; i++) {
        add(world, shapes[i % 3], 1, {half + 3 + i % row * 2.0f + jitter(), 0.55f, i / row * 2.0f + jitter()});
    }

    btScalar angle = 0;
    auto step = [&] {
        paddle->setWorldTransform(btTransform(btQuaternion({0, 1, 0}, angle += 0.6f * dt), {0, 0.4f, 0}));
        world.stepSimulation(dt, 1, dt);
    };
    for (int warmUp = std::atoi(argv[3]); warmUp > 0; warmUp--) step();
    std::puts("ready");
    std::fflush(stdout);
    for (char line[16]; std::fgets(line, sizeof line, stdin); std::fflush(stdout)) {
        step();
        if (argc > 4) serialize(world, argv[4]);
        std::puts("");
    }
}
