// With PHYSBED_OFF, this must compile to the same bytes with the calls and without.
#ifdef WITH_CALLS
#include <physbed.h>

physbed::Stream stream;
#endif

double fall(double height, [[maybe_unused]] const void* world) {
#ifdef WITH_CALLS
    physbed::allowSnooping();
    physbed::Root root(world, "toy", "World");
    root.name(world, "ball");
    const auto step = root.step();
    const auto timer = stream.timer("fall");
    const physbed::Cast cast{"footstep", {0, height, 0}, {0, 0, 0}};
    auto pending = root.beginCast(cast);
    pending.hit(world, 0.5);
    stream.cast(cast);
    stream.event(1, "pushed");
    stream.counter("height", height);
    stream.log("falling");
    stream.line({}, {0, height, 0});
    stream.setSettings([](physbed::Settings& settings) { settings.engine = "toy"; });
    stream.frame(0.1, [&](physbed::Frame& frame) {
        frame.body(1, {{0, height, 0}}, [](physbed::Body& body) { body.shapes = {physbed::Shape::sphere(1)}; });
    });
#endif
    return height - 9.81;
}
