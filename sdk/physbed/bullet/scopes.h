// What a thread is in the middle of: a tagged stretch of the game's code, a step, or one of Bullet's profile zones.
#pragma once

#include "../stream.h"
#include "engine.h"

namespace physbed {

// While it lives, casts on its thread get this tag. They, and events, also get its
// file and line when they come through a pointer to Bullet's own class, which hides theirs.
class [[nodiscard]] Tag {
public:
    // The text must outlive the Tag.
    explicit Tag(std::string_view tag, Caller at = Caller::here()) : text(tag), caller(at), outer(std::exchange(innermost(), this)) {}
    Tag(const Tag&) = delete;
    Tag& operator=(const Tag&) = delete;
    ~Tag() { innermost() = outer; }

    static std::string_view textOr(std::string_view fallback) { return innermost() && !innermost()->text.empty() ? innermost()->text : fallback; }
    static Caller where() { return innermost() ? innermost()->caller : Caller{}; }

private:
    static const Tag*& innermost() {
        thread_local const Tag* tag = nullptr;
        return tag;
    }

    const std::string_view text;
    const Caller caller;
    const Tag* const outer;
};

namespace bullet {

class Observer;

// Lives on the stack during a step, and turns Bullet's profile zones on that thread into timers.
class Stepping {
public:
    Stepping(Observer& of, Stream& to) : observer(of), stream(to), outer(std::exchange(thread().step, this)) { start("step"); }
    Stepping(const Stepping&) = delete;
    Stepping& operator=(const Stepping&) = delete;
    ~Stepping() {
        while (depth > 0) stop();
        thread().step = outer;
    }

    static Observer* current() { return thread().step ? &thread().step->observer : nullptr; }

    // Reports, once, that the thread has just entered that zone.
    static bool justEntered(std::string_view zone) {
        const char* entered = std::exchange(thread().entered, nullptr);
        return entered && zone == entered;
    }

    // Zones still reach whatever profiler had them before.
    static void hookZones() {
        static btEnterProfileZoneFunc* const enterNext = btGetCurrentEnterProfileZoneFunc();
        static btLeaveProfileZoneFunc* const leaveNext = btGetCurrentLeaveProfileZoneFunc();
        static std::once_flag once;
        std::call_once(once, [] {
            btSetCustomEnterProfileZoneFunc([](const char* zone) {
                enterNext(zone);
                thread().entered = zone;
                if (thread().step) thread().step->start(zone);
            });
            btSetCustomLeaveProfileZoneFunc([] {
                thread().entered = nullptr;
                if (thread().step) thread().step->stop();
                leaveNext();
            });
        });
    }

private:
    struct Thread {
        Stepping* step = nullptr;
        const char* entered = nullptr;
    };

    static Thread& thread() {
        thread_local Thread state;
        return state;
    }

    // Deeper zones count only towards their parents.
    static constexpr int deepest = 5;

    // Bullet's zone for the whole step is ours already, and a sweep that is run anew enters its zone twice.
    void start(const char* zone) {
        if (depth < deepest) {
            names[depth] = zone;
            const bool repeated = depth > 0 && (zone == names[depth - 1] || (depth == 1 && std::strcmp(zone, "internalSingleStepSimulation") == 0));
            if (!repeated && stream.watched()) timers[depth].emplace(stream, zone);
        }
        depth++;
    }

    void stop() {
        if (--depth < deepest) timers[depth].reset();
    }

    struct Zone {
        
        Zone(Stream& stream, const char* name) : timer(stream.timer(name)) {}
        Timer timer;
    };

    Observer& observer;
    Stream& stream;
    Stepping* const outer;
    std::optional<Zone> timers[deepest];
    const char* names[deepest] = {};
    int depth = 0;
};

}  // namespace bullet
}  // namespace physbed
