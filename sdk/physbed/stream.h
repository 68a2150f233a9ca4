// Sends every frame of a world to its viewers, or to a file.
#pragma once

#include "frame.h"
#include "sender.h"
#include "shared_memory.h"
#include "tcp.h"
#include "timers.h"

namespace physbed {

// Times its own life. Stream::timer makes one.
class [[nodiscard]] Timer {
public:
    template <class Name>
    Timer(detail::Timers* timers, Name name) {
        if (timers) timers->start(running, name);
    }
    Timer(const Timer&) = delete;
    Timer& operator=(const Timer&) = delete;
    ~Timer() {
        if (running.timers) running.timers->stop(running);
    }

private:
    detail::Timers::Running running;
};

// One thread at a time may call open, setSettings, subStep and frame. Any may call the rest.
// No call waits for a viewer, and while there is none they all return at once.
class Stream {
public:
    explicit Stream(const Options& options = {}) : sender(options) {
        const std::string address = detail::environment("PHYSBED_STREAM", options.address);
        if (!address.empty()) open(address);
    }

    // Streams to a further address. On failure it says why on standard error, and the game goes on.
    bool open(std::string_view address) {
        std::unique_ptr<detail::Transport> transport;
        if (address.substr(0, 6) == "tcp://") transport = std::make_unique<detail::TcpTransport>(address.substr(6));
        else if (address.substr(0, 4) == "shm:") transport = std::make_unique<detail::SharedMemoryTransport>(std::string(address.substr(4)));
        else transport = std::make_unique<detail::FileTransport>(std::string(address));
        if (!transport->error.empty()) {
            std::fprintf(stderr, "physbed: can't stream to %s: %s\n", std::string(address).c_str(), transport->error.c_str());
            return false;
        }
        lastAddress = transport->address;
        sender.add(std::move(transport));
        return true;
    }

    // The address that was opened last, with the port that it got.
    const char* address() const { return lastAddress.c_str(); }

    // A file counts as a viewer.
    std::size_t viewers() const { return sender.viewers(); }
    bool watched() const { return viewers() > 0; }

    // describe takes the Settings& to change. They hold from the next frame on.
    template <class Describe>
    void setSettings(Describe&& describe) {
        describe(settings);
        settingsChanged = true;
    }

    // Ends a frame: call it after each step. describe takes a Frame&, and is called only if someone will see it.
    template <class Describe>
    void frame(double dt, Describe&& describe) {
        time += dt;
        const bool seen = capture(describe, [&](detail::Capture& into) {
            into.dt = dt;
            takeHappenings(into.happenings);
        });
        if (!seen && noted) forgetHappenings();
        index++;
        subSteps = 0;
    }

    // Shows the world as it is inside a step, such as after one solver iteration.
    template <class Describe>
    void subStep(std::string_view label, Describe&& describe) {
        capture(describe, [&](detail::Capture& into) {
            into.dt.reset();
            into.subStep = subSteps;
            into.subStepLabel = label;
        });
        subSteps++;
    }

    // The rest of these belong to the frame that ends next.

    void cast(const Cast& cast, Caller caller = Caller::here()) {
        note([&] {
            auto& kept = happenings.casts.emplace_back();
            kept.cast = cast;
            kept.tag = cast.tag;
            if (cast.shape) kept.shape = *cast.shape;
            kept.ignores.assign(cast.ignores, cast.ignores + cast.ignoreCount);
            kept.caller = caller;
        });
    }

    // Says what the game did to a body: "created", "teleported", "pushed", "filter changed", or a kind of its own.
    void event(Id body, std::string_view kind, std::string_view text = {}, Caller caller = Caller::here()) {
        note(happenings.events, 13, [&](detail::Message& message) {
            message.integer(1, body);
            message.text(2, kind);
            message.textIfAny(3, text);
            message.textIfAny(4, caller.file);
            message.integer(5, caller.line);
        });
    }

    // Keep the result for as long as the work takes. Timers nest, and those of one name are summed.
    Timer timer(std::string_view name) { return {watchedTimers(), name}; }
    Timer timer(detail::Literal name) { return {watchedTimers(), name}; }

    // Adds time that the game measured itself. Slashes nest it: "step/solve".
    void addTime(std::string_view name, double milliseconds) {
        note([&] { timers.add(name, milliseconds); });
    }

    void counter(std::string_view name, double value, std::string_view unit = {}) {
        note(happenings.counters, 15, [&](detail::Message& message) {
            message.text(1, name);
            message.real(2, value);
            message.textIfAny(3, unit);
        });
    }

    void memory(std::string_view name, std::size_t bytes) { counter(name, double(bytes), "bytes"); }

    void log(std::string_view text) {
        note([&] { detail::Message(happenings.log).text(16, text); });
    }

    // The colour is 0xRRGGBB.
    void line(Vec3 from, Vec3 to, std::uint32_t color = 0xFFFFFF) {
        note(happenings.lines, 17, [&](detail::Message& message) {
            message.real(1, from);
            message.real(2, to);
            message.integer(3, color);
        });
    }

    void camera(const Camera& camera) {
        note([&] {
            happenings.camera.clear();
            detail::Message message(happenings.camera);
            message.nested(18, [&] {
                message.real(1, camera.position);
                message.real(2, camera.target);
                message.realUnless(3, camera.up);
                message.realUnless(4, camera.fovY);
                message.realUnless(5, camera.orthoHeight);
            });
        });
    }

    // What viewers have asked since the last call. It is empty unless Options::takesCommands was set.
    std::vector<Command> takeCommands() { return sender.takeCommands(); }

private:
    // A game that stops ending frames must not fill its memory with casts.
    static constexpr std::size_t mostHappeningBytes = 64 << 20;

    template <class Describe, class Finish>
    bool capture(Describe& describe, Finish finish) {
        const std::uint64_t number = serial++;
        std::unique_ptr<detail::Capture> into = watched() ? sender.borrow() : nullptr;
        if (!into) return false;
        into->serial = number;
        into->index = index;
        into->time = time;
        into->wallTime = std::chrono::duration<double>(detail::Clock::now() - started).count();
        into->wide = settings.floatBits > 32;
        Frame described(*into, rosters);
        describe(described);
        if (std::exchange(settingsChanged, false)) into->settings = std::make_unique<Settings>(settings);
        rosters.bodies.endFrame(into->bodyChanges);
        rosters.joints.endFrame(into->jointChanges);
        rosters.cloths.endFrame(into->clothChanges);
        finish(*into);
        sender.send(std::move(into));
        return true;
    }

    detail::Timers* watchedTimers() {
        if (!watched()) return nullptr;
        noted.store(true, std::memory_order_relaxed);
        return &timers;
    }

    template <class Write>
    void note(Write write) {
        if (!watched()) return;
        const std::lock_guard<std::mutex> lock(mutex);
        noted.store(true, std::memory_order_relaxed);
        if (happenings.size() < mostHappeningBytes) write();
        else happenings.leftOut++;
    }

    template <class Write>
    void note(detail::Bytes& fields, int tag, Write write) {
        note([&] {
            detail::Message message(fields);
            message.nested(tag, [&] { write(message); });
        });
    }

    void takeHappenings(detail::Happenings& into) {
        const std::lock_guard<std::mutex> lock(mutex);
        into.swap(happenings);
        timers.take(into.times);
        noted = false;
    }

    // What belonged to a frame that nobody saw must not turn up in a later one.
    void forgetHappenings() {
        detail::Happenings unseen;
        takeHappenings(unseen);
    }

    Settings settings;
    bool settingsChanged = true;
    detail::Rosters rosters;
    std::uint64_t serial = 0;
    std::int64_t index = 0;
    int subSteps = 0;
    double time = 0;
    const detail::Clock::time_point started = detail::Clock::now();
    std::string lastAddress;

    std::mutex mutex;  // guards happenings
    detail::Happenings happenings;
    detail::Timers timers;
    std::atomic<bool> noted{false};  // either of them may hold something

    detail::Sender sender;  // last, since its thread reads the timers' names
};

}  // namespace physbed
