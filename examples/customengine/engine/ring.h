// Stands for a library whose header can't be edited: tumble.notes annotates it.
#pragma once

namespace lib {

// Keeps the last few values that it was given.
template <class T, int size>
class Ring {
public:
    void push(const T& value) {
        slots[next] = value;
        next = (next + 1) % size;
        if (filled < size) filled++;
        pushes++;
    }

private:
    T slots[size]{};
    int next = 0, filled = 0;
    unsigned pushes = 0;
};

}  // namespace lib
