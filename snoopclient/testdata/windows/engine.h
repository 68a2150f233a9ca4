// A studio's own engine, in which Microsoft's ABI puts fields where GCC's would not. It needs no library.
#pragma once

#include <physbed_reflect.h>

namespace studio {

struct Vec { float x, y, z; };

struct Shape {
  constexpr Shape() {}
  virtual float reach() const { return 0; }
  char material = 1;
};

// Its radius is not in Shape's tail padding.
struct Sphere : Shape {
  constexpr Sphere(float size) : radius(size) {}
  float reach() const override { return radius; }
  float radius;
};

struct Listener {
  virtual void notify() {}
  long heard = 0;  // four bytes
};

// A pointer to its Shape is not one to the whole object.
template <class Real, int sides>
struct Prism : Listener, Shape {
  constexpr Prism(Vec size) : half(size) {}
  float reach() const override { return half.x; }
  Vec half;
};

// Its vtable pointer is padded to its alignment.
struct alignas(16) Body {
  constexpr Body(Vec at, float kilograms, Shape* of, bool sleeping) : asleep(sleeping), position(at), mass(kilograms), shape(of) {}
  virtual void move() { position.y -= 1; }
  char layer : 2 = 1;
  unsigned asleep : 1;  // it starts a word of its own
  Vec position;
  float mass;
  Shape* shape;
  void (Shape::*onHit)() = nullptr;  // one word, not two
};

struct PHYSBED_SERIALIZE World {
  virtual void step() {
    for (long i = 0; i < count; i++) bodies[i].move();
  }
  long count;
  PHYSBED_ARRAY(count) Body* bodies;
  Vec gravity;
  constexpr World(Body* list, long length) : count(length), bodies(list), gravity{0, -9.5f, 0} {}
};

using Crate = Prism<float, 4>;
static_assert(sizeof(Crate) > 0);

}  // namespace studio
