// Two versions of some classes that use what the example doesn't.
#pragma once

#include <physbed_objects.h>
#include <physbed_reflect.h>

#include <array>
#include <list>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>

#if VERSION == 1
#define OLD(...) __VA_ARGS__
#define NEW(...)
#else
#define OLD(...)
#define NEW(...) __VA_ARGS__
#endif

enum class Diet { NEW(insects, ) plants, meat };

struct Point {
    OLD(float x = 0, y = 0;) NEW(double y = 0, z = 9, x = 0;)
};

struct Tagged {
    virtual ~Tagged() = default;
    NEW(long padding = 0;)
    int tag = 0;
};

struct Animal {
    virtual ~Animal() = default;
    std::string name;
    Animal* friendOf = nullptr;
    NEW(int legs = 0;)
};

struct Cat : OLD(Animal, Tagged) NEW(Tagged, Animal) {
    OLD(int legs = 0; std::unique_ptr<Point> removed;)
    Diet diet = Diet::plants;
    OLD(unsigned lives : 4;) NEW(short lives = 0;)
};

class Fish : public Animal {
public:
    explicit Fish(int depthIs) : depth(depthIs) {}
    int depth;
};

template <>
struct physbed::Make<Fish> {
    static Fish* one() { return new Fish(0); }
};

struct Tree {
    int value = 0;
    std::vector<Tree> branches;
};

class PHYSBED_SERIALIZE PHYSBED_AFTER_RESTORE(count) Zoo {
    struct Secret {
        int code = 0;
    };
    void count() { restored++; }

public:
    ~Zoo() { delete[] samples; }

    NEW(int added = 77;)
    std::vector<std::shared_ptr<Animal>> animals;
    std::shared_ptr<Tagged> tagged;
    std::map<Animal*, std::string> notes;
    std::unordered_map<int, std::vector<Point>> paths;
    std::set<std::string> keepers;
    OLD(std::list<int>) NEW(std::vector<long>) visits;
    std::vector<Point> points;
    Point* favourite = nullptr;  // one of the points
    Point gate;
    Point* entrance = nullptr;  // the gate
    PHYSBED_TAG_BITS(0xFF00000000000003) Point* marked = nullptr;
    const char* motto = nullptr;
    int grid[2][OLD(3) NEW(2)] = {};
    std::optional<std::string> owner;
    Tree tree;
    std::unique_ptr<Secret> secret = std::make_unique<Secret>();
    PHYSBED_ARRAY(sampleCount) Point* samples = nullptr;
    short sampleCount = 0;
    PHYSBED_SKIP int restored = 0;
    Zoo* self = this;
};
