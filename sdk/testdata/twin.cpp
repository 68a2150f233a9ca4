// Describes, with every field set, the world that agree_test.go describes in Go: twin FILE FLOAT_BITS.
#include <physbed.h>

#include <cstdlib>
#include <cstring>

struct Crate {
    char tag;
    double weight;
};
PHYSBED_RAW(Crate, &Crate::tag, &Crate::weight);

using namespace physbed;

static Shape rock() {
    static const auto mesh = std::make_shared<Mesh>(Mesh{"rock", {{0, 0, 0}, {1, 0, 0}, {0, 0.1, 0}}, {0, 1, 2}, 0, 0, {}, ""});
    return {ShapeType::mesh, "Rock", {{1, 2, 3}, {0, 1, 0, 0}}, {4, 5, 6}, {7, 8, 9}, 10, 11, {0, 0, 1}, 12, mesh,
            13, true, 14, ~0ull, 15, -16, 17, 18, 19, 20};
}

static Shape field() {
    static const auto mesh = std::make_shared<Mesh>(Mesh{"", {}, {}, 2, 3, {1, 2, 3, 4, 5, 6}, "zigzag"});
    return Shape::heightfield(mesh);
}

static void describe(Frame& frame, int step, double third) {
    const BodyState state{{third, double(step), -0.0}, {0, 0, 1, 0}, {1, 2, 3}, {4, 5, 6}, step % 2 == 1, 7, Bounds{{-1, -2, -3}, {1, 2, 3}}};
    if (step % 5 != 3) frame.body(100 + step / 5, {}, [](Body& body) { body.shapes = {field()}; });
    frame.body(1, state, [&](Body& body) {
        body = {"crate", "crate.fbx", "Spawner", Motion::kinematic, true, true, true, 1 + step / 10, Vec3{2, 3, 4}, Quat{1, 0, 0, 0},
                Vec3{5, 6, 7}, 8, 9, Vec3{1, 0, 1}, Vec3{0, 1, 0}, Vec3{0, -1, 0}, 10, 11, {rock(), Shape::sphere(0.1)}, {4, 5}};
    }, step / 10);
    frame.property("hp", -step);
    frame.property("aim", Vec3{1, 2, 3});
    frame.flags("state", 5, {{"burning", 4}});
    Crate crate;
    std::memset(&crate, 0x5a, sizeof crate);
    crate.weight = step;
    frame.raw(crate);

    const Axis axis{std::array<double, 2>{-1, 2}, 3, 4, 5, 6, 7};
    frame.joint(1, 0.5, [&](Joint& joint) {
        joint = {"lid", JointType::cone, "Lid", 1, noBody, Pose{{1, 2, 3}, {}}, Pose{{4, 5, 6}, {}}, axis,
                 std::array<Axis, 6>{Axis{}, axis}, true, true, true, 8};
    });
    frame.cloth(2, {{{0, 0, 0}, {1, 0, 0}, {0, 1, double(step)}}, {{1, 1, 1}, {}, {}}, true}, [](Cloth& cloth) {
        cloth = {"cape", "cape.fbx", "Hero", {0, 1, 2}, {0, 2}, {1}, {0, 1, 2}, {{2, 1, {1, 2, 3}}}, 4, 5, 6, 7, 8, 9, 10};
    });
    frame.contact({1, noBody, {third, 2, 3}, {0, 1, 0}, 0.25, std::nullopt});
    frame.pair(1, 100);
}

int main(int, char** argv) {
    Options options;
    options.address = argv[1];
    Stream stream(options);
    const int bits = std::atoi(argv[2]);
    stream.setSettings([&](Settings& settings) {
        settings = {"twin", 'z', 0.01, bits, 2, Vec3{0, 0, -981}, "either", 64, {"a", "", "c"}, {1, 2}, {"x"}, 3, 4, 5, 6, {{"bodies", 7}}};
    });
    const double third = bits == 64 ? 1.0 / 3 : double(1.0f / 3);
    const Caller caller{"game.cpp", 42};
    for (int step = 0; step < 70; step++) {
        const Shape shape = rock();
        const Id ignored = 1;
        stream.cast({"probe", {1, 2, 3}, {4, 5, 6}, Hit{1, 0.5, {0, 1, 0}, Vec3{7, 8, 9}}, &shape, 2, 3, &ignored, 1}, caller);
        stream.event(1, "pushed", "hard", caller);
        stream.addTime("step", 1.5);
        stream.memory("heap", 4096);
        stream.log("hello");
        stream.line({1, 2, 3}, {4, 5, 6}, 0x123456);
        stream.camera({{1, 2, 3}, {4, 5, 6}, {0, 0, 1}, 7, 8});
        stream.subStep("iteration", [&](Frame& frame) { describe(frame, step, third); });
        stream.frame(0.25, [&](Frame& frame) { describe(frame, step, third); });
    }
}
