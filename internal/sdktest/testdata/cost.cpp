// Measures the SDK's time in the game's thread, beside the physics step, for awake bodies spread on the ground.
//   cost BODIES FRAMES raw|slim|bare ADDRESS
// It prints its address, waits for a viewer if it has one, and prints both medians in milliseconds.
#include <physbed_bullet.h>

#include <algorithm>
#include <cstdio>

namespace {

using Clock = std::chrono::steady_clock;
Clock::duration inStep, inZoneHooks;

// Lies under the SDK's world, so it times Bullet alone, apart from the SDK's hooks in its profile zones.
struct TimedWorld : btDiscreteDynamicsWorld {
    using btDiscreteDynamicsWorld::btDiscreteDynamicsWorld;

    void internalSingleStepSimulation(btScalar dt) override {
        const auto start = Clock::now();
        btDiscreteDynamicsWorld::internalSingleStepSimulation(dt);
        inStep = Clock::now() - start;
    }
};

struct World : physbed::BulletWorld<TimedWorld> {
    using BulletWorld::BulletWorld;
    Clock::duration aroundStep{};

    void internalSingleStepSimulation(btScalar dt) override {
        const auto start = Clock::now();
        BulletWorld::internalSingleStepSimulation(dt);
        aroundStep = Clock::now() - start - inStep;
    }
};

// A hook is as quick as the clock, so the clock's own time is taken off.
template <class Hook>
void timeHook(Hook hook) {
    const auto first = Clock::now(), second = Clock::now();
    hook();
    inZoneHooks += (Clock::now() - second) - (second - first);
}

void timeZoneHooks() {
    static const auto enter = btGetCurrentEnterProfileZoneFunc();
    static const auto leave = btGetCurrentLeaveProfileZoneFunc();
    btSetCustomEnterProfileZoneFunc([](const char* zone) { timeHook([&] { enter(zone); }); });
    btSetCustomLeaveProfileZoneFunc([] { timeHook(leave); });
}

void spread(World& world, int bodies) {
    btCollisionShape* shapes[] = {new btBoxShape({0.5f, 0.5f, 0.5f}), new btSphereShape(0.5f), new btCapsuleShapeX(0.5f, 0.4f)};
    const int side = int(btSqrt(btScalar(bodies))) + 1;
    auto* ground = new btRigidBody(0, nullptr, new btBoxShape({btScalar(side) + 5, 1, btScalar(side) + 5}));
    ground->getWorldTransform().setOrigin({0, -1, 0});
    world.addRigidBody(ground);
    for (int i = 0; i < bodies; i++) {
        btVector3 inertia;
        shapes[i % 3]->calculateLocalInertia(1, inertia);
        auto* body = new btRigidBody(1, nullptr, shapes[i % 3], inertia);
        body->setCenterOfMassTransform(btTransform(btQuaternion({0, 1, 0}, btScalar(i)), {btScalar(i % side * 2 - side), 0.5f, btScalar(i / side * 2 - side)}));
        body->setActivationState(DISABLE_DEACTIVATION);
        world.addRigidBody(body);
    }
}

// The least that any stream must do: a plain loop that copies what moves, and checks and converts nothing.
Clock::duration copyBare(World& world) {
    static std::vector<btVector3> copy;
    const auto start = Clock::now();
    copy.clear();
    for (int i = 0; i < world.getNumCollisionObjects(); i++) {
        const btRigidBody& body = *btRigidBody::upcast(world.getCollisionObjectArray()[i]);
        const btMatrix3x3& basis = body.getWorldTransform().getBasis();
        copy.insert(copy.end(), {basis[0], basis[1], basis[2], body.getCenterOfMassPosition(), body.getLinearVelocity(), body.getAngularVelocity()});
    }
    for (int i = 0; i < world.getDispatcher()->getNumManifolds(); i++) {
        const btPersistentManifold& manifold = *world.getDispatcher()->getInternalManifoldPointer()[i];
        for (int j = 0; j < manifold.getNumContacts(); j++) {
            const btManifoldPoint& point = manifold.getContactPoint(j);
            copy.insert(copy.end(), {point.m_positionWorldOnB, point.m_normalWorldOnB, {point.m_distance1, point.m_appliedImpulse, 0}});
        }
    }
    return Clock::now() - start;
}

double median(std::vector<Clock::duration> times) {
    std::sort(times.begin(), times.end());
    return std::chrono::duration<double, std::milli>(times[times.size() / 2]).count();
}

}  // namespace

int main(int, char** argv) {
    physbed::BulletOptions options;
    options.rawFields = std::string_view(argv[3]) == "raw";
    options.address = argv[4];
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher(&configuration);
    physbed::BulletBroadphase<> broadphase;
    btSequentialImpulseConstraintSolver solver;
    World world(options, &dispatcher, &broadphase, &solver, &configuration);
    spread(world, std::atoi(argv[1]));
    timeZoneHooks();
    std::printf("%s\n", world.stream().address());
    std::fflush(stdout);
    while (*options.address && !world.stream().watched()) std::this_thread::sleep_for(std::chrono::milliseconds(5));

    std::vector<Clock::duration> sdk, physics;
    for (int frame = 0, frames = std::atoi(argv[2]); frame < frames; frame++) {
        const auto start = Clock::now();
        inZoneHooks = {};
        world.stepSimulation(btScalar(1) / 60, 0);
        const Clock::duration spent = std::string_view(argv[3]) == "bare" ? copyBare(world) : world.aroundStep + inZoneHooks;
        if (frame >= frames / 4) {
            sdk.push_back(spent);
            physics.push_back(Clock::now() - start - sdk.back());
        }
        std::this_thread::sleep_until(start + std::chrono::microseconds(16667));
    }
    std::printf("%f %f\n", median(sdk), median(physics));
    std::fflush(stdout);
}
