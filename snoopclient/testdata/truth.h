// Prints a world as one line of JSON, using only what Bullet's own interface says.
#pragma once

#include <BulletDynamics/Featherstone/btMultiBody.h>
#include <BulletDynamics/Featherstone/btMultiBodyLinkCollider.h>
#include <BulletCollision/Gimpact/btGImpactShape.h>
#include <btBulletDynamicsCommon.h>
#ifndef NO_SOFT_BODIES
#include <BulletSoftBody/btSoftBody.h>
#endif

#include <cstdio>
#include <vector>

namespace truth {

inline void vector(const btVector3& v) { std::printf("[%.17g,%.17g,%.17g]", double(v.x()), double(v.y()), double(v.z())); }
inline void field(const char* name, double v) { std::printf("\"%s\":%.17g,", name, v); }
inline void flag(const char* name, bool v) { std::printf("\"%s\":%s,", name, v ? "true" : "false"); }
inline void field(const char* name, const btVector3& v) {
  std::printf("\"%s\":", name);
  vector(v);
  std::printf(",");
}

template <class Print>
void list(const char* name, int count, Print print) {
  std::printf("\"%s\":[", name);
  for (int i = 0; i < count; i++) {
    if (i) std::printf(",");
    print(i);
  }
  std::printf("],");
}

template <class Print>
void objects(const char* name, int count, Print print) {
  list(name, count, [&](int i) {
    std::printf("{");
    print(i);
    std::printf("\"end\":0}");
  });
}

inline void address(const char* name, const void* p) { std::printf("\"%s\":%zu,", name, size_t(p)); }

struct Part {
  const btCollisionShape* shape;
  btTransform pose;
};

inline void flatten(const btCollisionShape* shape, const btTransform& pose, std::vector<Part>& parts) {
  if (auto* compound = dynamic_cast<const btCompoundShape*>(shape)) {
    for (int i = 0; i < compound->getNumChildShapes(); i++) flatten(compound->getChildShape(i), pose * compound->getChildTransform(i), parts);
  } else if (auto* impact = dynamic_cast<const btGImpactCompoundShape*>(shape)) {
    for (int i = 0; i < impact->getNumChildShapes(); i++) flatten(impact->getChildShape(i), pose * impact->getChildTransform(i), parts);
  } else if (shape->getShapeType() != EMPTY_SHAPE_PROXYTYPE) {
    parts.push_back({shape, pose});
  }
}

struct Triangles : btTriangleCallback {
  std::vector<btVector3> corners;
  void processTriangle(btVector3* t, int, int) override { corners.insert(corners.end(), t, t + 3); }
};

// A convex part is told by how far it reaches in some directions, and a concave one by its triangles.
inline void part(const Part& p) {
  std::printf("\"kind\":\"%s\",", p.shape->getName());
  if (auto* convex = dynamic_cast<const btConvexShape*>(p.shape)) {
    objects("reach", 27, [&](int i) {
      btVector3 direction = btVector3(i % 3 - 1.1, i / 3 % 3 - 0.9, i / 9 - 1.2).normalized();
      btVector3 local = direction * p.pose.getBasis();
      btVector3 point = p.pose(convex->localGetSupportingVertex(local));
      // Bullet's solver and its support function disagree on these; the solver's is this.
      int type = convex->getShapeType();
      if (type == CAPSULE_SHAPE_PROXYTYPE || type == CYLINDER_SHAPE_PROXYTYPE) point = p.pose(convex->localGetSupportVertexNonVirtual(local));
      field("direction", direction);
      field("distance", point.dot(direction));
    });
  } else if (auto* plane = dynamic_cast<const btStaticPlaneShape*>(p.shape)) {
    field("normal", plane->getPlaneNormal());
    field("offset", plane->getPlaneConstant());
  } else if (auto* concave = dynamic_cast<const btConcaveShape*>(p.shape)) {
    Triangles found;
    concave->processAllTriangles(&found, btVector3(-500, -500, -500), btVector3(500, 500, 500));
    list("corners", int(found.corners.size()), [&](int i) { vector(p.pose(found.corners[i])); });
  }
}

inline void link(const btMultiBodyLinkCollider& collider) {
  const btMultiBody& body = *collider.m_multiBody;
  std::vector<btVector3> angular(body.getNumLinks() + 1), linear(body.getNumLinks() + 1);
  body.compTreeLinkVelocities(angular.data(), linear.data());
  int i = collider.m_link;
  field("linear", body.localDirToWorld(i, linear[i + 1]));
  field("angular", body.localDirToWorld(i, angular[i + 1]));
  field("mass", i < 0 ? body.getBaseMass() : body.getLinkMass(i));
  field("inertia", i < 0 ? body.getBaseInertia() : body.getLinkInertia(i));
  flag("link", true);
}

inline void rigid(const btRigidBody& body) {
  field("linear", body.getLinearVelocity());
  field("angular", body.getAngularVelocity());
  field("mass", body.getMass());
  field("inertia", body.getLocalInertia());
  field("linearDamping", body.getLinearDamping());
  field("angularDamping", body.getAngularDamping());
  field("linearFactor", body.getLinearFactor());
  field("angularFactor", body.getAngularFactor());
  field("gravity", body.getGravity());
  field("sleepLinear", body.getLinearSleepingThreshold());
  field("sleepAngular", body.getAngularSleepingThreshold());
  flag("ccd", body.getCcdMotionThreshold() != 0);
  flag("rigid", true);
}

#ifndef NO_SOFT_BODIES
inline void soft(const btSoftBody& body) {
  auto index = [&](const btSoftBody::Node* node) { return int(node - &body.m_nodes[0]); };
  list("points", body.m_nodes.size(), [&](int i) { vector(body.m_nodes[i].m_x); });
  list("velocities", body.m_nodes.size(), [&](int i) { vector(body.m_nodes[i].m_v); });
  list("masses", body.m_nodes.size(), [&](int i) { std::printf("%.17g", double(body.getMass(i))); });
  list("links", body.m_links.size(), [&](int i) { std::printf("[%d,%d]", index(body.m_links[i].m_n[0]), index(body.m_links[i].m_n[1])); });
  list("faces", body.m_faces.size(), [&](int i) {
    auto& n = body.m_faces[i].m_n;
    std::printf("[%d,%d,%d]", index(n[0]), index(n[1]), index(n[2]));
  });
  field("anchors", body.m_anchors.size());
}
#endif

inline void object(const btCollisionObject& o, const btCollisionObjectArray& all) {
  const btBroadphaseProxy& proxy = *o.getBroadphaseHandle();
  address("address", &o);
  field("position", o.getWorldTransform().getOrigin());
  list("axes", 3, [&](int i) { vector(o.getWorldTransform().getBasis().getColumn(i)); });
  flag("static", o.isStaticObject());
  flag("kinematic", o.isKinematicObject());
  flag("sensor", !o.hasContactResponse());
  field("activation", o.getActivationState());
  field("island", o.getIslandTag());
  field("group", unsigned(proxy.m_collisionFilterGroup));
  field("mask", unsigned(proxy.m_collisionFilterMask));
  field("low", proxy.m_aabbMin);
  field("high", proxy.m_aabbMax);
  field("friction", o.getFriction());
  field("rollingFriction", o.getRollingFriction());
  field("spinningFriction", o.getSpinningFriction());
  field("restitution", o.getRestitution());
  std::vector<const void*> passes;
  for (int i = 0; i < all.size(); i++) {
    if (all[i] != &o && !(o.checkCollideWith(all[i]) && all[i]->checkCollideWith(&o))) passes.push_back(all[i]);
  }
  list("passes", int(passes.size()), [&](int i) { std::printf("%zu", size_t(passes[i])); });
#ifndef NO_SOFT_BODIES
  if (auto* body = btSoftBody::upcast(&o)) return soft(*body);
#endif
  if (auto* body = btRigidBody::upcast(&o)) rigid(*body);
  if (auto* collider = btMultiBodyLinkCollider::upcast(&o)) link(*collider);
  std::vector<Part> parts;
  flatten(o.getCollisionShape(), btTransform::getIdentity(), parts);
  objects("parts", int(parts.size()), [&](int i) { part(parts[i]); });
}

inline void constraint(btTypedConstraint& c) {
  address("address", &c);
  address("a", &c.getRigidBodyA());
  address("b", &c.getRigidBodyB());
  flag("enabled", c.isEnabled());
  field("impulse", c.internalGetAppliedImpulse());
  auto anchors = [&](const btVector3& inA, const btVector3& inB) {
    list("anchors", 2, [&](int i) { vector(i ? c.getRigidBodyB().getWorldTransform()(inB) : c.getRigidBodyA().getWorldTransform()(inA)); });
  };
  if (auto* j = dynamic_cast<btPoint2PointConstraint*>(&c)) anchors(j->getPivotInA(), j->getPivotInB());
  if (auto* j = dynamic_cast<btHingeConstraint*>(&c)) {
    anchors(j->getAFrame().getOrigin(), j->getBFrame().getOrigin());
    field("axis", (c.getRigidBodyA().getWorldTransform() * j->getAFrame()).getBasis().getColumn(2));
    // Which way the angle runs is a convention; how far it is from each limit is not.
    if (j->hasLimit()) field("slack", btVector3(j->getHingeAngle() - j->getLowerLimit(), j->getUpperLimit() - j->getHingeAngle(), 0));
  }
  if (auto* j = dynamic_cast<btConeTwistConstraint*>(&c)) anchors(j->getAFrame().getOrigin(), j->getBFrame().getOrigin());
  if (auto* j = dynamic_cast<btSliderConstraint*>(&c)) anchors(j->getFrameOffsetA().getOrigin(), j->getFrameOffsetB().getOrigin());
  if (auto* j = dynamic_cast<btGeneric6DofConstraint*>(&c)) anchors(j->getFrameOffsetA().getOrigin(), j->getFrameOffsetB().getOrigin());
  if (auto* j = dynamic_cast<btGeneric6DofSpring2Constraint*>(&c)) anchors(j->getFrameOffsetA().getOrigin(), j->getFrameOffsetB().getOrigin());
}

template <class More>
void world(btDiscreteDynamicsWorld& w, More more) {
  std::printf("{");
  field("gravity", w.getGravity());
  field("floatBits", 8 * sizeof(btScalar));
  field("dt", w.getSolverInfo().m_timeStep);
  const btCollisionObjectArray& all = w.getCollisionObjectArray();
  objects("objects", all.size(), [&](int i) { object(*all[i], all); });
  objects("constraints", w.getNumConstraints(), [&](int i) { constraint(*w.getConstraint(i)); });
  objects("manifolds", w.getDispatcher()->getNumManifolds(), [&](int i) {
    const btPersistentManifold& m = *w.getDispatcher()->getManifoldByIndexInternal(i);
    address("a", m.getBody0());
    address("b", m.getBody1());
    objects("points", m.getNumContacts(), [&](int p) {
      field("position", m.getContactPoint(p).getPositionWorldOnB());
      field("normal", m.getContactPoint(p).m_normalWorldOnB);
      field("distance", m.getContactPoint(p).getDistance());
      field("impulse", m.getContactPoint(p).getAppliedImpulse());
    });
  });
  const btBroadphasePairArray& pairs = w.getPairCache()->getOverlappingPairArray();
  objects("pairs", pairs.size(), [&](int i) {
    address("a", pairs[i].m_pProxy0->m_clientObject);
    address("b", pairs[i].m_pProxy1->m_clientObject);
  });
  more();
  std::printf("\"end\":0}\n");
  std::fflush(stdout);
}

}  // namespace truth
