// What a game says is in its world at the end of a step.
#pragma once

#include "capture.h"

#include <initializer_list>

namespace physbed {


// Stream::frame hands one over. An object that is left out of a frame is gone.
//
// Each object has a part that seldom changes. Its describe function fills that in,
// and is called only when the object is new or its revision is not what it was.
class Frame {
public:
    Frame(detail::Capture& into, detail::Rosters& known) : capture(into), rosters(known) {}

    // describe takes a Body&.
    template <class Describe>
    PHYSBED_INLINE void body(Id id, const BodyState& state, Describe&& describe, std::uint64_t revision = 0) {
        role = detail::ObjectRow::body;
        position = bodyCount++;
        const std::uint32_t definition = rosters.bodies.numberOf(id, revision, describe, capture.bodyChanges);
        if (capture.wide) addBody<double>(id, definition, state);
        else addBody<float>(id, definition, state);
    }

    // describe takes a Joint&. The impulse is that of the last step.
    template <class Describe>
    void joint(Id id, std::optional<double> impulse, Describe&& describe, std::uint64_t revision = 0) {
        role = detail::ObjectRow::joint;
        position = std::uint32_t(capture.joints.size());
        capture.joints.push_back({id, rosters.joints.numberOf(id, revision, describe, capture.jointChanges), impulse});
    }

    // describe takes a Cloth&.
    template <class Describe>
    void cloth(Id id, ClothState state, Describe&& describe, std::uint64_t revision = 0) {
        revision ^= std::uint64_t(state.points.size()) << 40;  // its indices are good only for this many
        role = detail::ObjectRow::cloth;
        position = std::uint32_t(capture.cloths.size());
        capture.cloths.push_back({id, rosters.cloths.numberOf(id, revision, describe, capture.clothChanges), std::move(state)});
    }

    PHYSBED_INLINE void contact(const Contact& contact) {
        capture.contactsKnown = true;
        if (capture.wide) addContact<double>(contact);
        else addContact<float>(contact);
    }

    // Two bodies whose bounds overlap in the broad phase.
    void pair(Id a, Id b) {
        capture.pairsKnown = true;
        capture.pairs.addRow<std::array<Id, 2>>() = {a, b};
    }

    // These say more of a body that the frame has.
    void character(Character character) { capture.characters.push_back(std::move(character)); }
    void vehicle(Vehicle vehicle) { capture.vehicles.push_back(std::move(vehicle)); }

    // What the game's code applied to a body in this step, without gravity.
    void force(Id body, Vec3 force, Vec3 torque = {}) {
        detail::Message message(capture.forces);
        message.nested(25, [&] {
            message.integer(1, body);
            message.realUnless(2, force);
            message.realUnless(3, torque);
        });
    }

    // What the game's own filter says of two bodies, or said in an earlier frame.
    void verdict(Id a, Id b, bool accepted, std::optional<std::int64_t> frame = {}) {
        detail::Message message(capture.verdicts);
        message.nested(23, [&] {
            message.integer(1, a);
            message.integer(2, b);
            message.flag(3, accepted);
            message.integer(4, frame.value_or(index()));
        });
    }

    std::int64_t index() const { return capture.index; }

    // A frame with no contacts, pairs or forces leaves them unknown, unless it calls these.
    void listsForces() { capture.forcesKnown = true; }
    void listsContacts() { capture.contactsKnown = true; }
    void listsPairs() { capture.pairsKnown = true; }

    // Gives the last body a property: a bool, an integer, a number, a Vec3 or text.
    template <class T>
    void property(std::string_view name, const T& value) {
        addProperty(name, [&](detail::Message& message) {
            if constexpr (std::is_integral_v<T>) {
                message.integer(2, std::is_same_v<T, bool> ? boolForm : std::is_signed_v<T> ? signedForm : unsignedForm);
                message.integer(3, value);
            } else if constexpr (std::is_floating_point_v<T>) {
                message.integer(2, numberForm);
                message.real(4, double(value));
            } else if constexpr (std::is_same_v<T, Vec3>) {
                message.integer(2, vectorForm);
                message.real(5, value);
            } else {
                message.integer(2, textForm);
                message.text(6, value);
            }
        });
    }

    // Gives the last body an integer whose bits have names.
    void flags(std::string_view name, std::uint64_t value, std::initializer_list<Flag> names) {
        addProperty(name, [&](detail::Message& message) {
            message.integer(2, unsignedForm);
            message.integer(3, value);
            for (const Flag& flag : names) {
                message.nested(10, [&] {
                    message.text(1, flag.name);
                    message.integer(2, flag.value);
                });
            }
        });
    }

    // Gives the last body, joint or cloth its raw fields or, before any of those, the world. See raw.h.
    template <class T>
    PHYSBED_INLINE void raw(const T& object) {
        addRaw(&object, 1, role, position);
    }

    // Copies what raw fields point at, so that the inspector can follow them.
    template <class T>
    PHYSBED_INLINE void rawTarget(const T* objects, std::size_t count = 1) {
        if (objects && count > 0) addRaw(objects, count, detail::ObjectRow::owned, 0);
    }

private:
    

    enum Form { boolForm = 2, signedForm, unsignedForm, numberForm, vectorForm, textForm };

    template <class Real>
    PHYSBED_INLINE static void store(Real* to, const Vec3& v) {
        to[0] = Real(v.x);
        to[1] = Real(v.y);
        to[2] = Real(v.z);
    }

    template <class Real>
    PHYSBED_INLINE void addBody(Id id, std::uint32_t definition, const BodyState& state) {
        using Row = detail::BodyRow<Real>;
        Row& row = capture.bodies.addRow<Row>();
        row.id = id;
        row.definition = definition;
        row.island = state.island.value_or(0);
        store(row.position, state.position);
        store(row.rotation, {state.rotation.x, state.rotation.y, state.rotation.z});
        row.rotation[3] = Real(state.rotation.w);
        store(row.linearVelocity, state.linearVelocity);
        store(row.angularVelocity, state.angularVelocity);
        store(row.lower, state.bounds ? state.bounds->lower : Vec3{});
        store(row.upper, state.bounds ? state.bounds->upper : Vec3{});
        row.flags = state.asleep * Row::asleep | state.island.has_value() * Row::islandKnown | state.bounds.has_value() * Row::boundsKnown;
    }

    template <class Real>
    PHYSBED_INLINE void addContact(const Contact& contact) {
        using Row = detail::ContactRow<Real>;
        Row& row = capture.contacts.addRow<Row>();
        row.a = contact.a;
        row.b = contact.b;
        store(row.position, contact.position);
        store(row.normal, contact.normal);
        row.depth = Real(contact.depth.value_or(0));
        row.impulse = Real(contact.impulse.value_or(0));
        row.flags = contact.depth.has_value() * Row::depthKnown | contact.impulse.has_value() * Row::impulseKnown;
    }

    template <class Write>
    void addProperty(std::string_view name, Write writeValue) {
        if (bodyCount == 0) return;
        detail::Message message(capture.propertyFields);
        message.nested(2, [&] {
            message.text(1, name);
            writeValue(message);
        });
        if (capture.properties.empty() || capture.properties.back().body != bodyCount - 1) capture.properties.push_back({bodyCount - 1, 0});
        capture.properties.back().end = capture.propertyFields.size();
    }

    template <class T>
    PHYSBED_INLINE void addRaw(const T* objects, std::size_t count, std::uint32_t as, std::uint32_t at) {
        capture.rawObjects.addRow<detail::Capture::RawObject>() = {objects, &rawType<T>(), std::uint32_t(count * sizeof(T)), as, at};
        if (count == 1) std::memcpy(&capture.rawData.addRow<std::array<unsigned char, sizeof(T)>>(), static_cast<const void*>(objects), sizeof(T));
        else capture.rawData.append(objects, count * sizeof(T));
    }

    detail::Capture& capture;
    detail::Rosters& rosters;
    std::uint32_t bodyCount = 0;
    std::uint32_t role = detail::ObjectRow::world, position = 0;  // of the last object
};

}  // namespace physbed
