// Finding contacts without stepping, and casts.
#pragma once

#include "world.hpp"

// Returns the manifold between two bodies that has the point nearest to a place, and that point.
static std::pair<btPersistentManifold*, int> nearestPoint(pb_world* w, const pb_contact& contact) {
  std::pair<btPersistentManifold*, int> found{nullptr, 0};
  btBroadphasePair* pair = w->broadphase.getOverlappingPairCache()->findPair(w->rigid(contact.a).getBroadphaseHandle(),
                                                                             w->rigid(contact.b).getBroadphaseHandle());
  if (!pair || !pair->m_algorithm) return found;
  btManifoldArray manifolds;
  pair->m_algorithm->getAllContactManifolds(manifolds);
  btScalar nearest = SIMD_INFINITY;
  for (int m = 0; m < manifolds.size(); m++) {
    for (int i = 0; i < manifolds[m]->getNumContacts(); i++) {
      const btScalar distance = manifolds[m]->getContactPoint(i).m_positionWorldOnB.distance2(in(contact.position));
      if (distance < nearest) nearest = distance, found = {manifolds[m], i};
    }
  }
  return found;
}

// Bullet gathers most contacts at one a step, and starts from last step's
// impulses. Without them, what was at rest would give a lurch.
static void restoreContact(pb_world* w, const pb_contact& contact) {
  const auto [manifold, nearest] = nearestPoint(w, contact);
  if (!manifold) return;
  btManifoldPoint point = manifold->getContactPoint(nearest);
  btVector3 normal = in(contact.normal), onB = in(contact.position), onA = onB - normal * btScalar(contact.depth);
  if (manifold->getBody0() != &w->rigid(contact.a)) std::swap(onA, onB), normal = -normal;
  if (normal.dot(point.m_normalWorldOnB) < btScalar(0.95)) return;
  point.m_positionWorldOnA = onA;
  point.m_positionWorldOnB = onB;
  point.m_localPointA = manifold->getBody0()->getWorldTransform().invXform(onA);
  point.m_localPointB = manifold->getBody1()->getWorldTransform().invXform(onB);
  point.m_normalWorldOnB = normal;
  point.m_distance1 = btScalar(-contact.depth);
  int slot = manifold->getCacheEntry(point);
  if (slot < 0) slot = manifold->addManifoldPoint(point);
  manifold->getContactPoint(slot).m_appliedImpulse = btScalar(contact.impulse);
}

void pb_find_contacts(pb_world* w, const pb_contact* known, int64_t count) {
  // Bullet passes over sleepers, which then would not wake together.
  std::vector<btRigidBody*> sleepers;
  for (const auto& body : w->bodies) {
    if (!body->rigid->isStaticOrKinematicObject() && body->rigid->getActivationState() == ISLAND_SLEEPING) sleepers.push_back(body->rigid.get());
  }
  for (btRigidBody* rigid : sleepers) rigid->setActivationState(ACTIVE_TAG);
  // A cloth can't be asked before its first step has set its time step.
  for (const auto& cloth : w->cloths) cloth->soft->m_cfg.collisions = 0;
  w->engine.performDiscreteCollisionDetection();
  for (const auto& cloth : w->cloths) cloth->soft->m_cfg.collisions = btSoftBody::fCollision::Default;
  for (btRigidBody* rigid : sleepers) rigid->setActivationState(ISLAND_SLEEPING);
  for (int64_t i = 0; i < count; i++) restoreContact(w, known[i]);
}

// Filtered is one of Bullet's closest-hit callbacks, held to a cast's filter.
template <class Closest>
struct Filtered : Closest {
  Filtered(const pb_world& w, pb_cast& c) : Closest(in(c.from.position), in(c.to)), world(w), cast(c) {}

  bool needsCollision(btBroadphaseProxy* proxy) const override {
    const Collider& other = colliderOf(proxy);
    return other.body >= 0 && other.body != cast.ignore && world.passes(cast.filter, other) &&
           static_cast<const btCollisionObject*>(proxy->m_clientObject)->hasContactResponse();
  }

  void report(const btCollisionObject* hit) const {
    cast.hit = hit ? static_cast<const Collider*>(hit->getUserPointer())->body : -1;
    if (!hit) return;
    cast.fraction = this->m_closestHitFraction;
    cast.position = out(this->m_hitPointWorld);
    cast.normal = out(this->m_hitNormalWorld);
  }

  const pb_world& world;
  pb_cast& cast;
};

void pb_run_casts(pb_world* w, pb_cast* casts, int64_t count) {
  for (pb_cast* cast = casts; cast < casts + count; cast++) {
    const btTransform from = in(cast->from), to(from.getBasis(), in(cast->to));
    if (cast->shape < 0) {
      Filtered<btCollisionWorld::ClosestRayResultCallback> ray(*w, *cast);
      w->engine.rayTest(from.getOrigin(), to.getOrigin(), ray);
      ray.report(ray.m_collisionObject);
    } else {
      Filtered<btCollisionWorld::ClosestConvexResultCallback> sweep(*w, *cast);
      w->engine.convexSweepTest(static_cast<btConvexShape*>(w->shapes[size_t(cast->shape)]->shape.get()), from, to, sweep);
      sweep.report(sweep.m_hitCollisionObject);
    }
  }
}
