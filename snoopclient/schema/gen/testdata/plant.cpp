#include "plant.h"

#include <physbed/root.h>
#include <physbed_objects.h>

#include <cstdio>

int main() {
    const auto plant = std::make_unique<Plant>(), taller = std::make_unique<Plant>();
    taller->height++;
    const physbed::TypeMemory row = physbed::memoryOf(*plant).value.at(0);
    physbed::publishVtables<Plant>();
    const Weed weed(0);
    const physbed::Class& last = reinterpret_cast<const physbed::Class*>(physbed::detail::directory.classes.load())[1];
    const bool known = std::memcmp(static_cast<const void*>(&weed), &last.vtable, sizeof(void*)) == 0;
    std::printf("%s, %s %zu, %s\n", physbed::compare(*plant, *taller).c_str(), row.type.c_str(), row.used, known ? last.name : "unknown");
}
