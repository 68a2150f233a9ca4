// A game on the Tumble engine. It only publishes its world; physbed reads the rest from outside.
#include "engine/world.h"

#include <physbed/root.h>
#include <physbed_objects.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <thread>

namespace {

const char usage[] = R"(usage: tumble [--bodies N] [--steps N] [--abort] [--save FILE] [--wait]
With no --steps it runs at 60 Hz. Otherwise it takes that many at once, and prints each body.
  --abort  then takes another, and prints and aborts inside its solver
  --save   then writes the world to FILE
  --wait   then waits until its input ends, taking a step and printing for each line
)";

void print(const tumble::World& world) {
    for (const auto& body : world.bodies) {
        const tumble::Vec3 at = (world.solver.solving ? world.solver.bodies[body->slot].pose : body->pose).position;
        std::printf("%lld %a %a %a %s\n", static_cast<long long>(body->id), double(at.x), double(at.y), double(at.z), body->name.c_str());
    }
    std::puts("ready");
    std::fflush(stdout);
}

void abortInSolver(tumble::World& world) {
    if (world.solver.subStep < 2) return;
    print(world);
    std::abort();
}

bool save(const tumble::World& world, const char* path) {
    const physbed::Result<std::string> bytes = physbed::serialize(world);
    if (bytes && std::ofstream(path, std::ios::binary).write(bytes.value.data(), std::streamsize(bytes.value.size())).flush()) return true;
    std::fprintf(stderr, "tumble: can't save %s %s\n", path, bytes.error.c_str());
    return false;
}

}  // namespace

int main(int argc, char** argv) {
    long bodies = 0, steps = -1;
    bool aborts = false, waits = false;
    const char* path = nullptr;
    for (int i = 1; i < argc; i++) {
        const std::string flag = argv[i];
        if (flag == "--abort") aborts = true;
        else if (flag == "--wait") waits = true;
        else if (flag == "--bodies" && i + 1 < argc) bodies = std::labs(std::atol(argv[++i]));
        else if (flag == "--steps" && i + 1 < argc) steps = std::atol(argv[++i]);
        else if (flag == "--save" && i + 1 < argc) path = argv[++i];
        else return std::fputs(usage, stderr), 2;
    }

    const std::unique_ptr<tumble::World> world = tumble::makeLevel(std::size_t(bodies));
    physbed::publishVtables<tumble::World>();
    physbed::allowSnooping();
    physbed::Root root(world.get(), "tumble", "tumble::World");
    const auto step = [&] {
        const auto stepping = root.step();
        world->step();
    };

    for (long i = 0; i < steps; i++) step();
    if (path && !save(*world, path)) return 1;
    if (aborts) world->afterIteration = abortInSolver, step();
    print(*world);
    for (int c; waits && (c = std::getchar()) != EOF;) {
        if (c == '\n') step(), print(*world);
    }
    for (auto next = std::chrono::steady_clock::now(); steps < 0; std::this_thread::sleep_until(next)) {
        step();
        next = std::max(next + std::chrono::microseconds(16667), std::chrono::steady_clock::now());
    }
}
