// Reads a whole Bullet world into a frame. This runs in the game's thread at each
// step, so it copies what moves, and for the rest only checks a digest.
#pragma once

#include "../stream.h"
#include "actions.h"
#include "bodies.h"
#include "contacts.h"
#include "multibodies.h"
#include "options.h"
#include "raw_types.h"
#include "shapes.h"
#include "verdicts.h"

#include <functional>
#include <unordered_set>

namespace physbed::bullet {

class WorldReader {
public:
    template <class World>
    WorldReader(World& of, Registry& names, Stream& to, const BulletOptions& options)
        : world(of), registry(names), stream(to), rawFields(options.rawFields), multibodies(withMultibodies(&of), names) {}

    // With the solver's bodies, it shows where the step would end if the solver stopped now.
    void read(Frame& frame, const SolverBodies* solving = nullptr) {
        frames++;
        readSettings();
        
        if (rawFields) frame.raw(world);
        frame.listsForces();
        startFrame();
        readObjects(frame, solving);
        readBareLinks(frame);
        readJoints(frame);
        const auto quickId = [this](const btCollisionObject* object) { return idOf(object); };
        touching.readContacts(frame, *world.getDispatcher(), quickId);
        if (rawFields) touching.readPairs(frame, *world.getPairCache(), quickId);
        const btScalar dt = world.getSolverInfo().m_timeStep;
        for (const Walker& walker : walkers) {
            if (idOf(&walker.ghost()) != noBody) frame.character(characterOf(walker, *world.getDispatcher(), dt, quickId));
        }
        for (const btRaycastVehicle* vehicle : vehicles) {
            if (idOf(vehicle->getRigidBody()) != noBody) frame.vehicle(vehicleOf(*vehicle, world, dt, quickId));
        }
        if (extraFilter || world.getPairCache()->getOverlapFilterCallback()) verdicts.read(frame, world, extraFilter, quickId);
        forgetUnusedShapes();
    }

    void addAction(btActionInterface*) {}
    void addAction(btKinematicCharacterController* controller) {
        removeAction(controller);
        if (controller) walkers.push_back({controller});
    }
    void addAction(btRaycastVehicle* vehicle) {
        removeAction(vehicle);
        if (vehicle) vehicles.push_back(vehicle);
    }

    void removeAction(const btActionInterface* action) {
        walkers.erase(std::remove_if(walkers.begin(), walkers.end(), [&](const Walker& walker) { return walker.controller == action; }), walkers.end());
        vehicles.erase(std::remove(vehicles.begin(), vehicles.end(), action), vehicles.end());
    }

    

    // Makes the next frame look up an object's name again.
    void renamed(const btCollisionObject& object) {
        const auto index = std::size_t(object.getWorldArrayIndex());
        if (index < tracked.size()) tracked[index].object = nullptr;
    }

    // The same for the joints. Call it also when one is removed, since another may take its address.
    void renamedJoint() { jointsRenamed = true; }

    void rereadShapes() {
        converter.forgetMeshes();
        shapeEpoch++;
    }

    std::function<void(Frame&, const btCollisionObject&)> addProperties;
    std::vector<Walker> walkers;
    Verdicts verdicts;

private:
    struct KnownShape {
        std::uint64_t digest = 0, frame = 0;
        std::optional<std::vector<Shape>> parts;
    };

    // What is known of the object at one place in the world's list.
    struct Tracked {
        const btCollisionObject* object = nullptr;
        Id id = noBody;
        const btBroadphaseProxy* proxy = nullptr;
        std::int64_t serial = 0;
        std::uint64_t nameRevision = 0;
        const btCollisionShape* shape = nullptr;  // with the next, as of the last frame
        KnownShape* knownShape = nullptr;
    };

    struct TrackedJoint {
        const btTypedConstraint* constraint = nullptr;
        std::uint64_t digest = 0;
        Id id = noBody;
        std::uint64_t revision = 0;
    };

    static btMultiBodyDynamicsWorld* withMultibodies(btMultiBodyDynamicsWorld* of) { return of; }
    static btMultiBodyDynamicsWorld* withMultibodies(btDiscreteDynamicsWorld*) { return nullptr; }

    void readSettings() {
        gravity = world.getGravity();
        const btContactSolverInfo& solver = world.getSolverInfo();
        const bool custom = world.getPairCache()->getOverlapFilterCallback() != nullptr;
        extraFilter = hasExtraFilter(*world.getDispatcher());
        const std::uint64_t digest = Digest().add(toVec3(gravity), solver.m_numIterations, solver.m_restitutionVelocityThreshold, custom, extraFilter).sum;
        if (std::exchange(settingsDigest, digest) == digest) return;
        stream.setSettings([&](Settings& settings) {
            const btVector3 pull = gravity.absolute();
            settings.up = pull.z() > pull.y() && pull.z() >= pull.x() ? 'z' : pull.x() > pull.y() && pull.x() > pull.z() ? 'x' : 'y';
            settings.gravity = toVec3(gravity);
            settings.filterRule = custom ? "custom" : "both";
            settings.extraFilter = extraFilter;
            settings.bounceThreshold = solver.m_restitutionVelocityThreshold;
            settings.solverIterations = solver.m_numIterations;
        });
    }

    void startFrame() {
        tracked.resize(std::size_t(world.getNumCollisionObjects()));
        if (!inWorld.empty()) inWorld.clear();
        multibodies.startFrame();
    }

    Id idOf(const btCollisionObject* object) const {
        const auto index = std::size_t(object->getWorldArrayIndex());
        return index < tracked.size() && tracked[index].object == object ? tracked[index].id : noBody;
    }

    // For a pointer that may dangle, and an object that may come later in the list.
    auto searchForId() {
        return [this](const btCollisionObject* object) {
            const btCollisionObjectArray& objects = world.getCollisionObjectArray();
            for (int i = int(inWorld.size()); i < objects.size(); i++) inWorld.insert(objects[i]);
            return inWorld.count(object) > 0 ? registry.idOf(object) : noBody;
        };
    }

    void readObjects(Frame& frame, const SolverBodies* solving) {
        const std::size_t count = tracked.size();
        const btCollisionObject* const* objects = count > 0 ? &world.getCollisionObjectArray()[0] : nullptr;
        
        for (std::size_t i = 0; i < count; i++) {
            
            if (i + 2 * lookAhead < count) {
                prefetch(objects[i + 2 * lookAhead], sizeof(btRigidBody));
                prefetch(objects[i + lookAhead]->getBroadphaseHandle(), sizeof(btBroadphaseProxy) + detail::cacheLine - 1);
                prefetch(tracked[i + lookAhead].shape, sizeof(btCapsuleShape) + detail::cacheLine - 1);
                prefetch(tracked[i + lookAhead].knownShape);
            }
            const btCollisionObject& object = *objects[i];
            Tracked& known = tracked[i];
            if (known.object != &object || known.proxy != object.getBroadphaseHandle() || known.serial != serialOf(object)) track(object, known);
            if (const btSoftBody* cloth = asCloth(object)) readCloth(frame, *cloth, known);
            else readBody(frame, object, known, solving);
        }
    }

    PHYSBED_SELDOM void track(const btCollisionObject& object, Tracked& known) {
        registry.with(object, [&](const Registry::Entry& entry) { known = {&object, entry.id, object.getBroadphaseHandle(), entry.serial, entry.revision}; });
        touching.forgetIds();
    }

    PHYSBED_INLINE void readBody(Frame& frame, const btCollisionObject& object, Tracked& known, const SolverBodies* solving) {
        const bool seen = known.shape == object.getCollisionShape() && known.knownShape->frame == frames;
        KnownShape& shape = seen ? *known.knownShape : lookAtShape(frame, object, known);
        const auto define = [&](Body& body) { describe(body, object, shape); };
        const std::uint64_t revision = digestOf(object).add(shape.digest, known.nameRevision, settingsDigest).sum;
        if (const btRigidBody* rigid = btRigidBody::upcast(&object); rigid && solving) {
            frame.body(known.id, predictedState(*rigid, *solving, world.getSolverInfo().m_timeStep), define, revision);
        } else if (rigid) {
            frame.body(known.id, stateOf(object, toVec3(rigid->getLinearVelocity()), toVec3(rigid->getAngularVelocity())), define, revision);
            if (rigid->isStaticOrKinematicObject()) markScale(frame, object);
            else readForce(frame, known.id, *rigid);
        } else {
            const Link link = Link::of(object);
            const BodyState moving = link.multibody ? multibodies.stateOf(link) : BodyState{};
            const Walker* walker = walkerOf(object);
            frame.body(known.id, stateOf(object, walker ? toVec3(walker->velocity) : moving.linearVelocity, moving.angularVelocity), define,
                       revision + (link.multibody ? Multibodies::digestOf(link) : 0) + (walker ? Digest().add(toVec3(walker->controller->getGravity())).sum : 0));
            const bool solid = !(object.getCollisionFlags() & (btCollisionObject::CF_NO_CONTACT_RESPONSE | btCollisionObject::CF_CHARACTER_OBJECT));
            if (btGhostObject::upcast(&object) && solid && !walker) frame.property("ghost", true);
        }
        if (rawFields) readRaw(frame, object);
        if (addProperties) addProperties(frame, object);
    }

    const Walker* walkerOf(const btCollisionObject& object) const {
        const auto found = std::find_if(walkers.begin(), walkers.end(), [&](const Walker& walker) { return &walker.ghost() == &object; });
        return found == walkers.end() ? nullptr : &*found;
    }

    void describe(Body& body, const btCollisionObject& object, KnownShape& shape) {
        if (!shape.parts) shape.parts = converter.convert(*object.getCollisionShape());
        body.shapes = *shape.parts;
        describeBody(body, object, gravity, searchForId());
        if (const Walker* walker = walkerOf(object)) {
            body.motion = Motion::kinematic;
            body.gravity = toVec3(walker->controller->getGravity());
        }
        if (const Link link = Link::of(object); link.multibody) multibodies.describe(body, link);
        const std::array<int, 2> filter{object.getBroadphaseHandle()->m_collisionFilterGroup, object.getBroadphaseHandle()->m_collisionFilterMask};
        registry.with(object, [&](Registry::Entry& entry) {
            label(body, entry, kindOf(object, body.shapes));
            if (entry.filter && entry.filter != filter) stream.event(entry.id, "filter changed", {}, {});
            entry.filter = filter;
        });
    }

    template <class Definition>
    static void label(Definition& definition, const Registry::Entry& entry, const std::string& kind) {
        if (!entry.name.empty()) definition.name = entry.name;
        if (definition.name.empty()) definition.name = kind + " " + std::to_string(entry.id);
        definition.asset = entry.asset;
        definition.owner = entry.owner;
    }

    // A shape is looked at once a frame, however many bodies have it.
    KnownShape& lookAtShape(Frame& frame, const btCollisionObject& object, Tracked& known) {
        if (known.shape != object.getCollisionShape()) {
            known.shape = object.getCollisionShape();
            known.knownShape = &shapes[known.shape];
        }
        KnownShape& shape = *known.knownShape;
        if (shape.frame == frames) return shape;
        shape.frame = frames;
        shapesSeen++;
        const std::uint64_t digest = digestOf(*known.shape) + shapeEpoch;
        if (std::exchange(shape.digest, digest) != digest) retired.push_back(std::exchange(shape.parts, std::nullopt));
        if (rawFields) readRaw(frame, *known.shape);
        return shape;
    }

    void forgetUnusedShapes() {
        if (std::exchange(shapesSeen, 0) == shapes.size() && retired.empty()) return;
        for (auto entry = shapes.begin(); entry != shapes.end();) entry = entry->second.frame == frames ? std::next(entry) : shapes.erase(entry);
        retired.clear();
        converter.sweep();
    }

    void readBareLinks(Frame& frame) {
        multibodies.eachLink([&](const Link& link) {
            if (!Multibodies::isBare(link)) return;
            const Id id = multibodies.idOf(link);
            const auto describe = [&](Body& body) {
                body.name = "link " + std::to_string(id);
                multibodies.describe(body, link);
            };
            frame.body(id, multibodies.stateOf(link), describe, Multibodies::digestOf(link));
        });
    }

    void readCloth(Frame& frame, const btSoftBody& cloth, const Tracked& known) {
        const auto describe = [&](Cloth& into) {
            describeCloth(into, cloth, searchForId());
            registry.with(cloth, [&](const Registry::Entry& entry) { label(into, entry, kindOf(cloth)); });
        };
        frame.cloth(known.id, stateOf(cloth), describe, Digest().add(digestOf(cloth), known.nameRevision).sum);
        if (rawFields) readRaw(frame, cloth);
    }

    void readJoints(Frame& frame) {
        const auto count = std::size_t(world.getNumConstraints());
        const auto jointAt = [this](std::size_t i) -> btTypedConstraint& { return *world.btDiscreteDynamicsWorld::getConstraint(int(i)); };
        trackedJoints.resize(count);
        if (std::exchange(jointsRenamed, false)) trackedJoints.assign(count, {});
        for (std::size_t i = 0; i < count; i++) {
            
            if (i + lookAhead < count) prefetch(&jointAt(i + lookAhead), sizeof(btHingeConstraint));
            btTypedConstraint& constraint = jointAt(i);
            TrackedJoint& known = trackedJoints[i];
            const auto describe = [&](Joint& into) {
                into = convert(constraint);
                registry.withJoint(&constraint, [&](const Registry::Entry& entry) { into.name = entry.name; });
            };
            if (const std::uint64_t digest = digestOfStored(constraint); known.constraint != &constraint || known.digest != digest) {
                const Joint joint = convert(constraint);
                registry.withJoint(&constraint, joint.a, joint.b, [&](const Registry::Entry& entry) {
                    known = {&constraint, digest, entry.id, Digest().add(digestOf(joint), entry.revision).sum};
                });
            }
            frame.joint(known.id, impulseOf(constraint), describe, known.revision);
            if (rawFields) withClass(constraint, [&](const auto& typed) { frame.raw(typed); });
        }
        multibodies.eachJoint([&](const void* address, const Joint& joint) { addLinkJoint(frame, address, joint); });
    }

    

    static bool collideConnected(btTypedConstraint& constraint) {
        const JointList& uncolliding = jointsOf(constraint.getRigidBodyA());
        return uncolliding.findLinearSearch(&constraint) == uncolliding.size();
    }

    // Covers all that convert reads.
    std::uint64_t digestOfStored(btTypedConstraint& constraint) const {
        Digest digest = withClass(constraint, JointDigester{world.getSolverInfo().m_timeStep});
        for (const btRigidBody* body : {&constraint.getRigidBodyA(), &constraint.getRigidBodyB()}) {
            const Id id = idOf(body);
            if (digest.add(id); id == noBody) digest.add(body->getWorldTransform());
        }
        return digest.add(constraint.getConstraintType(), collideConnected(constraint), constraint.isEnabled(), constraint.getBreakingImpulseThreshold()).sum;
    }

    Joint convert(btTypedConstraint& constraint) const {
        Joint joint = withClass(constraint, JointConverter{world.getSolverInfo().m_timeStep});
        attach(joint.a, joint.frameA, constraint.getRigidBodyA());
        attach(joint.b, joint.frameB, constraint.getRigidBodyB());
        joint.collideConnected = collideConnected(constraint);
        joint.disabled = !constraint.isEnabled();
        if (constraint.getBreakingImpulseThreshold() < SIMD_INFINITY) joint.breakImpulse = constraint.getBreakingImpulseThreshold();
        return joint;
    }

    // A body that is not in the world, such as Bullet's own fixed one, stands for the world.
    void attach(Id& id, std::optional<Pose>& anchor, const btRigidBody& body) const {
        id = idOf(&body);
        if (id == noBody && anchor && !(body.getWorldTransform() == btTransform::getIdentity())) anchor = within(body.getWorldTransform(), *anchor);
    }

    void addLinkJoint(Frame& frame, const void* address, const Joint& joint) {
        registry.withJoint(address, joint.a, joint.b, [&](const Registry::Entry& entry) {
            const auto describe = [&](Joint& into) {
                into = joint;
                if (!entry.name.empty()) into.name = entry.name;
            };
            frame.joint(entry.id, std::nullopt, describe, Digest().add(digestOf(joint), entry.revision).sum);
        });
    }

    static void readRaw(Frame& frame, const btCollisionObject& object) {
        if (const btRigidBody* body = btRigidBody::upcast(&object)) {
            frame.raw(*body);
            if (jointsOf(*body).size() > 0) frame.rawTarget(&jointsOf(*body)[0], std::size_t(jointsOf(*body).size()));
        } else {
            frame.raw(object);
        }
        frame.rawTarget(object.getBroadphaseHandle());
        if (ignoredBy(object).size() > 0) frame.rawTarget(&ignoredBy(object)[0], std::size_t(ignoredBy(object).size()));
    }

    static void readRaw(Frame& frame, const btCollisionShape& shape) {
        switch (shape.getShapeType()) {
            case CAPSULE_SHAPE_PROXYTYPE: return frame.rawTarget(&as<btCapsuleShape>(shape));
            case CYLINDER_SHAPE_PROXYTYPE: return frame.rawTarget(&as<btCylinderShape>(shape));
            case CONE_SHAPE_PROXYTYPE: return frame.rawTarget(&as<btConeShape>(shape));
            case COMPOUND_SHAPE_PROXYTYPE: return frame.rawTarget(&as<btCompoundShape>(shape));
            case BOX_SHAPE_PROXYTYPE:
            case SPHERE_SHAPE_PROXYTYPE:
            case CONVEX_HULL_SHAPE_PROXYTYPE: return frame.rawTarget(&as<btConvexInternalShape>(shape));
            case TRIANGLE_MESH_SHAPE_PROXYTYPE:
            case TERRAIN_SHAPE_PROXYTYPE:
            case STATIC_PLANE_PROXYTYPE: return frame.rawTarget(&as<btConcaveShape>(shape));
            default: return frame.rawTarget(&shape);
        }
    }

    btDiscreteDynamicsWorld& world;
    Registry& registry;
    Stream& stream;
    const bool rawFields;
    Multibodies multibodies;
    ContactReader touching;

    std::uint64_t frames = 0, settingsDigest = 0;
    btVector3 gravity{0, 0, 0};
    bool extraFilter = false;
    std::vector<btRaycastVehicle*> vehicles;
    std::vector<Tracked> tracked;  // in the order of the world's list
    std::vector<TrackedJoint> trackedJoints;
    bool jointsRenamed = false;
    std::unordered_set<const btCollisionObject*> inWorld;  // filled only when needed

    ShapeConverter converter;
    std::unordered_map<const btCollisionShape*, KnownShape> shapes;
    std::vector<std::optional<std::vector<Shape>>> retired;  // kept through the frame, for the meshes that are still good
    std::size_t shapesSeen = 0;
    std::uint64_t shapeEpoch = 0;
};

}  // namespace physbed::bullet
