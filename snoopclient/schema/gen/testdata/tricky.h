// Layouts that a reader of DWARF can get wrong.
#pragma once

#include <cstdint>

namespace tricky {

struct Empty {};
struct Plain { int a; char b; };
struct Poly { virtual ~Poly() = default; char c = 0; };
struct OnlyVtable { virtual ~OnlyVtable() = default; };
struct ReusesPadding : Poly { char d; };
struct Multiple : Plain, Poly, Empty { short e; };

struct Left : virtual Poly { int left; };
struct Right : virtual Poly { double right; };
struct Diamond : Left, Right { char own; };
struct Deeper : Diamond, virtual Plain { char more; };
struct SharesVtable : virtual OnlyVtable { int f; };
struct AlsoShares : virtual OnlyVtable, virtual Empty { char g; };
struct SharesTwice : SharesVtable, AlsoShares { char h; };

// A constructor makes it no plain data, so what follows it as a base may use its tail padding.
struct Constructed { Constructed() {} double x; char y; };
struct Small { char z; };
struct AfterConstructed : virtual Constructed, virtual Small { int i; };
struct AfterPlain : virtual Plain, virtual Small { int i; };
struct OverConstructed : Poly, Constructed, virtual Small {};

struct alignas(32) Wide { float lanes[3]; };
struct HoldsWide : virtual Wide { char j; alignas(16) char k; };
struct __attribute__((packed)) Packed { char a; int b; unsigned c : 13; double d; };

enum class Tiny : std::int8_t { below = -3, above = 100 };
enum Huge : std::uint64_t { topBit = 1ull << 63, middle = 0x80000000 };

struct Bits {
    unsigned a : 3;
    int b : 11;
    unsigned : 0;
    bool c : 1;
    std::uint64_t d : 40;
    Tiny e : 8;
};

template <class T, int n>
struct Fixed { T items[n][2]; const T* const* deep; };

typedef struct { float x, y; } Point;

class Root {
    struct Hidden { long secret; };
    static int notAField;
    static constexpr int norThis = 4;

    Hidden hidden;
    Fixed<unsigned long, 3> fixed;
    union { int asInt; __extension__ struct { short low, high; }; };
    union { float f; char bytes[4]; } named;
    void (*callback)(int);
    int Root::*field;
    void (Root::*method)();
    Point point;
    Huge huge;
    Bits bits;
    Packed packed;
    ReusesPadding reuses;
    Multiple multiple;
    Deeper deeper;
    SharesTwice shares;
    AfterConstructed afterConstructed;
    AfterPlain afterPlain;
    OverConstructed overConstructed;
    HoldsWide wide;
    Root* next;
};

}  // namespace tricky
