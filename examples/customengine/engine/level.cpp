#include "world.h"

namespace tumble {
namespace {

Collider colliderOf(World& world, const char* shape, const char* material, Filter filter = {}) {
    return {world.shapes.at(shape), &world.materials.at(material), {}, filter, false};
}

void addAssets(World& world) {
    world.materials["stone"] = {"stone", 0.8f, 0, 2500, {120, 120, 125, 255}, {"sounds/stone_on_stone.wav", 1, 1, 0.8f}};
    world.materials["wood"] = {"wood", 0.6f, 0.1f, 500, {170, 120, 70, 255}, {"sounds/wood.wav", 1, 0.7f, 1}};
    world.materials["rubber"] = {"rubber", 0.9f, 0.7f, 900, {200, 60, 50, 255}, {"sounds/ball.wav", 2, 0.5f, 1.2f}};
    const auto add = [&](const char* name, Shape* shape) {
        shape->asset = std::string("shapes/") + name;
        world.shapes[name].reset(shape);
    };
    add("floor", new PlaneShape);
    add("hill", new TerrainShape(17, 0.4f, 1));
    add("crate", new BoxShape({0.35f, 0.35f, 0.35f}));
    add("paddle", new BoxShape({1.6f, 0.2f, 0.15f}));
    add("hook", new BoxShape({0.12f, 0.12f, 0.12f}));
    add("pool", new BoxShape({1.2f, 0.5f, 1.2f}));
    add("link", new CapsuleShape(0.08f, 0.17f));
    add("gem", new HullShape(0.4f));
    world.shapes["ball"] = std::make_shared<SphereShape>(0.3f);
}

template <class Kind>
Kind& join(World& world, const std::string& name, Body& a, Body& b, Vec3 anchor) {
    Kind& joint = world.add<Kind>(name);
    joint.a = &a;
    joint.b = &b;
    joint.frameA = {a.pose.toLocal(anchor), a.pose.rotation.inverse()};
    joint.frameB = {b.pose.toLocal(anchor), b.pose.rotation.inverse()};
    return joint;
}

// It starts level with its hook, and swings down.
void addChain(World& world) {
    const Filter filter{Chain, ~Chain};
    const Vec3 top{-3, 4.2f, 0}, along{0, 0, 0.5f};
    Body* last = &world.addBody("hook", Motion::fixed, {top}, colliderOf(world, "hook", "stone", filter));
    for (int i = 0; i < 6; i++) {
        const Pose pose{top + along * (float(i) + 0.5f), Quat::about({1, 0, 0}, 1.5708f)};
        Body& link = world.addBody("link " + std::to_string(i), Motion::dynamic, pose, colliderOf(world, "link", "stone", filter));
        link.options = Body::NeverSleeps;
        HingeJoint& hinge = join<HingeJoint>(world, "hinge " + std::to_string(i), *last, link, top + along * float(i));
        if (i > 0) hinge.limits = Limits{-1.2f, 1.2f};
        else hinge.motor = Motor{0, 0.001f};
        last = &link;
    }
}

void addLamps(World& world) {
    const Filter filter{Chain, ~Chain};
    Body& beam = world.addBody("beam", Motion::fixed, {{0, 4, -3}}, colliderOf(world, "paddle", "wood", filter));
    Body& lamp = world.addBody("lamp", Motion::dynamic, {{-0.4f, 3.2f, -3}}, colliderOf(world, "gem", "wood", filter));
    join<BallJoint>(world, "cord", beam, lamp, {-1.2f, 3.8f, -3}).breakImpulse = 500;
    Body& bob = world.addBody("bob", Motion::dynamic, {{1.2f, 3, -3}}, colliderOf(world, "ball", "rubber", filter));
    join<SpringJoint>(world, "spring", beam, bob, {1.2f, 3.8f, -3}).frameB.position = {};
    lamp.options = bob.options = Body::NeverSleeps;
}

void addActors(World& world) {
    Turntable& table = world.add<Turntable>("turntable");
    table.body = &world.addBody("paddle", Motion::kinematic, {{0, 0.25f, 1}}, colliderOf(world, "paddle", "wood", {Machines}));

    Cannon& cannon = world.add<Cannon>("cannon");
    cannon.muzzle = {4, 2.5f, 4};
    cannon.aim = {-3, 2, -2.5f};
    for (int i = 0; i < 4; i++) {
        const Pose pose{{float(i) + 2.5f, 2.5f, -3.5f}};
        cannon.ammunition.push_back(&world.addBody("ball " + std::to_string(i), Motion::dynamic, pose, colliderOf(world, "ball", "rubber")));
        cannon.ammunition.back()->damping = {0.2f, 0.9f};
    }

    Collider pool = colliderOf(world, "pool", "stone", {Triggers, Props});
    pool.sensor = true;
    world.addBody("pool", Motion::fixed, {{4, 0.5f, 1.5f}}, pool);
    world.add<Water>("water").region = {{2.8f, 0, 0.3f}, {5.2f, 1, 2.7f}};
    world.addBody("buoy", Motion::dynamic, {{4, 1.5f, 1.5f}}, colliderOf(world, "gem", "wood")).options = Body::Floats | Body::NeverSleeps;

    Wind& wind = world.add<Wind>("wind");
    wind.region = {{-9, 1, -9}, {9, 9, 9}};
    wind.velocity = {0, 0, 5};
    wind.drag = 8;
    RangeFinder& finder = world.add<RangeFinder>("range finder");
    finder.from = {0, 3, 1};
    finder.to = {0, -1, 1};
    world.add<SafetyNet>("safety net").level = {{-500, -5, -500}, {500, 100, 500}};
}

void addGadgets(World& world, Body& crate, Body& ball) {
    Patrol& patrol = world.add<Patrol>("patrol");
    patrol.body = &crate;
    patrol.waypoints = {{-4, 0, 4}, {-4, 0, -2}};
    world.add<Magnet>("magnet").center = {2, 1, 4};
    world.add<Whirlwind>("whirlwind").center = {4, 0, 1.5f};
    world.add<Mine>("mine").position = {0.5f, -0.5f, 3};
    world.add<Thruster>("thruster").body = &ball;
    world.add<Brake>("brake").region = {{-9, 0, -7}, {9, 9, 9}};
    world.add<Counter>("pool counter").region = {{2.8f, 0, 0.3f}, {5.2f, 1, 2.7f}};
    world.add<Tracer>("tracer").body = &ball;
    world.add<FollowCamera>("camera").subject = &crate;
    world.add<Checksum>("checksum");
}

void addCrate(World& world, Pose pose) {
    const int number = int(world.bodies.size());
    Gameplay& gameplay = world.addBody("crate " + std::to_string(number), Motion::dynamic, pose, colliderOf(world, "crate", "wood")).gameplay;
    gameplay.kind = number % 2 ? Gameplay::Kind::loot : Gameplay::Kind::health;
    if (number % 2) gameplay.loot = {number, 3};
    else gameplay.health = 100;
}

}  // namespace

std::unique_ptr<World> makeLevel(std::size_t bodies) {
    auto made = std::make_unique<World>();
    World& world = *made;
    world.level.name = "the yard";
    addAssets(world);
    world.addBody("floor", Motion::fixed, {}, colliderOf(world, "floor", "stone", {Ground}));
    world.addBody("hill", Motion::fixed, {{4, 0.01f, -3.5f}}, colliderOf(world, "hill", "stone", {Ground}));
    addChain(world);
    addLamps(world);
    addActors(world);
    for (int i = 0; i < 6; i++) addCrate(world, {{float(i) - 2.5f, 0.5f + float(i) / 4, 2.2f}, Quat::about({0, 1, 0}, float(i))});
    addGadgets(world, **(world.bodies.end() - 6), *world.bodies[13]);
    const int side = int(std::sqrt(float(bodies))) + 1;
    for (int i = 0; world.bodies.size() < bodies; i++) addCrate(world, {{1.5f * float(i % side - side / 2), 0.35f, -8 - 1.5f * float(i / side)}});
    return made;
}

}  // namespace tumble
