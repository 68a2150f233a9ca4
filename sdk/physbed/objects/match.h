// Matches the types that a file was written with to this program's, by name.
#pragma once

#include "layout.h"

#include <cmath>
#include <limits>
#include <map>

namespace physbed::objects {

// Some values of one type in the file, and where they are restored.
struct Placement {
    const Type *was = nullptr, *is = nullptr;
    Address at = 0;
    std::uint64_t count = 0;
};

class Matcher {
public:
    struct Pair {
        const Member *was, *is;
    };

    // The members that both classes have. Unions' tags come before what they guard.
    const std::vector<Pair>& members(const Type& was, const Type& is) {
        const auto [entry, added] = pairs.try_emplace({&was, &is});
        for (std::size_t guards = 0, left = added ? is.members.size() : 0; left > 0; guards++) {
            for (const Member& member : is.members) {
                if (member.guards.size() != guards) continue;
                left--;
                if (const Member* old = counterpart(was, is, member)) entry->second.push_back({old, &member});
            }
        }
        return entry->second;
    }

    // Finds where the value of a wanted type that lay at an offset is now. The
    // result's count is how many lie there in a row, and zero if it is gone.
    Placement locate(Placement in, std::uint64_t offset, const Type& wanted) {
        if (!in.was->size || offset / in.was->size >= in.count) return {};
        in.at += offset / in.was->size * in.is->size;
        in.count -= offset / in.was->size;
        offset %= in.was->size;
        if (offset == 0 && in.is == &wanted) return in;
        if (in.was->isInline() && in.is->isInline()) {
            const Placement items{in.was->elem, in.is->elem, in.at + in.is->inlineOffset, (std::min)(in.was->inlineLength, in.is->inlineLength)};
            return locate(items, offset - in.was->inlineOffset, wanted);
        }
        if (const Type::Base* base = baseAt(*in.was, *in.is, offset, wanted)) return {nullptr, &wanted, in.at + base->offset, 1};
        for (const Pair& pair : members(*in.was, *in.is)) {
            if (pair.is->bitField || in.is->kind != Kind::record) continue;
            const Placement found = locate({pair.was->type, pair.is->type, in.at + pair.is->offset, 1}, offset - pair.was->offset, wanted);
            if (found.count) return found;
        }
        return {};
    }

private:
    // A field may have moved to or from a base class.
    static const Member* counterpart(const Type& was, const Type& is, const Member& member) {
        const auto same = [&](const Member& other) { return other.name == member.name && other.owner->name == member.owner->name; };
        // A class may have one base twice over.
        auto earlier = std::count_if(is.members.data(), &member, same);
        const Member* moved = nullptr;
        for (const Member& old : was.members) {
            if (same(old) && earlier-- == 0) return &old;
            if (old.name == member.name) moved = &old;
        }
        return moved;
    }

    static const Type::Base* baseAt(const Type& was, const Type& is, std::uint64_t offset, const Type& wanted) {
        std::size_t earlier = 0;
        for (const Type::Base& old : was.bases) {
            if (old.type->name != wanted.name) continue;
            if (old.offset != offset) {
                earlier++;
                continue;
            }
            for (const Type::Base& base : is.bases) {
                if (base.type == &wanted && earlier-- == 0) return &base;
            }
            break;
        }
        return nullptr;
    }

    std::map<std::pair<const Type*, const Type*>, std::vector<Pair>> pairs;
};

inline double realOf(const Type& type, std::uint64_t bits) {
    if (type.kind != Kind::real) return type.isSigned ? double(std::int64_t(bits)) : double(bits);
    float single;
    double wide;
    std::memcpy(&single, &bits, sizeof single);
    std::memcpy(&wide, &bits, sizeof wide);
    return type.size == sizeof single ? double(single) : wide;
}

// Converts a number's bits. It reports false for a value of an enum whose name is gone, or one that an integer can't hold.
inline bool convert(const Type& was, const Type& is, std::uint64_t& bits) {
    if (is.kind == Kind::real) {
        if (was.kind == Kind::real && was.size == is.size) return true;
        const double wide = realOf(was, bits);
        const double huge = (std::numeric_limits<float>::max)();
        const float single = std::abs(wide) > huge ? (wide < 0 ? -1 : 1) * std::numeric_limits<float>::infinity() : float(wide);
        std::memcpy(&bits, is.size == sizeof single ? static_cast<const void*>(&single) : &wide, is.size);
        return true;
    }
    if (was.kind == Kind::real) {
        const double value = realOf(was, bits);
        if (!(std::abs(value) < 9e18)) return false;
        bits = std::uint64_t(std::int64_t(value));
    }
    if (is.kind == Kind::boolean) bits = bits != 0;
    bool named = false;
    for (const Type::Value& old : was.values) {
        if (old.value != std::int64_t(bits)) continue;
        named = !is.values.empty();
        for (const Type::Value& value : is.values) {
            if (value.name == old.name) return bits = std::uint64_t(value.value), true;
        }
    }
    return !named;
}

}  // namespace physbed::objects
