// An engine that is not Bullet. It obeys lines on standard input, and answers each with one line.
#include <physbed.h>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <iostream>
#include <thread>

using namespace physbed;

struct Entity {
    virtual ~Entity() = default;
    char grade = 'A';
    double weight = 2.5;
};

class Crate : public Entity {
public:
    enum class Mood : short { calm, cross };
    explicit Crate(const float* ends) : corners(ends) {}

private:
    unsigned flags = 5;
    char password[16] = "unlisted secret";
    Mood mood = Mood::cross;
    bool open[2] = {false, true};
    const float* corners;
    int cornerCount = 2;
};

PHYSBED_RAW(Entity, &Entity::grade, &Entity::weight);
PHYSBED_RAW_DERIVED(Crate, Entity, &Crate::flags, &Crate::mood, &Crate::open, &Crate::corners, &Crate::cornerCount);

template <>
inline void physbed::annotate<Crate>(RawType& type) {
    type.nameBits("flags", {{"BURNING", 1}, {"WET", 2}, {"\"HEAVY\"", 4}});
    type.nameValues("mood", {{"calm", 0}, {"cross", 1}});
    type.fields[3].lengthField = "cornerCount";
}

namespace {

void describeWorld(Settings& s) {
    s.engine = "toy 1.0";
    s.up = 'z';
    s.metersPerUnit = 0.25;
    s.floatBits = 64;
    s.dimensions = 2;
    s.gravity = {0, 0, -9.81};
    s.filterRule = "either";
    s.filterBits = 64;
    s.groupNames = {"level", "", "player"};
    s.layerPairs = {0, 1, 1, 1};
    s.layerNames = {"still", "moving"};
    s.maxLinearSpeed = 500;
    s.bounceThreshold = 0.2;
    s.solverIterations = 8;
    s.subSteps = 2;
    s.capacity = {{"contacts", 1024}};
}

void describeCrate(Body& b) {
    b.name = "crate";
    b.asset = "props/crate.fbx";
    b.owner = "Spawner 3";
    b.motion = Motion::kinematic;
    b.disabled = b.ccd = b.neverSleep = true;
    b.mass = 10.1;
    b.inertia = {1, 2, 3};
    b.inertiaRotation = {0, 1, 0, 0};
    b.centerOfMass = {0, 0.5, 0};
    b.linearDamping = 0.1;
    b.angularDamping = 0.2;
    b.linearFactor = {1, 0, 1};
    b.angularFactor = {0, 1, 0};
    b.gravity = {0, 0, -1};
    b.sleepLinearSpeed = 0.8;
    b.sleepAngularSpeed = 1;
    b.ignores = {2};
    Shape& s = b.shapes.emplace_back(Shape::box({1, 2, 3}));
    s.className = "Crate";
    s.pose = {{1, 0, 0}, {1, 0, 0, 0}};
    s.scale = {2, 2, -2};
    s.margin = 0.04;
    s.sensor = true;
    s.group = 4;
    s.mask = ~0ull;
    s.layer = 1;
    s.groupIndex = -3;
    s.friction = 0.5;
    s.rollingFriction = 0.25;
    s.spinningFriction = 0.125;
    s.restitution = 0.75;
}

void describeLevel(Body& b) {
    Mesh rock, hills;
    rock.name = "rock";
    rock.vertices = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0.1}};
    rock.triangles = {0, 1, 2};
    hills.name = "hills";
    hills.columns = 2;
    hills.rows = 3;
    hills.heights = {0, 1, 2, 3, 4, 5};
    hills.diagonal = "zigzag";
    const auto shared = std::make_shared<Mesh>(rock);
    b.motion = Motion::fixed;
    b.shapes = {Shape::sphere(1),           Shape::capsule(1, 2), Shape::cylinder(3, 4), Shape::cone(5, 6),
                Shape::plane({0, 0, 1}, 7), Shape::hull(shared),  Shape::mesh(shared),   Shape::heightfield(std::make_shared<Mesh>(hills))};
}

void describeLid(Joint& j) {
    j.name = "lid";
    j.type = JointType::hinge;
    j.className = "Lid";
    j.a = 1;
    j.frameA = Pose{{0, 0.5, 0}};
    j.frameB = Pose{{0, 1.5, 0}, {0, 0, 1, 0}};
    j.axis = {{{-1.57, 0}}, 1, 2, 3, 4, 5};
    j.collideConnected = j.disabled = j.articulated = true;
    j.breakImpulse = 90;
}

void describeCape(Cloth& c) {
    c = {"cape", "cape.fbx", "Hero", {0, 1, 2}, {0, 1, 1, 2}, {1, 1.5}, {0, 1, 1}, {{0, 1, {0, 1, 0}}}, 0.9, 0.1, 0.3, 0.02, 4, 2, 6};
}

// The same as everything.json.
void everything(Stream& stream) {
    stream.setSettings(describeWorld);
    const Shape ball = Shape::sphere(0.5);
    const Id self = 1;
    stream.cast({"footstep", {0, 3, 0}, {0, -1, 0}, Hit{2, 0.375, {0, 1, 0}, {{0, 1.5, 0}}}, &ball, 2, 3, &self, 1}, {"feet.cpp", 12});
    stream.cast({"sight", {1, 1, 1}, {2, 2, 2}}, {});
    stream.event(1, "pushed", "by a grenade", {"boom.cpp", 7});
    stream.addTime("step/solve", 1);
    stream.addTime("step/solve", 0.25);
    stream.memory("heap", 4096);
    stream.counter("islands", 3);
    stream.log("level loaded");
    stream.line({0, 0, 0}, {1, 1, 1}, 0xFF8000);
    stream.camera({{9, 9, 9}, {}});
    stream.camera({{1, 2, 3}, {4, 5, 6}, {0, 0, 1}, 0.9, 12});
    stream.subStep("iteration 1", [](Frame& frame) { frame.body(7, {}, [](Body&) {}); });
    stream.frame(0.125, [](Frame& frame) {
        frame.body(1, {{0.1, 1e300, -0.0}, {0, 0.6, 0, 0.8}, {1, 2, 3}, {4, 5, HUGE_VAL}, true, 3, {{{-1, -2, -3}, {1, 2, 3}}}}, describeCrate);
        frame.property("alive", true);
        frame.property("health", -5);
        frame.property("heat", 0.3);
        frame.property("aim", Vec3{1, 2, 3});
        frame.property("state", "idle");
        frame.flags("status", 3, {{"OnGround", 1}, {"Wet", 2}});
        frame.body(2, {}, describeLevel);
        frame.property("floor", 2);
        frame.joint(1, 1.6, describeLid);
        frame.joint(2, {}, [](Joint& j) { j.axes.emplace()[4].limits = {-1, 1}; });
        frame.cloth(3, {{{0, 2, 0}, {1, 2, 0}, {0, 2, 1}}, {{1, 0, 0}, {2, 0, 0}, {3, 0, 0}}, true}, describeCape);
        frame.contact({1, 2, {0, 0.5, 0}, {0, 1, 0}, 0.001, 1.6});
        frame.contact({1, noBody});
        frame.pair(1, 2);
    });
}

void raw(Stream& stream) {
    alignas(Crate) char room[sizeof(Crate)];
    volatile char* dirty = room;
    for (std::size_t i = 0; i < sizeof room; i++) dirty[i] = '#';
    const float corners[] = {1.5, -2};
    const Crate* crate = new (room) Crate(corners);
    stream.frame(1, [&](Frame& frame) {
        frame.body(1, {}, [](Body&) {});
        frame.raw(*crate);
        frame.rawTarget(corners, 2);
    });
}

// Body i of frame n has the id n / 7 + i, so that bodies come and go, and is at (n, i, 0).
// Every fifth frame it gets a new name and a new mesh, both made of n / 5.
// Its log line is padded with that many kilobytes, of a letter that changes with each frame.
void crowd(Stream& stream, long n, int kilobytes) {
    constexpr int bodies = 10;
    stream.log("frame " + std::to_string(n) + std::string(std::size_t(kilobytes) * 1024, char('a' + n % 26)));
    std::shared_ptr<Mesh> mesh;
    stream.frame(1, [&](Frame& frame) {
        for (int i = 0; i < bodies; i++) {
            const auto describe = [&](Body& body) {
                if (!mesh) (mesh = std::make_shared<Mesh>())->vertices = {{double(n / 5), 0, 0}};
                body.name = std::to_string(n / 5);
                if (i < 3) body.shapes = {Shape::hull(mesh)};
            };
            frame.body(n / 7 + i, {{double(n), double(i), 0}}, describe, std::uint64_t(n / 5 * 8 + (i < 3 ? i : 3)));
        }
    });
}

// Each thread makes that many casts, events and log lines, while frames end around them.
long threads(Stream& stream, Root& root, int count) {
    std::vector<std::thread> workers;
    std::atomic<int> busy{4};
    for (int worker = 0; worker < 4; worker++) {
        workers.emplace_back([&, worker] {
            for (int i = 0; i < count; i++) {
                const auto job = stream.timer("job");
                const auto inner = stream.timer("cast");
                const std::string tag = "worker " + std::to_string(worker);
                const Cast cast{tag, {double(i), 0, 0}};
                root.beginCast(cast).hit(&root, 0.5);
                root.name(&busy + worker, tag);
                stream.cast(cast);
                stream.event(worker, "pushed");
                stream.log(tag);
            }
            busy--;
        });
    }
    long frames = 0;
    for (bool last = false; !last; frames++) {
        last = busy == 0;
        const auto step = root.step();
        stream.frame(1, [](Frame&) {});
        std::this_thread::sleep_for(std::chrono::microseconds(300));
    }
    for (std::thread& worker : workers) worker.join();
    return frames;
}

std::string commands(Stream& stream) {
    std::string text;
    for (const Command& c : stream.takeCommands()) {
        char line[99];
        std::snprintf(line, sizeof line, "%d %u %g %g;", int(c.kind), c.count, c.kind == Command::Kind::grab ? double(c.body) : 0, c.target.z);
        text += line;
    }
    return text;
}

}  // namespace

int main(int argc, char** argv) {
    Options options;
    options.address = argv[1];
    options.name = "toy";
    options.takesCommands = argc > 2 && std::strcmp(argv[2], "host") == 0;
    if (argc > 2 && std::strcmp(argv[2], "small-backlog") == 0) options.backlogBytes = 1 << 20;
    Stream stream(options);
    Root root(&options, "toy", "Options");
    std::cout << stream.address() << std::endl;
    long frames = 0;
    for (std::string verb; std::cin >> verb && verb != "quit"; std::cout << std::endl) {
        int count = 0, kilobytes = 0;
        if (verb == "everything") everything(stream);
        if (verb == "raw") raw(stream);
        if (std::string address; verb == "open" && std::cin >> address && stream.open(address)) std::cout << stream.address();
        if (verb == "viewers") std::cout << stream.viewers();
        if (verb == "commands") std::cout << commands(stream);
        if (verb == "threads" && std::cin >> count) std::cout << threads(stream, root, count);
        if (verb == "crowd" && std::cin >> count >> kilobytes) {
            while (count-- > 0) crowd(stream, frames++, kilobytes);
            std::cout << frames;
        }
    }
}
