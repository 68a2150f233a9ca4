// Bullet's headers, the few private fields that are needed, and its vectors as ours.
#pragma once

#include "../frame.h"

#include <BulletCollision/CollisionShapes/btBox2dShape.h>
#include <BulletCollision/CollisionShapes/btConvex2dShape.h>
#include <BulletCollision/CollisionShapes/btHeightfieldTerrainShape.h>
#include <BulletDynamics/Featherstone/btMultiBodyLinkCollider.h>
#include <BulletSoftBody/btSoftBody.h>
#include <btBulletDynamicsCommon.h>

namespace physbed::bullet {

using ObjectList = btAlignedObjectArray<const btCollisionObject*>;
using JointList = btAlignedObjectArray<btTypedConstraint*>;

struct ObjectFields;
struct BodyFields;
struct JointFields;
struct HingeFields;
struct LimitFields;
struct TerrainFields;

}  // namespace physbed::bullet

PHYSBED_EXPOSE(physbed::bullet::ObjectFields, &btCollisionObject::m_objectsWithoutCollisionCheck);
PHYSBED_EXPOSE(physbed::bullet::BodyFields, &btRigidBody::m_debugBodyId, &btRigidBody::m_constraintRefs, &btRigidBody::m_gravity);
PHYSBED_EXPOSE(physbed::bullet::JointFields, &btTypedConstraint::m_appliedImpulse);

PHYSBED_EXPOSE(btPersistentManifold, &btPersistentManifold::m_body0, &btPersistentManifold::m_cachedPoints);
PHYSBED_EXPOSE(physbed::bullet::HingeFields, &btHingeConstraint::m_limit);
PHYSBED_EXPOSE(physbed::bullet::LimitFields, &btAngularLimit::m_center, &btAngularLimit::m_halfRange);
PHYSBED_EXPOSE(physbed::bullet::TerrainFields, &btHeightfieldTerrainShape::m_heightStickWidth, &btHeightfieldTerrainShape::m_heightStickLength,
               &btHeightfieldTerrainShape::m_upAxis, &btHeightfieldTerrainShape::m_localOrigin, &btHeightfieldTerrainShape::m_flipQuadEdges,
               &btHeightfieldTerrainShape::m_useDiamondSubdivision, &btHeightfieldTerrainShape::m_useZigzagSubdivision,
               &btHeightfieldTerrainShape::getRawHeightFieldValue);

namespace physbed::bullet {

template <class Fields>
constexpr auto fields = membersOf(detail::Key<Fields>{});

inline const ObjectList& ignoredBy(const btCollisionObject& object) { return object.*std::get<0>(fields<ObjectFields>); }
inline const JointList& jointsOf(const btRigidBody& body) { return body.*std::get<1>(fields<BodyFields>); }
inline double impulseOf(const btTypedConstraint& joint) { return joint.*std::get<0>(fields<JointFields>); }

// Tells an object from an earlier one at its address. It is odd for a rigid body, which keeps it
// outside the world too; any other object gets a new one each time that it is added.
inline std::int64_t serialOf(const btCollisionObject& object) {
    if (const btRigidBody* body = btRigidBody::upcast(&object)) return std::int64_t(body->*std::get<0>(fields<BodyFields>)) * 2 + 1;
    return object.getBroadphaseHandle() ? std::int64_t(object.getBroadphaseHandle()->m_uniqueId) * 2 : -2;
}




// How many objects ahead a loop asks for memory.
constexpr std::size_t lookAhead = 8;
using detail::prefetch;

PHYSBED_INLINE Vec3 toVec3(const btVector3& v) { return {v.x(), v.y(), v.z()}; }
inline Quat toQuat(const btQuaternion& q) { return {q.x(), q.y(), q.z(), q.w()}; }



// A NaN stays a NaN, and a matrix that is no rotation gives a quaternion that is not of unit length.
PHYSBED_INLINE Quat toQuat(const btMatrix3x3& m) {
    // Row i is the quaternion times four of its component i. It is chosen with no branch, which would seldom be foreseen.
    const btScalar xx = m[0][0], yy = m[1][1], zz = m[2][2];
    const btScalar xy = m[0][1] + m[1][0], xz = m[0][2] + m[2][0], yz = m[1][2] + m[2][1];
    const btScalar xw = m[2][1] - m[1][2], yw = m[0][2] - m[2][0], zw = m[1][0] - m[0][1];
    const btScalar rows[4][4] = {
        {1 + xx - yy - zz, xy, xz, xw}, {xy, 1 + yy - xx - zz, yz, yw}, {xz, yz, 1 + zz - xx - yy, zw}, {xw, yw, zw, xx + yy + zz + 1}};
    const int i = ((xx + yy + zz > 0) * 3) | (!((xx >= yy) & (xx >= zz)) * (2 - (yy >= zz)));
    const btScalar scale = btScalar(0.5) / std::sqrt(rows[i][i]);
    return {rows[i][0] * scale, rows[i][1] * scale, rows[i][2] * scale, rows[i][3] * scale};
}

inline Pose toPose(const btTransform& transform) { return {toVec3(transform.getOrigin()), toQuat(transform.getBasis())}; }

constexpr double halfRoot2 = 0.70710678118654752440;

inline Quat times(const Quat& a, const Quat& b) {
    return {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
            a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

// Takes a pose out of the space of a transform.
inline Pose within(const btTransform& space, const Pose& pose) {
    const btVector3 position(btScalar(pose.position.x), btScalar(pose.position.y), btScalar(pose.position.z));
    return {toVec3(space(position)), times(toQuat(space.getBasis()), pose.rotation)};
}

// Sums up values, so that a change in them is noticed. A change in any one always is.
class Digest {
public:
    template <class... T>
    PHYSBED_INLINE Digest& add(const T&... values) {
        (addOne(values), ...);
        return *this;
    }

    std::uint64_t sum = 1;

private:
    template <class T>
    void addOne(const std::optional<T>& value) {
        add(value.has_value(), value.value_or(T{}));
    }

    // T has no padding.
    template <class T>
    PHYSBED_INLINE void addOne(const T& value) {
        constexpr std::size_t step = sizeof(T) < 8 ? sizeof(T) : sizeof(T) % 8 == 0 ? 8 : 4;
        for (std::size_t at = 0; at < sizeof(T); at += step) {
            std::uint64_t word = 0;
            std::memcpy(&word, reinterpret_cast<const char*>(&value) + at, step);
            sum = (sum << 23 | sum >> 41) + word * 0x9E3779B97F4A7C15u;
        }
    }
};

}  // namespace physbed::bullet
