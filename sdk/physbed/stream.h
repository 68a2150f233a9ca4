// Sends every frame of a world to its viewers, or to a file.
#pragma once

#include "frame.h"
#include "sender.h"
#include "timers.h"

namespace physbed {

// Times its own life. Stream::timer makes one.
class [[nodiscard]] Timer {
public:
    Timer(detail::Timers* timers, std::string_view name) {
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
// Streams with the same address share it, as worlds of one game, and it stays open until the program ends.
class Stream {
public:
    explicit Stream(const Options& given = {}) : options(given), gameName(given.name), channel(given, sender.tables) {
        options.name = gameName.c_str();
        const std::string address = detail::environment("PHYSBED_STREAM", options.address);
        if (!address.empty()) open(address);
    }
    ~Stream() { sender.detach(channel, clocks); }

    // Streams to a further address. On failure it says why on standard error, and the game goes on.
    bool open(std::string_view address) {
        const detail::Outlet* outlet = sender.attach(channel, address, options);
        if (!outlet) return false;
        if (lastAddress.empty() && ids->lastBody == 0) ids = outlet->ids;
        lastAddress = outlet->address;
        return true;
    }

    // An id that no other world of this address has had.
    Id newBodyId() { return ++ids->lastBody; }
    Id newJointId() { return ++ids->lastJoint; }

    // The address that was opened last, with the port that it got.
    const char* address() const { return lastAddress.c_str(); }

    // A file counts as a viewer.
    std::size_t viewers() const { return channel.viewers.load(std::memory_order_relaxed); }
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
        enter();
        clocks.time += dt;
        const bool seen = capture(describe, [&](detail::Capture& into) {
            into.dt = dt;
            takeHappenings(into.happenings);
        });
        if (!seen && noted) forgetHappenings();
        clocks.index++;
        subSteps = 0;
    }

    // Shows the world as it is inside a step, such as after one solver iteration.
    template <class Describe>
    void subStep(std::string_view label, Describe&& describe) {
        enter();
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

    // Reports a query for what overlaps a shape, and the bodies that it found.
    void overlap(std::string_view tag, Vec3 position, const Shape& shape, std::vector<Id> found, Caller caller = Caller::here()) {
        note([&] { happenings.casts.push_back({{{}, position, position}, std::string(tag), shape, {}, std::move(found), caller}); });
    }

    // Says what the game did to a body: "created", "teleported", "pushed", "filter changed", or a kind of its own.
    void event(Id body, std::string_view kind, std::string_view text = {}, Caller caller = Caller::here()) { addEvent(body, kind, text, {}, caller); }

    // A "pushed" event with its impulse, force or velocity. The text says which.
    void push(Id body, Vec3 vector, std::string_view text = {}, Caller caller = Caller::here()) { addEvent(body, "pushed", text, vector, caller); }

    // Keep the result for as long as the work takes. Timers nest, and those of one name are summed.
    Timer timer(std::string_view name) { return {watchedTimers(), name}; }
    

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
    std::vector<Command> takeCommands() { return sender.takeCommands(channel); }

private:
    // A game that stops ending frames must not fill its memory with casts.
    static constexpr std::size_t maxHappeningBytes = 64 << 20;

    void enter() {
        if (!world) world = sender.enter(channel, clocks);
    }

    void addEvent(Id body, std::string_view kind, std::string_view text, std::optional<Vec3> vector, Caller caller) {
        note(happenings.events, 13, [&](detail::Message& message) {
            message.integer(1, body);
            message.text(2, kind);
            message.textIfAny(3, text);
            message.textIfAny(4, caller.file);
            message.integer(5, caller.line);
            message.real(6, vector);
        });
    }

    template <class Describe, class Finish>
    bool capture(Describe& describe, Finish finish) {
        const std::uint64_t number = serial++;
        std::unique_ptr<detail::Capture> into = watched() ? sender.borrow(channel) : nullptr;
        if (!into) return false;
        into->serial = number;
        into->world = *world;
        into->index = clocks.index;
        into->time = clocks.time;
        into->wallTime = std::chrono::duration<double>(detail::Clock::now() - sender.started).count();
        into->wide = settings.floatBits > 32;
        Frame described(*into, rosters);
        describe(described);
        if (std::exchange(settingsChanged, false)) into->settings = std::make_unique<Settings>(settings);
        rosters.bodies.endFrame(into->bodyChanges);
        rosters.joints.endFrame(into->jointChanges);
        rosters.cloths.endFrame(into->clothChanges);
        finish(*into);
        sender.send(channel, std::move(into));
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
        if (happenings.size() < maxHappeningBytes) write();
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

    detail::Sender& sender = detail::Sender::instance();
    Options options;
    const std::string gameName;
    detail::Channel channel;
    std::shared_ptr<detail::Ids> ids = std::make_shared<detail::Ids>();
    std::optional<int> world;

    Settings settings;
    bool settingsChanged = true;
    detail::Rosters rosters;
    std::uint64_t serial = 0;
    detail::Clocks clocks;
    int subSteps = 0;
    std::string lastAddress;

    std::mutex mutex;  // guards happenings
    detail::Happenings happenings;
    detail::Timers timers;
    std::atomic<bool> noted{false};  // either of them may hold something
};

}  // namespace physbed
