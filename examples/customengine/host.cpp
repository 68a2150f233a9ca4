// Loads a saved, snooped or crashed world, steps it on the Tumble engine, and streams it to physbed.
#include "engine/world.h"

#include <physbed_host.h>
#include <physbed_objects.h>

#include <cstdio>

namespace {

physbed::Vec3 out(tumble::Vec3 v) { return {double(v.x), double(v.y), double(v.z)}; }
physbed::Quat out(tumble::Quat q) { return {double(q.x), double(q.y), double(q.z), double(q.w)}; }
physbed::Pose out(const tumble::Pose& pose) { return {out(pose.position), out(pose.rotation)}; }
tumble::Vec3 in(physbed::Vec3 v) { return {float(v.x), float(v.y), float(v.z)}; }

physbed::Shape geometryOf(const tumble::Shape& shape) {
    if (auto* sphere = dynamic_cast<const tumble::SphereShape*>(&shape)) return physbed::Shape::sphere(sphere->radius);
    if (auto* box = dynamic_cast<const tumble::BoxShape*>(&shape)) return physbed::Shape::box(out(box->half));
    if (auto* capsule = dynamic_cast<const tumble::CapsuleShape*>(&shape)) return physbed::Shape::capsule(capsule->radius, capsule->halfHeight);
    if (auto* plane = dynamic_cast<const tumble::PlaneShape*>(&shape)) return physbed::Shape::plane(out(plane->up), plane->offset);
    const auto mesh = std::make_shared<physbed::Mesh>();
    if (auto* terrain = dynamic_cast<const tumble::TerrainShape*>(&shape)) {
        mesh->columns = mesh->rows = terrain->points();
        for (int i = 0; i < mesh->columns * mesh->rows; i++) mesh->heights.push_back(terrain->height(i));
        physbed::Shape field = physbed::Shape::heightfield(mesh);
        field.scale = {terrain->spacing(), 1, terrain->spacing()};
        return field;
    }
    for (const tumble::Probe& corner : shape.probes) mesh->vertices.push_back(out(corner.center));
    return physbed::Shape::hull(mesh);
}

void define(physbed::Body& to, const tumble::Body& body) {
    to.name = body.name;
    to.motion = physbed::Motion(body.motion);  // both list them in the same order
    to.mass = body.mass.mass;
    to.inertia = out(body.mass.inertia);
    for (const tumble::Collider& collider : body.colliders) {
        physbed::Shape& shape = to.shapes.emplace_back(geometryOf(*collider.shape));
        shape.pose = out(collider.pose);
        shape.group = collider.filter.group;
        shape.mask = collider.filter.mask;
        shape.sensor = collider.sensor;
        shape.friction = collider.material->friction;
    }
}

void define(physbed::Joint& to, const tumble::Joint& joint) {
    to.name = joint.name;
    to.type = dynamic_cast<const tumble::HingeJoint*>(&joint)    ? physbed::JointType::hinge
              : dynamic_cast<const tumble::SpringJoint*>(&joint) ? physbed::JointType::distance
                                                                 : physbed::JointType::ball;
    to.a = joint.a->id;
    to.b = joint.b->id;
    to.frameA = out(joint.frameA);
    to.frameB = out(joint.frameB);
}

class TumbleHost : public physbed::Host {
public:
    TumbleHost(tumble::World& restored, const physbed::Options& options) : Host(options), world(restored) {
        stream.setSettings([&](physbed::Settings& settings) {
            settings.engine = "tumble";
            settings.gravity = out(world.level.gravity);
        });
    }

private:
    void step(double) override { world.step(); }

    void describe(physbed::Frame& frame) override {
        for (const auto& body : world.bodies) {
            const physbed::BodyState state{out(body->pose.position), out(body->pose.rotation), out(body->velocity.linear),
                                           out(body->velocity.angular), body->rest.asleep};
            frame.body(body->id, state, [&](physbed::Body& to) { define(to, *body); });
        }
        for (const auto& joint : world.joints) frame.joint(joint->id, joint->impulse, [&](physbed::Joint& to) { define(to, *joint); });
        frame.listsContacts();
        for (const tumble::Contact& c : world.solver.contacts) frame.contact({c.a->id, c.b->id, out(c.position), out(c.normal), c.depth, c.impulse});
    }

    void pull(physbed::Id id, physbed::Vec3 point, physbed::Vec3 target, double dt) override {
        tumble::Body* body = world.find(id);
        if (!body || body->motion != tumble::Motion::dynamic) return;
        world.wake(*body);
        body->velocity = {(in(target) - body->pose.apply(in(point))) * float(0.2 / dt), body->velocity.angular * 0.9f};
    }

    tumble::World& world;
};

}  // namespace

int main(int argc, char** argv) {
    if (argc != 2) return std::fputs("usage: tumble_host WORLD.physobj\n", stderr), 2;
    const auto world = physbed::unserialize<tumble::World>(physbed::readFile(argv[1]));
    if (!world) return std::fprintf(stderr, "tumble_host: can't load %s: %s\n", argv[1], world.error.c_str()), 2;

    physbed::Options options;
    options.name = "tumble host";
    TumbleHost host(*world.value, options);
    if (!*host.stream.address()) return 2;
    std::printf("%s\n", host.stream.address());
    std::fflush(stdout);
    host.run(world.value->clock.dt);
}
