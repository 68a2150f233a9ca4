// The stream's bytes: messages, patches and records, as docs/formats/stream.md lays them down.
#pragma once

#include "model.h"

#include <cfloat>
#include <cmath>
#include <cstring>
#include <new>
#include <type_traits>

// For what runs once for each body. Inlined, its values go from the engine to the row with no copy in between.
// What seldom runs is kept out of line, so that the loops around it keep their values in registers.
#ifdef __GNUC__
#define PHYSBED_INLINE __attribute__((always_inline)) inline
#define PHYSBED_SELDOM __attribute__((noinline, cold))
#else
#define PHYSBED_INLINE __forceinline
#define PHYSBED_SELDOM __declspec(noinline)
#if defined(_M_X64) || defined(_M_IX86)
#include <xmmintrin.h>
#endif
#endif

namespace physbed::detail {



constexpr std::size_t cacheLine = 64;

// Waiting for memory is half of what a frame costs the game, unless that is asked for ahead.
PHYSBED_INLINE void prefetch([[maybe_unused]] const void* start, [[maybe_unused]] std::size_t size = 1) {
#ifdef __GNUC__
#pragma GCC unroll 16
    for (std::size_t at = 0; at < size; at += cacheLine) __builtin_prefetch(static_cast<const char*>(start) + at);
#elif defined(_M_X64) || defined(_M_IX86)
    for (std::size_t at = 0; at < size; at += cacheLine) _mm_prefetch(static_cast<const char*>(start) + at, _MM_HINT_T0);
#endif
}

// A buffer that, unlike a vector, grows without clearing, and is kept from frame to frame.
class Bytes {
public:
    unsigned char* data() const { return start.get(); }
    std::size_t size() const { return used; }
    void clear() { used = 0; }

    // Makes room at the end, and returns it.
    unsigned char* extend(std::size_t count) {
        if (count > capacity - used) grow(used + count);
        used += count;
        return data() + (used - count);
    }
    // Asks ahead for the memory of later rows, since another thread had it last.
    template <class Row>
    PHYSBED_INLINE Row& addRow() {
        constexpr std::size_t ahead = 2048;
        unsigned char* row = extend(sizeof(Row) + ahead);
        used -= ahead;
        prefetch(row + ahead, sizeof(Row));
        return *new (row) Row;
    }
    void append(const void* bytes, std::size_t count) {
        if (count > 0) std::memcpy(extend(count), bytes, count);
    }
    void append(const Bytes& other) { append(other.data(), other.size()); }
    template <class T>
    void put(const T& value) {
        append(&value, sizeof value);
    }
    void varint(std::uint64_t value) {
        for (; value >= 0x80; value >>= 7) put(static_cast<unsigned char>(value | 0x80));
        put(static_cast<unsigned char>(value));
    }
    
    void swap(Bytes& other) {
        std::swap(start, other.start);
        std::swap(used, other.used);
        std::swap(capacity, other.capacity);
    }

private:
    PHYSBED_SELDOM void grow(std::size_t needed) {
        capacity = needed + needed / 2 + 64;
        std::unique_ptr<unsigned char[]> larger(new unsigned char[capacity]);
        if (used > 0) std::memcpy(larger.get(), data(), used);
        start = std::move(larger);
    }

    std::unique_ptr<unsigned char[]> start;
    std::size_t used = 0, capacity = 0;
};

template <class T>
T load(const void* from) {
    T value;
    std::memcpy(&value, from, sizeof value);
    return value;
}

template <class T>
bool sameBits(const T& a, const T& b) {
    return std::memcmp(&a, &b, sizeof a) == 0;
}

// Writes fields. The caller keeps their tags in ascending order.
class Message {
public:
    explicit Message(Bytes& to) : out(to) {}

    template <class Write>
    void nested(int tag, Write write) {
        out.put(static_cast<unsigned char>(tag));
        out.extend(1);
        const std::size_t start = out.size();
        write();
        std::size_t length = out.size() - start, extra = 0;
        for (std::size_t rest = length >> 7; rest > 0; rest >>= 7) extra++;
        if (extra > 0) {
            out.extend(extra);
            std::memmove(out.data() + start + extra, out.data() + start, length);
        }
        unsigned char* digit = out.data() + start - 1;
        for (; length >= 0x80; length >>= 7) *digit++ = static_cast<unsigned char>(length | 0x80);
        *digit = static_cast<unsigned char>(length);
    }

    void text(int tag, std::string_view value) {
        nested(tag, [&] { out.append(value.data(), value.size()); });
    }
    void textIfAny(int tag, std::string_view value) {
        if (!value.empty()) text(tag, value);
    }
    void flag(int tag, bool value) {
        if (value) integer(tag, 1);
    }

    template <class T>
    void integer(int tag, T value) {
        nested(tag, [&] { zigzag(static_cast<std::int64_t>(value)); });
    }
    template <class T>
    void integer(int tag, const std::optional<T>& value) {
        if (value) integer(tag, *value);
    }
    template <class T>
    void integers(int tag, const std::vector<T>& values) {
        if (!values.empty()) knownIntegers(tag, values);
    }
    template <class T>
    void knownIntegers(int tag, const std::vector<T>& values) {
        nested(tag, [&] {
            for (const T value : values) zigzag(static_cast<std::int64_t>(value));
        });
    }

    // T is a double, or is made of nothing else, as a Vec3 or a Pose is.
    template <class T>
    void real(int tag, const T& value) {
        reals(tag, &value, sizeof value);
    }
    template <class T>
    void real(int tag, const std::optional<T>& value) {
        if (value) real(tag, *value);
    }
    template <class T>
    void real(int tag, const std::vector<T>& values) {
        if (!values.empty()) reals(tag, values.data(), values.size() * sizeof(T));
    }
    template <class T>
    void realUnless(int tag, const T& value, const T& usual = T{}) {
        if (!sameBits(value, usual)) real(tag, value);
    }

private:
    void zigzag(std::int64_t value) { out.varint(static_cast<std::uint64_t>(value) << 1 ^ static_cast<std::uint64_t>(value >> 63)); }

    static bool fitsFloat(double value) {
        if (std::isfinite(value) && std::fabs(value) > double(FLT_MAX)) return false;
        return sameBits(value, double(static_cast<float>(value)));
    }

    // Sends floats when that loses no bit.
    void reals(int tag, const void* values, std::size_t size) {
        const auto* bytes = static_cast<const unsigned char*>(values);
        bool narrow = true;
        for (std::size_t at = 0; narrow && at < size; at += 8) narrow = fitsFloat(load<double>(bytes + at));
        out.put(static_cast<unsigned char>(tag));
        out.varint(1 + (narrow ? size / 2 : size));
        out.put(static_cast<unsigned char>(narrow ? 4 : 8));
        if (!narrow) return out.append(bytes, size);
        for (std::size_t at = 0; at < size; at += 8) out.put(static_cast<float>(load<double>(bytes + at)));
    }

    Bytes& out;
};

// Writes how to turn old into now. It compares eight bytes at a time.
inline void appendPatch(Bytes& out, const Bytes& old, const Bytes& now) {
    const std::size_t size = now.size(), shared = (old.size() < size ? old.size() : size) / 8 * 8;
    const auto same = [&](std::size_t at) { return load<std::uint64_t>(old.data() + at) == load<std::uint64_t>(now.data() + at); };
    out.varint(size);
    for (std::size_t at = 0; at < size;) {
        const std::size_t kept = at;
        while (at < shared && same(at)) at += 8;
        const std::size_t changed = at;
        while (at < shared && !same(at)) at += 8;
        if (at == shared) at = size;
        out.varint(changed - kept);
        out.varint(at - changed);
        out.append(now.data() + changed, at - changed);
    }
}

// CRC-32 as in zlib, eight bytes at a time.
inline std::uint32_t checksum(const unsigned char* bytes, std::size_t size) {
    static const auto tables = [] {
        std::array<std::array<std::uint32_t, 256>, 8> made{};
        for (std::uint32_t byte = 0; byte < 256; byte++) {
            std::uint32_t sum = byte;
            for (auto& table : made) {
                for (int bit = 0; bit < 8; bit++) sum = sum >> 1 ^ (sum & 1 ? 0xEDB88320u : 0u);
                table[byte] = sum;
            }
        }
        return made;
    }();
    std::uint32_t sum = 0xFFFFFFFF;
    for (; size >= 8; size -= 8, bytes += 8) {
        const std::uint64_t word = load<std::uint64_t>(bytes) ^ sum;
        sum = tables[7][word & 0xFF] ^ tables[6][word >> 8 & 0xFF] ^ tables[5][word >> 16 & 0xFF] ^ tables[4][word >> 24 & 0xFF] ^
              tables[3][word >> 32 & 0xFF] ^ tables[2][word >> 40 & 0xFF] ^ tables[1][word >> 48 & 0xFF] ^ tables[0][word >> 56];
    }
    for (; size > 0; size--, bytes++) sum = sum >> 8 ^ tables[0][(sum ^ *bytes) & 0xFF];
    return ~sum;
}

template <class Write>
void appendRecord(Bytes& out, const char (&kind)[5], std::uint32_t number, Write writePayload) {
    std::uint32_t header[5] = {load<std::uint32_t>(kind), number};
    out.extend(sizeof header);
    const std::size_t start = out.size();
    writePayload();
    header[2] = static_cast<std::uint32_t>(out.size() - start);
    header[3] = checksum(out.data() + start, out.size() - start);
    header[4] = checksum(reinterpret_cast<const unsigned char*>(header), 16);
    std::memcpy(out.data() + start - sizeof header, header, sizeof header);
}

inline void appendRecord(Bytes& out, const char (&kind)[5], std::uint32_t number = 0) {
    appendRecord(out, kind, number, [] {});
}

// The rows of a frame's sections. Real is float or double.
template <class Real>
struct BodyRow {
    enum : std::uint32_t { asleep = 1, islandKnown = 2, boundsKnown = 4 };
    Id id;
    std::uint32_t definition;
    std::int32_t island;
    Real position[3], rotation[4], linearVelocity[3], angularVelocity[3], lower[3], upper[3];
    std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t> flags;  // wide enough to be the row's padding
};

template <class Real>
struct ContactRow {
    enum : std::uint32_t { depthKnown = 1, impulseKnown = 2 };
    Id a, b;
    Real position[3], normal[3], depth, impulse;
    std::uint64_t flags;
};

struct ObjectRow {
    enum Role : std::uint32_t { owned, world, body, joint, cloth };
    std::uint64_t address;
    std::uint32_t type, size, role, position;
};

static_assert(sizeof(BodyRow<float>) == 96 && sizeof(BodyRow<double>) == 176);
static_assert(sizeof(ContactRow<float>) == 56 && sizeof(ContactRow<double>) == 88);
static_assert(sizeof(ObjectRow) == 24 && sizeof(Pose) == 56 && sizeof(Command) == 64);

}  // namespace physbed::detail
