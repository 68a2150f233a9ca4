#pragma once

#include <physbed_reflect.h>

struct PHYSBED_SERIALIZE Plant {
    virtual ~Plant() = default;
    int height = 3;
};

// It has no default constructor, so only the linker knows its vtable.
struct Weed : Plant {
    explicit Weed(int) {}
};
