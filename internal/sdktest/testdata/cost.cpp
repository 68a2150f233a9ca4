// Measures the SDK's time in the game's thread, beside the physics step, for awake bodies spread on the ground.
//   cost BODIES FRAMES slim|raw|whole|unshared|jointed ADDRESS
// It prints its address, waits for a viewer if it has one, and prints both medians in milliseconds.
// "unshared" gives each body a shape of its own, and "jointed" chains them in tens.
// As a check on that, "whole" times whole steps with the SDK and without, in turns.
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
    bool bypassed = false;

    void internalSingleStepSimulation(btScalar dt) override {
        if (bypassed) return TimedWorld::internalSingleStepSimulation(dt);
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
    // The SDK's own zone, which holds no other, counts whole.
    static std::optional<Clock::time_point> ownZone;
    btSetCustomEnterProfileZoneFunc([](const char* zone) {
        if (std::strcmp(zone, "physbed") != 0) return timeHook([&] { enter(zone); });
        ownZone = Clock::now();
        enter(zone);
    });
    btSetCustomLeaveProfileZoneFunc([] {
        if (!ownZone) return timeHook(leave);
        leave();
        inZoneHooks += Clock::now() - *std::exchange(ownZone, std::nullopt);
    });
}

btCollisionShape* newShape(int kind) {
    if (kind == 0) return new btBoxShape({0.5f, 0.5f, 0.5f});
    if (kind == 1) return new btSphereShape(0.5f);
    return new btCapsuleShapeX(0.5f, 0.4f);
}

// A ragdoll's two kinds of joint, halfway between the bodies.
btTypedConstraint* newJoint(btRigidBody& a, btRigidBody& b, int kind) {
    const btTransform anchor(btQuaternion::getIdentity(), (a.getCenterOfMassPosition() + b.getCenterOfMassPosition()) / 2);
    const btTransform inA = a.getWorldTransform().inverse() * anchor, inB = b.getWorldTransform().inverse() * anchor;
    if (kind == 0) return new btHingeConstraint(a, b, inA, inB);
    return new btConeTwistConstraint(a, b, inA, inB);
}

void spread(World& world, int bodies, std::string_view mode) {
    btCollisionShape* shapes[3] = {};
    btRigidBody* last = nullptr;
    const int side = int(btSqrt(btScalar(bodies))) + 1;
    auto* ground = new btRigidBody(0, nullptr, new btBoxShape({btScalar(side) + 5, 1, btScalar(side) + 5}));
    ground->getWorldTransform().setOrigin({0, -1, 0});
    world.addRigidBody(ground);
    for (int i = 0; i < bodies; i++) {
        if (i < 3 || mode == "unshared") shapes[i % 3] = newShape(i % 3);
        btVector3 inertia;
        shapes[i % 3]->calculateLocalInertia(1, inertia);
        auto* body = new btRigidBody(1, nullptr, shapes[i % 3], inertia);
        body->setCenterOfMassTransform(btTransform(btQuaternion({0, 1, 0}, btScalar(i)), {btScalar(i % side * 2 - side), 0.5f, btScalar(i / side * 2 - side)}));
        body->setActivationState(DISABLE_DEACTIVATION);
        world.addRigidBody(body);
        if (mode == "jointed" && i % side % 10 > 0) world.addConstraint(newJoint(*last, *body, i % 2), true);
        last = body;
    }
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
    spread(world, std::atoi(argv[1]), argv[3]);
    const bool whole = std::string_view(argv[3]) == "whole";
    if (!whole) timeZoneHooks();
    std::printf("%s\n", world.stream().address());
    std::fflush(stdout);
    while (*options.address && !world.stream().watched()) std::this_thread::sleep_for(std::chrono::milliseconds(5));

    constexpr int turn = 4;
    std::vector<Clock::duration> sdk, physics;
    for (int frame = 0, frames = std::atoi(argv[2]); frame < frames; frame++) {
        const auto start = Clock::now();
        inZoneHooks = {};
        world.bypassed = whole && frame / turn % 2 == 1;
        world.stepSimulation(btScalar(1) / 60, 0);
        const Clock::duration all = Clock::now() - start, spent = world.aroundStep + inZoneHooks;
        // The first step of a turn may overlap the sending of the last turn's frame.
        if (frame >= frames / 4 && whole && frame % turn > 0) (world.bypassed ? physics : sdk).push_back(all);
        if (frame >= frames / 4 && !whole) {
            sdk.push_back(spent);
            physics.push_back(all - spent);
        }
        std::this_thread::sleep_until(start + std::chrono::microseconds(16667));
    }
    std::printf("%f %f\n", median(sdk), median(physics));
    std::fflush(stdout);
}
