// What `physbed gen` defines for each root class of a schema. Nothing here throws.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace physbed {

// A value, or the reason why there is none.
template <class T>
struct Result {
    T value{};
    std::string error;

    explicit operator bool() const { return error.empty(); }
};

// Saves all that the root reaches. physbed opens these bytes as a .physobj file.
template <class Root>
Result<std::string> serialize(const Root& root);

// Restores what serialize or physbed wrote, perhaps from older classes. Objects
// are made with new; on an error, none are.
template <class Root>
Result<std::unique_ptr<Root>> unserialize(std::string_view bytes);

template <class Root>
Result<std::unique_ptr<Root>> clone(const Root& root);

// Names the first difference, such as "bodies[2].mass: 1 and 2", or is empty. Floats are compared bit for bit.
template <class Root>
std::string compare(const Root& a, const Root& b);

struct TypeMemory {
    std::string type;
    std::size_t count = 0;
    std::size_t used = 0;
    std::size_t reserved = 0;  // with containers' spare room
};

// Counts each object that the root reaches once, the root too. The biggest type comes first.
template <class Root>
Result<std::vector<TypeMemory>> memoryOf(const Root& root);

// Lets physbed tell classes apart in a stripped build with no RTTI, and notice a stale schema. Call it once.
template <class Root>
void publishVtables();

// Specialise this for a class that has no public default constructor. It may be its friend.
template <class T, class = void>
struct Make {};

template <class T>
struct Make<T, std::void_t<decltype(new T())>> {
    static T* one() { return new T(); }
};

}  // namespace physbed
