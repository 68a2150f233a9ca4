// Tumble is a small rigid-body engine. All that physbed knows of it comes from
// reflecting this header.
#pragma once

#include "actors.h"
#include "solver.h"

#include <map>
#include <unordered_map>
#include <utility>

namespace tumble {

struct Proxy {
    Box bounds;
    // The lowest bit says that the body is moving.
    PHYSBED_TAG_BITS(0x1) Body* tagged = nullptr;

    Body* body() const { return reinterpret_cast<Body*>(reinterpret_cast<std::uintptr_t>(tagged) & ~std::uintptr_t(1)); }
    bool moving() const { return reinterpret_cast<std::uintptr_t>(tagged) & 1; }
};

struct BroadPhase {
    std::vector<Proxy> proxies;  // sorted along X
    std::vector<std::pair<Body*, Body*>> pairs;
    PHYSBED_UNIT("m") float padding = 0.1f;
};

struct Hit {
    Body* body = nullptr;
    float fraction = 0;
    Vec3 point, normal;
};

struct PHYSBED_SUMMARY("{tag}") Ray {
    std::string tag;
    Vec3 from, to;
    Filter filter;
    int marches = 0;
    std::optional<Hit> hit;
};

struct PHYSBED_SUMMARY("{kind} at step {step}") Event {
    enum Kind { hit, woke, slept, broke, entered, rescued };

    Kind kind = hit;
    std::int64_t step = 0, subject = 0;
    float size = 0;
};

struct PHYSBED_SUMMARY("{last}") Gauge {
    float last = 0, least = 0, most = 0;
    double total = 0;
    unsigned samples = 0;

    void note(float value) {
        least = samples++ ? std::fmin(least, value) : value;
        most = std::fmax(most, last = value);
        total += double(value);
    }
};

struct Statistics {
    Gauge awake, pairs, contacts, rays;
    PHYSBED_UNIT("J") Gauge energy;
    PHYSBED_UNIT("m") Gauge deepest;
    std::array<unsigned, 6> events{};  // by kind
};

struct SleepSettings {
    PHYSBED_UNIT("m/s") float speed = 0.08f;
    PHYSBED_UNIT("rad/s") float spin = 0.2f;
    PHYSBED_UNIT("s") float after = 1;
    bool allowed = true;
};

struct Clock {
    std::int64_t step = 0;
    PHYSBED_UNIT("s") double time = 0;
    PHYSBED_UNIT("s") float dt = 1.f / 60;
};

class Random {
public:
    // From -1 to 1.
    float next() {
        state = state * 6364136223846793005u + increment;
        draws++;
        return float(state >> 40) / float(1 << 23) - 1;
    }

private:
    std::uint64_t state = 1, increment = 1442695040888963407u, draws = 0;
};

struct Sun {
    Vec3 direction{-1, -2, -1};
    Color color;
    float brightness = 1;
};

// The settings of one level.
struct Level {
    std::string name, author;
    int version = 1;
    PHYSBED_UNIT("m/s²") Vec3 gravity{0, -9.81f, 0};
    Color sky;
    Sun sun;
};

struct PHYSBED_SERIALIZE PHYSBED_AFTER_RESTORE(reindex) PHYSBED_SUMMARY("{level.name} at step {clock.step}") World {
    Level level;
    Clock clock;
    Random random;
    SleepSettings sleep;
    std::map<std::string, Material> materials;
    std::unordered_map<std::string, std::shared_ptr<Shape>> shapes;
    std::vector<std::unique_ptr<Body>> bodies;
    std::vector<std::unique_ptr<Joint>> joints;
    std::vector<std::unique_ptr<Actor>> actors;
    BroadPhase broadPhase;
    Solver solver;
    std::vector<Ray> rays;  // of this step
    lib::Ring<Event, 16> events;
    Statistics statistics;
    // Called after each of the solver's iterations.
    PHYSBED_SKIP void (*afterIteration)(World&) = nullptr;

    Body& addBody(std::string name, Motion motion, Pose pose, const Collider& collider);
    Body* find(std::int64_t id) const;
    void step();
    std::optional<Hit> cast(Ray ray);
    void wake(Body& body);
    void report(Event::Kind kind, const Entity& subject, float size = 0);

    template <class Kind>
    Kind& add(std::string name) {
        auto made = std::make_unique<Kind>();
        Kind& added = *made;
        added.name = std::move(name);
        added.id = ++lastId;
        if constexpr (std::is_base_of_v<Joint, Kind>) joints.push_back(std::move(made));
        else actors.push_back(std::move(made));
        return added;
    }

private:
    void reindex();
    void findPairs();
    void findContacts(Body& a, Body& b);
    void solve();
    void solveSubStep();
    void settle();

    std::int64_t lastId = 0;
    PHYSBED_SKIP std::vector<Body*> byId;
};

// Builds the example's level, with more props if it would have fewer bodies than that.
std::unique_ptr<World> makeLevel(std::size_t bodies);

}  // namespace tumble
