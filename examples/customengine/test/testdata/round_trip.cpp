// Checks the generated code on the example's world. It prints one line for each thing that holds.
#include "../../engine/world.h"

#include <physbed_objects.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>

namespace {

constexpr std::size_t header = 16;
std::size_t liveBytes = 0;

void say(bool holds, const char* what, const std::string& detail = "") { std::printf("%s %s %s\n", holds ? "yes" : "NO", what, detail.c_str()); }

std::size_t reserved(const tumble::World& world) {
    std::size_t total = 0;
    for (const physbed::TypeMemory& row : physbed::memoryOf(world).value) total += row.reserved;
    return total;
}

}  // namespace

void* operator new(std::size_t size) {
    auto* block = static_cast<std::size_t*>(std::malloc(size + header));
    liveBytes += *block = size;
    return reinterpret_cast<char*>(block) + header;
}
void operator delete(void* object) noexcept {
    if (!object) return;
    auto* block = reinterpret_cast<std::size_t*>(static_cast<char*>(object) - header);
    liveBytes -= *block;
    std::free(block);
}
void* operator new(std::size_t size, const std::nothrow_t&) noexcept { return operator new(size); }
void* operator new[](std::size_t size) { return operator new(size); }
void operator delete[](void* object) noexcept { operator delete(object); }
void operator delete(void* object, std::size_t) noexcept { operator delete(object); }
void operator delete[](void* object, std::size_t) noexcept { operator delete(object); }

// With a file and a count, it says whether that file holds the world after so many steps.
int main(int argc, char** argv) {
    const std::size_t before = liveBytes;
    const auto world = tumble::makeLevel(0);
    for (int i = 0; i < (argc == 3 ? std::atoi(argv[2]) : 40); i++) world->step();
    const std::size_t allocated = liveBytes - before - world->byId.capacity() * sizeof(void*);  // that field is skipped
    if (argc == 3) {
        std::ifstream file(argv[1], std::ios::binary);
        const auto loaded = physbed::unserialize<tumble::World>(std::string(std::istreambuf_iterator<char>(file), {}));
        const std::string difference = loaded ? physbed::compare(*world, *loaded.value) : loaded.error;
        say(difference.empty(), "same", difference);
        std::printf("%zu\n", allocated);
        return 0;
    }
    say(reserved(*world) == allocated, "memory agrees with the allocator", std::to_string(reserved(*world)) + " " + std::to_string(allocated));

    const std::string bytes = physbed::serialize(*world).value;
    const auto restored = physbed::unserialize<tumble::World>(bytes);
    const auto cloned = physbed::clone(*world);
    say(restored && cloned, "restores", restored.error + cloned.error);
    if (!restored || !cloned) return 1;
    tumble::World& twin = *restored.value;
    say(physbed::compare(*world, twin).empty(), "is equal", physbed::compare(*world, twin));
    say(twin.find(3) == twin.bodies[2].get() && twin.find(3) != world->find(3), "calls the hook");
    say(twin.bodies[3]->colliders[0].shape == twin.shapes.at("link") && twin.shapes.at("link").use_count() == 7, "shares shapes");
    say(twin.bodies[0]->colliders[0].material == &twin.materials.at("stone"), "points into a map");
    for (int i = 0; i < 30; i++) world->step(), twin.step();
    say(physbed::compare(*world, twin).empty(), "simulates on identically", physbed::compare(*world, twin));
    say(physbed::compare(*world, *cloned.value) == "clock.step: 70 and 40", "names a difference", physbed::compare(*world, *cloned.value));

    bool refused = true;
    for (std::size_t i = 0; i < bytes.size(); i += i < 64 ? 1 : 997) {
        std::string damaged = bytes;
        damaged[i] ^= 0x10;
        refused = refused && !physbed::unserialize<tumble::World>(damaged) && !physbed::unserialize<tumble::World>(bytes.substr(0, i));
    }
    say(refused, "refuses cut and corrupt data");
}
