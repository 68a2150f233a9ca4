// Bullet's collision objects and soft bodies as ours.
#pragma once

#include "registry.h"

namespace physbed::bullet {

inline const btSoftBody* asCloth(const btCollisionObject& object) {
    return object.getInternalType() == btCollisionObject::CO_SOFT_BODY ? static_cast<const btSoftBody*>(&object) : nullptr;
}

PHYSBED_INLINE BodyState stateOf(const btCollisionObject& object, Vec3 linearVelocity, Vec3 angularVelocity) {
    const btTransform& pose = object.getWorldTransform();
    const btBroadphaseProxy& proxy = *object.getBroadphaseHandle();
    const int island = object.getIslandTag();
    return {toVec3(pose.getOrigin()),
            toQuat(pose.getBasis()),
            linearVelocity,
            angularVelocity,
            object.getActivationState() == ISLAND_SLEEPING,
            island >= 0 ? std::optional<int>(island) : std::nullopt,
            Bounds{toVec3(proxy.m_aabbMin), toVec3(proxy.m_aabbMax)}};
}



// Until the step's end clears them, a body's forces hold its weight too, if it was awake when the step began.
PHYSBED_INLINE void readForce(Frame& frame, Id id, const btRigidBody& body) {
    const btVector3 none(0, 0, 0), weight = body.*std::get<2>(fields<BodyFields>) * body.getLinearFactor();
    const auto same = [](const btVector3& a, const btVector3& b) { return a.x() == b.x() && a.y() == b.y() && a.z() == b.z(); };
    const btVector3& total = body.getTotalForce();
    const bool pushed = !same(total, weight) && !same(total, none);
    if (pushed || !same(body.getTotalTorque(), none)) frame.force(id, toVec3(!pushed ? none : body.isActive() ? total - weight : total), toVec3(body.getTotalTorque()));
}

// Marks a transform that has a scale in it. Bullet itself takes the scale out of a dynamic body's.
inline void markScale(Frame& frame, const btCollisionObject& object) {
    const btMatrix3x3& basis = object.getWorldTransform().getBasis();
    const btVector3 squares = basis[0] * basis[0] + basis[1] * basis[1] + basis[2] * basis[2], excess = (squares - btVector3(1, 1, 1)).absolute();
    const btScalar volume = basis.determinant(), tolerance = 0.02f;
    if (volume >= 0 && excess[excess.maxAxis()] <= tolerance) return;
    frame.property("transformScale", Vec3{std::copysign(std::sqrt(squares.x()), volume), std::sqrt(squares.y()), std::sqrt(squares.z())});
}

using SolverBodies = btAlignedObjectArray<btSolverBody>;

// Where the step would leave a body if the solver stopped now.
inline BodyState predictedState(const btRigidBody& body, const SolverBodies& solving, btScalar dt) {
    BodyState state = stateOf(body, toVec3(body.getLinearVelocity()), toVec3(body.getAngularVelocity()));
    const int index = body.getCompanionId();
    if (index < 0 || index >= solving.size() || solving[index].m_originalBody != &body) return state;
    const btSolverBody& guess = solving[index];
    const btVector3 linear = guess.m_linearVelocity + guess.m_deltaLinearVelocity + guess.m_externalForceImpulse;
    const btVector3 angular = guess.m_angularVelocity + guess.m_deltaAngularVelocity + guess.m_externalTorqueImpulse;
    btTransform next;
    btTransformUtil::integrateTransform(body.getWorldTransform(), linear, angular, dt, next);
    state.position = toVec3(next.getOrigin());
    state.rotation = toQuat(next.getBasis());
    state.linearVelocity = toVec3(linear);
    state.angularVelocity = toVec3(angular);
    return state;
}

// Covers all that describeBody reads. Bullet's own revision number misses some setters, and the filter.
PHYSBED_INLINE Digest digestOf(const btCollisionObject& object) {
    const int state = object.getActivationState();
    const btBroadphaseProxy& proxy = *object.getBroadphaseHandle();
    const ObjectList& ignored = ignoredBy(object);
    Digest digest;
    // Neighbours go in together, which takes one load for two.
    digest.add(object.getCollisionFlags(), state < DISABLE_DEACTIVATION ? 0 : state, std::array{proxy.m_collisionFilterGroup, proxy.m_collisionFilterMask},
               std::array{object.getFriction(), object.getRestitution(), object.getRollingFriction(), object.getSpinningFriction()},
               object.getCcdMotionThreshold());
    for (int i = 0; i < ignored.size(); i++) digest.add(ignored[i]);
    if (const btRigidBody* body = btRigidBody::upcast(&object)) {
        digest.add(body->getInvMass(), body->getLinearFactor(), body->getGravity(), body->getInvInertiaDiagLocal(), body->getAngularFactor(),
                   std::array{body->getLinearDamping(), body->getAngularDamping()},
                   std::array{body->getLinearSleepingThreshold(), body->getAngularSleepingThreshold()});
    }
    return digest;
}

inline void describeRigidBody(Body& into, const btRigidBody& body, const btVector3& worldGravity) {
    const auto inverse = [](btScalar v) { return v == 0 ? 0 : 1 / v; };
    const btVector3& inverseInertia = body.getInvInertiaDiagLocal();
    const bool unpushable = body.getInvMass() == 0 && into.motion == Motion::dynamic;
    into.mass = unpushable ? HUGE_VAL : inverse(body.getInvMass());
    into.inertia = {inverse(inverseInertia.x()), inverse(inverseInertia.y()), inverse(inverseInertia.z())};
    into.centerOfMass = Vec3{};
    into.ccd = body.getCcdMotionThreshold() != 0;
    into.linearDamping = body.getLinearDamping();
    into.angularDamping = body.getAngularDamping();
    into.linearFactor = toVec3(body.getLinearFactor());
    into.angularFactor = toVec3(body.getAngularFactor());
    into.sleepLinearSpeed = body.getLinearSleepingThreshold();
    into.sleepAngularSpeed = body.getAngularSleepingThreshold();
    if (into.motion == Motion::dynamic && !(body.getGravity() - worldGravity).isZero()) into.gravity = toVec3(body.getGravity());
}

inline bool jointed(const btCollisionObject& object, const btCollisionObject* other) {
    const btRigidBody* body = btRigidBody::upcast(&object);
    for (int i = 0; body && i < jointsOf(*body).size(); i++) {
        const btTypedConstraint& joint = *jointsOf(*body)[i];
        if (&joint.getRigidBodyA() == other || &joint.getRigidBodyB() == other) return true;
    }
    return false;
}

// into has its shapes already. idOf must not follow its pointer: Bullet keeps those of objects that are gone.
template <class IdOf>
void describeBody(Body& into, const btCollisionObject& object, const btVector3& worldGravity, IdOf idOf) {
    // Kinematic wins, since a mass of zero sets the static bit too.
    into.motion = object.isKinematicObject() ? Motion::kinematic : object.isStaticObject() ? Motion::fixed : Motion::dynamic;
    into.disabled = object.getActivationState() == DISABLE_SIMULATION;
    into.compound = object.getCollisionShape()->getShapeType() == COMPOUND_SHAPE_PROXYTYPE;
    into.neverSleep = object.getActivationState() == DISABLE_DEACTIVATION;
    if (const btRigidBody* body = btRigidBody::upcast(&object)) {
        describeRigidBody(into, *body, worldGravity);
    } else if (into.motion == Motion::dynamic && !btMultiBodyLinkCollider::upcast(&object)) {
        into.motion = Motion::kinematic;  // nothing but the game moves a ghost
    }
    for (Shape& shape : into.shapes) {
        shape.sensor = !object.hasContactResponse();
        shape.group = std::uint32_t(object.getBroadphaseHandle()->m_collisionFilterGroup);
        shape.mask = std::uint32_t(object.getBroadphaseHandle()->m_collisionFilterMask);
        shape.friction = object.getFriction();
        shape.rollingFriction = object.getRollingFriction();
        shape.spinningFriction = object.getSpinningFriction();
        shape.restitution = object.getRestitution();
    }
    for (int i = 0; i < ignoredBy(object).size(); i++) {
        const btCollisionObject* other = ignoredBy(object)[i];
        if (const Id id = idOf(other); id != noBody && !jointed(object, other)) into.ignores.push_back(id);
    }
}

inline ClothState stateOf(const btSoftBody& cloth) {
    ClothState state;
    state.points.resize(std::size_t(cloth.m_nodes.size()));
    state.velocities.resize(state.points.size());
    for (int i = 0; i < cloth.m_nodes.size(); i++) {
        state.points[std::size_t(i)] = toVec3(cloth.m_nodes[i].m_x);
        state.velocities[std::size_t(i)] = toVec3(cloth.m_nodes[i].m_v);
    }
    state.asleep = cloth.getActivationState() == ISLAND_SLEEPING;
    return state;
}

inline std::uint64_t digestOf(const btSoftBody& cloth) {
    const btBroadphaseProxy& proxy = *cloth.getBroadphaseHandle();
    Digest digest;
    digest.add(cloth.m_nodes.size(), cloth.m_links.size(), cloth.m_faces.size(), cloth.m_cfg.kDP, cloth.m_cfg.kDF, cloth.m_cfg.piterations,
               cloth.getCollisionShape()->getMargin(), proxy.m_collisionFilterGroup, proxy.m_collisionFilterMask);
    if (cloth.m_materials.size() > 0) digest.add(cloth.m_materials[0]->m_kLST);
    for (int i = 0; i < cloth.m_nodes.size(); i++) digest.add(cloth.m_nodes[i].m_im);
    for (int i = 0; i < cloth.m_links.size(); i++) digest.add(cloth.m_links[i].m_rl);
    for (int i = 0; i < cloth.m_anchors.size(); i++) digest.add(cloth.m_anchors[i].m_node, cloth.m_anchors[i].m_body);
    return digest.sum;
}

inline const char* kindOf(const btSoftBody& cloth) {
    const bool volume = cloth.m_tetras.size() > 0 || cloth.m_cfg.kPR != 0 || cloth.m_cfg.kVC != 0;
    return volume ? "soft body" : cloth.m_faces.size() == 0 ? "rope" : "cloth";
}

inline std::string kindOf(const btCollisionObject& object, const std::vector<Shape>& shapes) {
    const char* names[] = {"box", "sphere", "capsule", "cylinder", "cone", "plane", "hull", "mesh", "heightfield"};
    if (object.getInternalType() == btCollisionObject::CO_GHOST_OBJECT) return "ghost";
    if (shapes.size() != 1) return shapes.empty() ? "body" : "compound";
    return shapes[0].type == ShapeType::unknown ? shapes[0].className : names[int(shapes[0].type)];
}

template <class IdOf>
void describeCloth(Cloth& into, const btSoftBody& cloth, IdOf idOf) {
    const auto indexOf = [&](const btSoftBody::Node* node) { return std::uint32_t(node - &cloth.m_nodes[0]); };
    for (int i = 0; i < cloth.m_faces.size(); i++) {
        for (const btSoftBody::Node* node : cloth.m_faces[i].m_n) into.triangles.push_back(indexOf(node));
    }
    for (int i = 0; i < cloth.m_links.size(); i++) {
        for (const btSoftBody::Node* node : cloth.m_links[i].m_n) into.links.push_back(indexOf(node));
        into.restLengths.push_back(cloth.m_links[i].m_rl);
    }
    for (int i = 0; i < cloth.m_nodes.size(); i++) into.masses.push_back(cloth.m_nodes[i].m_im == 0 ? 0 : 1 / cloth.m_nodes[i].m_im);
    for (int i = 0; i < cloth.m_anchors.size(); i++) {
        const btSoftBody::Anchor& anchor = cloth.m_anchors[i];
        into.anchors.push_back({indexOf(anchor.m_node), idOf(anchor.m_body), toVec3(anchor.m_local)});
    }
    if (cloth.m_materials.size() > 0) into.stiffness = cloth.m_materials[0]->m_kLST;
    into.damping = cloth.m_cfg.kDP;
    into.friction = cloth.m_cfg.kDF;
    into.margin = cloth.getCollisionShape()->getMargin();
    into.iterations = cloth.m_cfg.piterations;
    into.group = std::uint32_t(cloth.getBroadphaseHandle()->m_collisionFilterGroup);
    into.mask = std::uint32_t(cloth.getBroadphaseHandle()->m_collisionFilterMask);
}

}  // namespace physbed::bullet
