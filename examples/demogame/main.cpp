// A small Bullet game with no graphics, for physbed to look at.
//
//   g++ -std=c++17 -O2 examples/demogame/*.cpp $(pkg-config --cflags --libs bullet) -o demogame
//
// That has nothing of physbed in it. Add -DDEMOGAME_SDK -Isdk -pthread for a game that streams.

#include "actors.h"
#include "ragdoll.h"

#include <chrono>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <thread>

namespace {

const char usage[] = R"(usage: demogame [options]
  --bodies N   have exactly N bodies, at least 2: props are added, or parts of the scene left out
  --awake      keep the props from sleeping
  --frames N   exit after N steps
  --fast       don't keep to 60 steps a second
  --print      after each step, print a line: the step's number, then each body's position
               and velocity, exactly, as hexadecimal floats
  --wait       wait for a line on standard input before the first step, and after the last
When built with the SDK:
  --stream TO  stream to tcp://127.0.0.1:7420, shm:NAME or a file; may be repeated
  --viewers N  take no step until N viewers are there; a file is one
  --no-raw     leave out raw fields
It prints "ready" once the scene is built, and then the address of each stream.
)";

struct Options {
    int bodies = 0;  // zero is the whole scene and no props
    long frames = LONG_MAX;
    bool awake = false, fast = false, print = false, wait = false;
    std::vector<std::string> streams;
    size_t viewers = 0;
    bool raw = true;
};

[[noreturn]] void refuse(const std::string& reason) {
    std::fprintf(stderr, "demogame: %s\n%s", reason.c_str(), usage);
    std::exit(2);
}

long parseCount(const std::string& option, const char* text, long least, long most) {
    char* end = nullptr;
    const long count = text ? std::strtol(text, &end, 10) : 0;
    if (end == text || *end || count < least || count > most) {
        refuse(option + " needs a number from " + std::to_string(least) + " to " + std::to_string(most));
    }
    return count;
}

Options parseOptions(char** argument) {
    Options options;
    while (*++argument) {
        const std::string option = *argument;
        if (option == "--bodies") options.bodies = int(parseCount(option, *++argument, 2, 1000000));
        else if (option == "--frames") options.frames = parseCount(option, *++argument, 0, INT_MAX);
        else if (option == "--awake") options.awake = true;
        else if (option == "--fast") options.fast = true;
        else if (option == "--print") options.print = true;
        else if (option == "--wait") options.wait = true;
#ifdef DEMOGAME_SDK
        else if (option == "--stream" && argument[1]) options.streams.push_back(*++argument);
        else if (option == "--viewers") options.viewers = size_t(parseCount(option, *++argument, 0, 16));
        else if (option == "--no-raw") options.raw = false;
#endif
        else if (option == "--help") std::fputs(usage, stdout), std::exit(0);
        else refuse("unknown option " + option);
    }
    return options;
}

std::vector<Actor*> buildScene(Stage& stage, const Options& options) {
    // Cloth is in the world's list too, but is not a body.
    const auto missing = [&] { return options.bodies - stage.world.getNumCollisionObjects() + stage.world.getSoftBodyArray().size(); };
    const auto fits = [&](int bodies) { return options.bodies == 0 || bodies <= missing(); };
    std::vector<Actor*> actors;
    addTerrain(stage);
    if (fits(Chain::bodies)) actors.push_back(stage.own(new Chain(stage)));
    if (fits(Walker::bodies)) actors.push_back(stage.own(new Walker(stage)));
    if (fits(Crates::bodies)) actors.push_back(stage.own(new Crates(stage)));
    if (fits(Stairs::bodies)) actors.push_back(stage.own(new Stairs(stage)));
    if (fits(Flag::bodies)) actors.push_back(stage.own(new Flag(stage)));
    if (fits(1)) addLamp(stage);
    if (fits(treesAndRocks)) addTreesAndRocks(stage);
    if (missing() > 0) actors.push_back(stage.own(new Props(stage, missing(), options.awake)));
    return actors;
}

void printState(const World& world, long step) {
    std::printf("%ld", step);
    for (int i = 0; i < world.getNumCollisionObjects(); i++) {
        const btCollisionObject* object = world.getCollisionObjectArray()[i];
        if (btSoftBody::upcast(object)) continue;
        const btRigidBody* body = btRigidBody::upcast(object);
        for (const btVector3& v : {object->getWorldTransform().getOrigin(), body ? body->getLinearVelocity() : btVector3(0, 0, 0)}) {
            std::printf(" %a %a %a", double(v.x()), double(v.y()), double(v.z()));
        }
    }
    std::puts("");
    std::fflush(stdout);
}

#ifdef DEMOGAME_SDK
std::unique_ptr<Stage> makeStage(Options& options) {
    Stage::sdkOptions.name = "demogame";
    Stage::sdkOptions.address = "";
    Stage::sdkOptions.rawFields = options.raw;
    Stage::sdkOptions.allowSnooping = true;
    auto stage = std::make_unique<Stage>();
    for (std::string& address : options.streams) {
        if (!stage->world.stream().open(address)) std::exit(1);
        address = stage->world.stream().address();
    }
    return stage;
}

void announce(Stage& stage, const Options& options) {
    physbed::Stream& stream = stage.world.stream();
    std::puts("ready");
    for (const std::string& address : options.streams) std::puts(address.c_str());
    std::fflush(stdout);
    while (stream.viewers() < options.viewers) std::this_thread::sleep_for(std::chrono::milliseconds(5));
    stream.log("level loaded");
}
#else
std::unique_ptr<Stage> makeStage(const Options&) { return std::make_unique<Stage>(); }

void announce(Stage&, const Options&) {
    std::puts("ready");
    std::fflush(stdout);
}
#endif

}  // namespace

int main(int, char** argv) {
    Options options = parseOptions(argv);
    const auto stage = makeStage(options);
    const std::vector<Actor*> actors = buildScene(*stage, options);
    announce(*stage, options);
    if (options.wait) std::getchar();

    using Clock = std::chrono::steady_clock;
    Clock::time_point due = Clock::now();
    for (long step = 0; step < options.frames; step++) {
        for (Actor* actor : actors) actor->act(step);
        stage->world.stepSimulation(stepSeconds, 1, stepSeconds);
        if (options.print) printState(stage->world, step + 1);
        if (options.fast) continue;
        // After a breakpoint or a slow step, carry on from now and don't race to catch up.
        due = std::max(due + std::chrono::nanoseconds(1000000000 / stepsPerSecond), Clock::now());
        std::this_thread::sleep_until(due);
    }
    if (options.wait) std::getchar();
}
