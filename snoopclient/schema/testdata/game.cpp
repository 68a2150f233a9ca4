// A game or, with -DLIBRARY, the library that holds its engine's vtable and so its debug info.
typedef float Real;

namespace engine {
struct Body {
    virtual ~Body();
    Real mass;
    int count;
    Body* next;
};
}  // namespace engine

#ifdef LIBRARY
engine::Body::~Body() {}
#else
struct Player : engine::Body {
    int score;
} player;
#endif
