// Reads a whole Bullet world into a frame. This runs in the game's thread at each
// step, so it copies what moves, and for the rest only checks a digest.
#pragma once

#include "../stream.h"
#include "bodies.h"
#include "joints.h"
#include "options.h"
#include "raw_types.h"
#include "shapes.h"

#include <functional>
#include <unordered_set>

namespace physbed::bullet {

using SolverBodies = btAlignedObjectArray<btSolverBody>;

class WorldReader {
public:
    WorldReader(btDiscreteDynamicsWorld& of, Registry& ids, Stream& to, const BulletOptions& options)
        : world(of), registry(ids), stream(to), rawFields(options.rawFields) {}

    // With the solver's bodies, it shows where the step would end if the solver stopped now.
    void read(Frame& frame, const SolverBodies* solving = nullptr) {
        frames++;
        readSettings();
        if (rawFields) frame.raw(world);
        startFrame();
        readObjects(frame, solving);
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
        links.clear();
        velocitiesOf = nullptr;
    }

    Id idOf(const btCollisionObject* object) const {
        const auto index = std::size_t(object->getWorldArrayIndex());
        return index < ids.size() ? ids[index] : noBody;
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
        state.asleep = object.getActivationState() == ISLAND_SLEEPING && !object.isStaticObject();
        if (object.getIslandTag() >= 0) state.island = object.getIslandTag();
        state.bounds = {toVec3(proxy.m_aabbMin), toVec3(proxy.m_aabbMax)};
        if (rigid) {
            state.linearVelocity = toVec3(rigid->getLinearVelocity());
            state.angularVelocity = toVec3(rigid->getAngularVelocity());
            if (solving) state = predicted(state, *rigid, *solving);
        } else if (const auto* link = asLink(object)) {
            state = withVelocity(state, *link);
        }
        const std::uint64_t revision = Digest().add(digestOf(object), shape.digest, known.nameRevision, settingsDigest).sum;
        frame.body(id, state, [&](Body& body) { describe(body, object, shape); }, revision);
        if (rawFields) readRaw(frame, object);
        if (addProperties) addProperties(frame, object);
    }

    void describe(Body& body, const btCollisionObject& object, KnownShape& shape) {
        if (!shape.parts) shape.parts = converter.convert(*object.getCollisionShape());
        body.shapes = *shape.parts;
        describeBody(body, object, gravity, searchForId());
        const std::array<int, 2> filter{object.getBroadphaseHandle()->m_collisionFilterGroup, object.getBroadphaseHandle()->m_collisionFilterMask};
        registry.with(object, [&](Registry::Entry& entry) {
            label(body, entry, kindOf(body.shapes));
            if (entry.filter && entry.filter != filter) stream.event(entry.id, "filter changed", {}, {});
            entry.filter = filter;
        });
    }

    static std::string kindOf(const std::vector<Shape>& shapes) {
        const char* names[] = {"box", "sphere", "capsule", "cylinder", "cone", "plane", "hull", "mesh", "heightfield"};
        if (shapes.size() != 1) return shapes.empty() ? "body" : "compound";
        return shapes[0].type == ShapeType::unknown ? shapes[0].className : names[int(shapes[0].type)];
    }

    template <class Definition>
    static void label(Definition& definition, const Registry::Entry& entry, const std::string& kind) {
        definition.name = entry.name.empty() ? kind + " " + std::to_string(entry.id) : entry.name;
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

    // A multibody keeps the speeds of its joints, and not those of its links.
    BodyState withVelocity(BodyState state, const btMultiBodyLinkCollider& link) {
        if (link.m_link >= 0) links.push_back(&link);
        if (std::exchange(velocitiesOf, link.m_multiBody) != link.m_multiBody) {
            linkSpins.resize(link.m_multiBody->getNumLinks() + 1, {0, 0, 0});
            linkSpeeds.resize(linkSpins.size(), {0, 0, 0});
            link.m_multiBody->compTreeLinkVelocities(&linkSpins[0], &linkSpeeds[0]);
        }
        state.linearVelocity = toVec3(link.getWorldTransform().getBasis() * linkSpeeds[link.m_link + 1]);
        state.angularVelocity = toVec3(link.getWorldTransform().getBasis() * linkSpins[link.m_link + 1]);
        return state;
    }

    void readCloth(Frame& frame, const btSoftBody& cloth, Id id, const Tracked& known) {
        const auto describe = [&](Cloth& into) {
            describeCloth(into, cloth, searchForId());
            registry.with(cloth, [&](const Registry::Entry& entry) { label(into, entry, "cloth"); });
        };
        frame.cloth(id, stateOf(cloth), describe, Digest().add(digestOf(cloth), known.nameRevision).sum);
        if (rawFields) readRaw(frame, cloth);
    }

    void readJoints(Frame& frame) {
        for (int i = 0; i < world.getNumConstraints(); i++) {
            btTypedConstraint& constraint = *world.getConstraint(i);
            Joint joint = withClass(constraint, JointConverter{world.getSolverInfo().m_timeStep});
            const JointList& uncolliding = jointsOf(constraint.getRigidBodyA());
            joint.a = idOf(&constraint.getRigidBodyA());
            joint.b = idOf(&constraint.getRigidBodyB());
            joint.collideConnected = uncolliding.findLinearSearch(&constraint) == uncolliding.size();
            joint.disabled = !constraint.isEnabled();
            if (constraint.getBreakingImpulseThreshold() < SIMD_INFINITY) joint.breakImpulse = constraint.getBreakingImpulseThreshold();
            addJoint(frame, &constraint, joint, impulseOf(constraint));
            if (rawFields) withClass(constraint, [&](const auto& typed) { frame.raw(typed); });
        }
        for (const btMultiBodyLinkCollider* collider : links) {
            const btMultiBody& multibody = *collider->m_multiBody;
            const btMultibodyLink& link = multibody.getLink(collider->m_link);
            const btCollisionObject* parent = link.m_parent < 0 ? multibody.getBaseCollider() : multibody.getLink(link.m_parent).m_collider;
            if (!parent) continue;
            Joint joint = convertLink(link);
            joint.a = idOf(parent);
            joint.b = idOf(collider);
            joint.collideConnected = multibody.hasSelfCollision() && !(link.m_flags & BT_MULTIBODYLINKFLAGS_DISABLE_PARENT_COLLISION);
            addJoint(frame, &link, joint, std::nullopt);
        }
    }

    void addJoint(Frame& frame, const void* address, Joint& joint, std::optional<double> impulse) {
        registry.withJoint(address, [&](const Registry::Entry& entry) {
            const auto describe = [&](Joint& into) {
                into = joint;
                into.name = entry.name;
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

    std::vector<const btMultiBodyLinkCollider*> links;
    const btMultiBody* velocitiesOf = nullptr;
    btAlignedObjectArray<btVector3> linkSpins, linkSpeeds;
};

}  // namespace physbed::bullet
