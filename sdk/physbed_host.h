// A host steps a world outside the game, on the studio's own engine, and streams it
// to physbed, whose window can pause it, step it and grab its bodies. Never link it into a game.
#pragma once

#include "physbed.h"

#include <chrono>
#include <fstream>
#include <iterator>
#include <thread>

namespace physbed {

// Returns no bytes if the file can't be read.
inline std::string readFile(const char* path) {
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

// Derive from it, and call run.
class Host {
public:
    explicit Host(Options options = {}) : stream((options.takesCommands = true, options)) {}
    virtual ~Host() = default;

    Stream stream;

    // Steps in real time until running says no. It waits while nobody watches, so that no step is missed.
    void run(double dt) {
        const auto period = std::chrono::duration_cast<std::chrono::steady_clock::duration>(std::chrono::duration<double>(dt));
        for (auto next = std::chrono::steady_clock::now(); running(); std::this_thread::sleep_until(next)) {
            tick(dt);
            next = (std::max)(next + period, std::chrono::steady_clock::now());
        }
    }

protected:
    virtual void step(double dt) = 0;
    virtual void describe(Frame& frame) = 0;
    // Called before each step while the user holds a body, which may not exist. The point is in its space.
    virtual void pull(Id body, Vec3 point, Vec3 target, double dt) = 0;
    virtual bool running() { return true; }

private:
    void tick(double dt) {
        for (const Command& command : stream.takeCommands()) obey(command);
        const std::size_t before = std::exchange(viewers, stream.viewers());
        const auto show = [&](double elapsed) { stream.frame(elapsed, [&](Frame& frame) { describe(frame); }); };
        if (viewers > before) return show(0);
        if (viewers == 0 || (paused && stepsOwed == 0)) return;
        if (paused) stepsOwed--;
        if (grab) pull(grab->body, grab->point, grab->target, dt);
        step(dt);
        show(dt);
    }

    void obey(const Command& command) {
        switch (command.kind) {
        case Command::Kind::pause: paused = true; break;
        case Command::Kind::resume: paused = false, stepsOwed = 0; break;
        case Command::Kind::step: paused = true, stepsOwed += command.count; break;
        case Command::Kind::grab: grab = command; break;
        case Command::Kind::letGo: grab.reset(); break;
        }
    }

    bool paused = false;
    std::uint64_t stepsOwed = 0;
    std::size_t viewers = 0;
    std::optional<Command> grab;
};

}  // namespace physbed
