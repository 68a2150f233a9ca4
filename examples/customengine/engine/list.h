// The engine's own container, which tells physbed how to read it.
#pragma once

#include <physbed_reflect.h>

#include <cstddef>

namespace tumble {

template <class T>
class PHYSBED_CONTAINER(sequence, data = items, count = used, capacity = room, resize = setLength) List {
public:
    List() = default;
    List(const List&) = delete;
    List& operator=(const List&) = delete;
    ~List() { delete[] items; }

    void setLength(std::size_t length) {
        if (length > room) {
            room = unsigned(length + length / 2);
            T* bigger = new T[room];
            for (unsigned i = 0; i < used; i++) bigger[i] = items[i];
            delete[] items;
            items = bigger;
        }
        used = unsigned(length);
    }
    T& add() {
        setLength(used + 1);
        return items[used - 1] = T{};
    }

    unsigned size() const { return used; }
    T& operator[](std::size_t i) const { return items[i]; }
    T* begin() const { return items; }
    T* end() const { return items + used; }

private:
    T* items = nullptr;
    unsigned used = 0, room = 0;
};

}  // namespace tumble
