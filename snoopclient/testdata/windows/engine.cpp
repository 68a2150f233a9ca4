// A game whose world is whole in its file, before any code runs. Each line of input is a step.
#include "engine.h"

extern "C" int getchar();
extern "C" int puts(const char*);
extern "C" int fflush(void*);

namespace {
// The engine doesn't know this class.
struct Football : studio::Sphere {
  constexpr Football() : Sphere(0.25f) {}
};
}  // namespace

constinit studio::Sphere sphere(0.5f);
constinit studio::Crate crate({1, 2, 3});
constinit Football football;
constinit studio::Body bodies[] = {{{1, 10, 0}, 2, &sphere, false}, {{2, 20, 0}, 8, &crate, true}, {{3, 30, 0}, 0.5f, &football, false}};
constinit studio::World world(bodies, 3);

int main() {
  for (; puts("ready") >= 0 && fflush(nullptr) == 0 && getchar() == '\n';) world.step();
  return 0;
}
