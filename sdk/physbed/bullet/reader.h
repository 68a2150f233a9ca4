// Reads a whole Bullet world into a frame. This runs in the game's thread at each
// step, so it copies what moves, and for the rest only checks a digest.
#pragma once

#include "../stream.h"
#include "bodies.h"
#include "multibodies.h"
#include "options.h"
#include "raw_types.h"
#include "shapes.h"

#include <functional>
#include <unordered_set>

namespace physbed::bullet {

using SolverBodies = btAlignedObjectArray<btSolverBody>;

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
        startFrame();
        readObjects(frame, solving);
        readBareLinks(frame);
        readJoints(frame);
        readContacts(frame);
        if (rawFields) readPairs(frame);
        forgetUnusedShapes();
    }

    // Makes the next frame look up an object's name again.
    void renamed(const btCollisionObject& object) {
        const auto index = std::size_t(object.getWorldArrayIndex());
        if (index < tracked.size()) tracked[index].object = nullptr;
    }

    void rereadShapes() {
        converter.forgetMeshes();
        shapeEpoch++;
    }

    std::function<void(Frame&, const btCollisionObject&)> addProperties;

private:
    struct KnownShape {
        std::uint64_t digest = 0, frame = 0;
        std::optional<std::vector<Shape>> parts;
    };

    // What is known of the object at one place in the world's list.
    struct Tracked {
        const btCollisionObject* object = nullptr;
        std::int64_t serial = 0;
        std::uint64_t nameRevision = 0;
        const btCollisionShape* shape = nullptr;
        KnownShape* knownShape = nullptr;
    };

    static btMultiBodyDynamicsWorld* withMultibodies(btMultiBodyDynamicsWorld* of) { return of; }
    static btMultiBodyDynamicsWorld* withMultibodies(btDiscreteDynamicsWorld*) { return nullptr; }

    static void prefetch([[maybe_unused]] const void* start, [[maybe_unused]] std::size_t size) {
#ifdef __GNUC__
        for (std::size_t at = 0; at < size; at += 64) __builtin_prefetch(static_cast<const char*>(start) + at);
#endif
    }

    void readSettings() {
        gravity = world.getGravity();
        const btContactSolverInfo& solver = world.getSolverInfo();
        const bool custom = world.getPairCache()->getOverlapFilterCallback() != nullptr;
        const std::uint64_t digest = Digest().add(toVec3(gravity), solver.m_numIterations, solver.m_restitutionVelocityThreshold, custom).sum;
        if (std::exchange(settingsDigest, digest) == digest) return;
        stream.setSettings([&](Settings& settings) {
            const btVector3 pull = gravity.absolute();
            settings.up = pull.z() > pull.y() && pull.z() >= pull.x() ? 'z' : pull.x() > pull.y() && pull.x() > pull.z() ? 'x' : 'y';
            settings.gravity = toVec3(gravity);
            settings.filterRule = custom ? "custom" : "both";
            settings.bounceThreshold = solver.m_restitutionVelocityThreshold;
            settings.solverIterations = solver.m_numIterations;
        });
    }

    void startFrame() {
        tracked.resize(std::size_t(world.getNumCollisionObjects()));
        ids.resize(tracked.size());
        if (!inWorld.empty()) inWorld.clear();
        multibodies.startFrame();
    }

    Id idOf(const btCollisionObject* object) const {
        const auto index = std::size_t(object->getWorldArrayIndex());
        return index < ids.size() && tracked[index].object == object ? ids[index] : noBody;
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
        constexpr int ahead = 4;
        const btCollisionObjectArray& objects = world.getCollisionObjectArray();
        for (int i = 0; i < objects.size(); i++) {
            if (i + 2 * ahead < objects.size()) {
                prefetch(objects[i + 2 * ahead], sizeof(btRigidBody));
                prefetch(objects[i + ahead]->getBroadphaseHandle(), 2 * sizeof(btBroadphaseProxy));
            }
            const btCollisionObject& object = *objects[i];
            Tracked& known = tracked[std::size_t(i)];
            Id& id = ids[std::size_t(i)];
            if (known.object != &object || known.serial != serialOf(object)) {
                registry.with(object, [&](const Registry::Entry& entry) {
                    known = {&object, entry.serial, entry.revision};
                    id = entry.id;
                });
            }
            if (const btSoftBody* cloth = asCloth(object)) readCloth(frame, *cloth, id, known);
            else readBody(frame, object, id, known, solving);
        }
    }

    void readBody(Frame& frame, const btCollisionObject& object, Id id, Tracked& known, const SolverBodies* solving) {
        const btRigidBody* rigid = btRigidBody::upcast(&object);
        const btBroadphaseProxy& proxy = *object.getBroadphaseHandle();
        KnownShape& shape = shapeOf(frame, object, known);
        BodyState state;
        state.position = toVec3(object.getWorldTransform().getOrigin());
        state.rotation = toQuat(object.getWorldTransform().getBasis());
        state.asleep = object.getActivationState() == ISLAND_SLEEPING;
        if (object.getIslandTag() >= 0) state.island = object.getIslandTag();
        state.bounds = {toVec3(proxy.m_aabbMin), toVec3(proxy.m_aabbMax)};
        Digest revision;
        revision.add(digestOf(object), shape.digest, known.nameRevision, settingsDigest);
        if (rigid) {
            state.linearVelocity = toVec3(rigid->getLinearVelocity());
            state.angularVelocity = toVec3(rigid->getAngularVelocity());
            if (solving) state = predicted(state, *rigid, *solving);
        } else if (const Link link = Link::of(object); link.multibody) {
            const BodyState moving = multibodies.stateOf(link);
            state.linearVelocity = moving.linearVelocity;
            state.angularVelocity = moving.angularVelocity;
            revision.add(Multibodies::digestOf(link));
        }
        frame.body(id, state, [&](Body& body) { describe(body, object, shape); }, revision.sum);
        if (rawFields) readRaw(frame, object);
        if (addProperties) addProperties(frame, object);
    }

    void describe(Body& body, const btCollisionObject& object, KnownShape& shape) {
        if (!shape.parts) shape.parts = converter.convert(*object.getCollisionShape());
        body.shapes = *shape.parts;
        describeBody(body, object, gravity, searchForId());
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
    KnownShape& shapeOf(Frame& frame, const btCollisionObject& object, Tracked& known) {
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

    BodyState predicted(BodyState state, const btRigidBody& body, const SolverBodies& solving) const {
        const int index = body.getCompanionId();
        if (index < 0 || index >= solving.size() || solving[index].m_originalBody != &body) return state;
        const btSolverBody& guess = solving[index];
        const btVector3 linear = guess.m_linearVelocity + guess.m_deltaLinearVelocity + guess.m_externalForceImpulse;
        const btVector3 angular = guess.m_angularVelocity + guess.m_deltaAngularVelocity + guess.m_externalTorqueImpulse;
        btTransform next;
        btTransformUtil::integrateTransform(body.getWorldTransform(), linear, angular, world.getSolverInfo().m_timeStep, next);
        state.position = toVec3(next.getOrigin());
        state.rotation = toQuat(next.getBasis());
        state.linearVelocity = toVec3(linear);
        state.angularVelocity = toVec3(angular);
        return state;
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

    void readCloth(Frame& frame, const btSoftBody& cloth, Id id, const Tracked& known) {
        const auto describe = [&](Cloth& into) {
            describeCloth(into, cloth, searchForId());
            registry.with(cloth, [&](const Registry::Entry& entry) { label(into, entry, kindOf(cloth)); });
        };
        frame.cloth(id, stateOf(cloth), describe, Digest().add(digestOf(cloth), known.nameRevision).sum);
        if (rawFields) readRaw(frame, cloth);
    }

    void readJoints(Frame& frame) {
        for (int i = 0; i < world.getNumConstraints(); i++) {
            btTypedConstraint& constraint = *world.getConstraint(i);
            Joint joint = withClass(constraint, JointConverter{world.getSolverInfo().m_timeStep});
            const JointList& uncolliding = jointsOf(constraint.getRigidBodyA());
            attach(joint.a, joint.frameA, constraint.getRigidBodyA());
            attach(joint.b, joint.frameB, constraint.getRigidBodyB());
            joint.collideConnected = uncolliding.findLinearSearch(&constraint) == uncolliding.size();
            joint.disabled = !constraint.isEnabled();
            if (constraint.getBreakingImpulseThreshold() < SIMD_INFINITY) joint.breakImpulse = constraint.getBreakingImpulseThreshold();
            addJoint(frame, &constraint, joint, impulseOf(constraint));
            if (rawFields) withClass(constraint, [&](const auto& typed) { frame.raw(typed); });
        }
        multibodies.eachJoint([&](const void* address, const Joint& joint) { addJoint(frame, address, joint, std::nullopt); });
    }

    // A body that is not in the world, such as Bullet's own fixed one, stands for the world.
    void attach(Id& id, std::optional<Pose>& anchor, const btRigidBody& body) const {
        id = idOf(&body);
        if (id == noBody && anchor && !(body.getWorldTransform() == btTransform::getIdentity())) anchor = within(body.getWorldTransform(), *anchor);
    }

    void addJoint(Frame& frame, const void* address, const Joint& joint, std::optional<double> impulse) {
        registry.withJoint(address, [&](const Registry::Entry& entry) {
            const auto describe = [&](Joint& into) {
                into = joint;
                if (!entry.name.empty()) into.name = entry.name;
            };
            frame.joint(entry.id, impulse, describe, Digest().add(digestOf(joint), entry.revision).sum);
        });
    }

    void readContacts(Frame& frame) const {
        constexpr int ahead = 4;
        frame.listsContacts();
        const int count = world.getDispatcher()->getNumManifolds();
        btPersistentManifold** manifolds = count > 0 ? world.getDispatcher()->getInternalManifoldPointer() : nullptr;
        for (int i = 0; i < count; i++) {
            if (i + ahead < count) prefetch(manifolds[i + ahead], sizeof(btPersistentManifold));
            const btPersistentManifold& manifold = *manifolds[i];
            if (manifold.getNumContacts() == 0) continue;
            const Id a = idOf(manifold.getBody0()), b = idOf(manifold.getBody1());
            if (a == noBody || b == noBody) continue;  // of another world that shares the dispatcher
            for (int j = 0; j < manifold.getNumContacts(); j++) {
                const btManifoldPoint& point = manifold.getContactPoint(j);
                frame.contact({a, b, toVec3(point.m_positionWorldOnB), toVec3(point.m_normalWorldOnB), -point.m_distance1, point.m_appliedImpulse});
            }
        }
    }

    void readPairs(Frame& frame) const {
        frame.listsPairs();
        const auto idOfProxy = [&](const btBroadphaseProxy* proxy) { return idOf(static_cast<const btCollisionObject*>(proxy->m_clientObject)); };
        if (world.getPairCache()->getNumOverlappingPairs() == 0) return;
        const btBroadphasePairArray& pairs = world.getPairCache()->getOverlappingPairArray();
        for (int i = 0; i < pairs.size(); i++) frame.pair(idOfProxy(pairs[i].m_pProxy0), idOfProxy(pairs[i].m_pProxy1));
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

    std::uint64_t frames = 0, settingsDigest = 0;
    btVector3 gravity{0, 0, 0};
    std::vector<Tracked> tracked;  // both in the order of the world's list
    std::vector<Id> ids;
    std::unordered_set<const btCollisionObject*> inWorld;  // filled only when needed

    ShapeConverter converter;
    std::unordered_map<const btCollisionShape*, KnownShape> shapes;
    std::vector<std::optional<std::vector<Shape>>> retired;  // kept through the frame, for the meshes that are still good
    std::size_t shapesSeen = 0;
    std::uint64_t shapeEpoch = 0;
};

}  // namespace physbed::bullet
