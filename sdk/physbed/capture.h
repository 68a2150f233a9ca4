// One frame on its way from the game's thread, which only copies, to the stream's, which encodes.
#pragma once

#include "raw.h"
#include "wire.h"

#include <unordered_map>

namespace physbed::detail {

// A definition that is new or changed or, when null, no longer used.
template <class Definition>
struct Change {
    std::uint32_t number;
    std::unique_ptr<const Definition> definition;
};

template <class Definition>
using Changes = std::vector<Change<Definition>>;

// Remembers, on the game's thread, which objects have been described, and numbers their definitions.
template <class Definition>
class Roster {
public:
    template <class Describe>
    PHYSBED_INLINE std::uint32_t numberOf(Id id, std::uint64_t revision, Describe& describe, Changes<Definition>& changes) {
        // Most objects come where they came in the last frame, and as they were, which needs no search.
        const std::size_t at = position++;
        if (at < order.size() && order[at].id == id && order[at].revision == revision) return order[at].number;
        return update(at, id, revision, describe, changes);
    }

    // Forgets the objects that the frame left out.
    void endFrame(Changes<Definition>& changes) {
        const std::size_t count = std::exchange(position, 0);
        if (!std::exchange(displaced, false) && count == order.size()) return;
        order.resize(count);
        for (const Place& place : order) slots[place.number].seen = true;
        for (std::uint32_t number = 0; number < slots.size(); number++) {
            Slot& slot = slots[number];
            if (std::exchange(slot.seen, false) || !slot.used) continue;
            numbers.erase(slot.id);
            slot = {};
            unused.push_back(number);
            changes.push_back({number, nullptr});
        }
    }

private:
    struct Place {
        Id id;
        std::uint64_t revision;
        std::uint32_t number;
    };

    struct Slot {
        Id id = noBody;
        std::uint64_t revision = 0;
        bool used = false, seen = false;
    };

    template <class Describe>
    PHYSBED_SELDOM std::uint32_t update(std::size_t at, Id id, std::uint64_t revision, Describe& describe, Changes<Definition>& changes) {
        std::uint32_t number = 0;
        if (!find(id, number) || slots[number].revision != revision) {
            auto definition = std::make_unique<Definition>();
            describe(*definition);
            changes.push_back({number, std::move(definition)});
            slots[number].revision = revision;
        }
        if (at >= order.size()) order.resize(at + 1);
        else displaced |= order[at].id != id;
        order[at] = {id, revision, number};
        return number;
    }

    // Gives a new object a number, and reports whether it had one.
    bool find(Id id, std::uint32_t& number) {
        const auto [entry, added] = numbers.try_emplace(id, unused.empty() ? std::uint32_t(slots.size()) : unused.back());
        number = entry->second;
        if (!added) return true;
        if (unused.empty()) slots.emplace_back();
        else unused.pop_back();
        slots[number].id = id;
        slots[number].used = true;
        return false;
    }

    std::vector<Slot> slots;
    std::unordered_map<Id, std::uint32_t> numbers;
    std::vector<Place> order;  // of this frame so far, and then of the last
    std::vector<std::uint32_t> unused;
    std::size_t position = 0;
    bool displaced = false;  // an object of the last frame has lost its place, and so may be gone
};

struct Rosters {
    Roster<Body> bodies;
    Roster<Joint> joints;
    Roster<Cloth> cloths;
};

// What happened during a frame, on any thread.
struct Happenings {
    struct KeptCast {
        Cast cast;  // what it pointed at is below
        std::string tag;
        std::optional<Shape> shape;
        std::vector<Id> ignores;
        std::optional<std::vector<Id>> overlaps;
        Caller caller;
    };

    struct Time {
        const std::string* path;  // lasts as long as the stream
        double milliseconds;
    };

    std::vector<KeptCast> casts;
    std::vector<Time> times;
    Bytes events, counters, log, lines, camera;  // fields of the frame's message
    std::size_t leftOut = 0;

    std::size_t size() const { return casts.size() * sizeof(KeptCast) + events.size() + counters.size() + log.size() + lines.size(); }

    void swap(Happenings& other) {
        casts.swap(other.casts);
        times.swap(other.times);
        for (const auto field : encoded) (this->*field).swap(other.*field);
        std::swap(leftOut, other.leftOut);
    }
    void clear() {
        casts.clear();
        times.clear();
        for (const auto field : encoded) (this->*field).clear();
        leftOut = 0;
    }

    static constexpr Bytes Happenings::*encoded[] = {&Happenings::events, &Happenings::counters, &Happenings::log, &Happenings::lines,
                                                     &Happenings::camera};
};



struct Capture {
    struct JointState {
        Id id;
        std::uint32_t definition;
        std::optional<double> impulse;
    };
    struct ClothInFrame {
        Id id;
        std::uint32_t definition;
        ClothState state;
    };
    struct RawObject {
        const void* address;
        const RawType* type;
        std::uint32_t size, role, position;
    };
    struct Property {
        std::uint32_t body;
        std::size_t end;  // in propertyFields
    };

    std::uint64_t serial = 0;  // counts frames and sub-steps, whether or not they were captured
    int world = 0;
    std::int64_t index = 0;
    std::optional<int> subStep;
    std::string subStepLabel;
    double time = 0, wallTime = 0;
    std::optional<double> dt;
    bool wide = false, contactsKnown = false, pairsKnown = false, forcesKnown = false;

    std::unique_ptr<const Settings> settings;  // when they changed
    Changes<Body> bodyChanges;
    Changes<Joint> jointChanges;
    Changes<Cloth> clothChanges;

    Bytes bodies, contacts, pairs, rawData, propertyFields;
    Bytes verdicts, forces;  // fields of the frame's message
    
    Bytes rawObjects;  // rows of RawObject
    
    std::vector<JointState> joints;
    std::vector<ClothInFrame> cloths;
    std::vector<Property> properties;
    std::vector<Character> characters;
    std::vector<Vehicle> vehicles;
    Happenings happenings;

    std::size_t size() const {
        std::size_t total = sizeof *this + bodies.size() + contacts.size() + pairs.size() +
                            rawData.size() + propertyFields.size() + joints.size() * sizeof(JointState) + rawObjects.size() + happenings.size();
        for (const ClothInFrame& cloth : cloths) total += cloth.state.points.size() * 2 * sizeof(Vec3);
        return total;
    }

    // Keeps the memory for the next frame.
    void clear() {
        subStep.reset();
        contactsKnown = pairsKnown = forcesKnown = false;
        settings.reset();
        bodyChanges.clear();
        jointChanges.clear();
        clothChanges.clear();
        for (Bytes* bytes : {&bodies, &contacts, &pairs, &rawObjects, &rawData, &propertyFields, &verdicts, &forces}) bytes->clear();
        
        joints.clear();
        cloths.clear();
        properties.clear();
        characters.clear();
        vehicles.clear();
        happenings.clear();
    }
};

}  // namespace physbed::detail
