// The raw fields of Bullet's classes. Those that are seldom or never set, and so
// hold whatever was in memory before, are left out.
#pragma once

#include "../raw.h"
#include "engine.h"

PHYSBED_RAW(btVector3, &btVector3::m_floats);
PHYSBED_RAW(btQuaternion, &btQuaternion::m_floats);
PHYSBED_RAW(physbed::bullet::ObjectList, &physbed::bullet::ObjectList::m_size, &physbed::bullet::ObjectList::m_data);
PHYSBED_RAW(physbed::bullet::JointList, &physbed::bullet::JointList::m_size, &physbed::bullet::JointList::m_data);
PHYSBED_RAW(btMatrix3x3, &btMatrix3x3::m_el);
PHYSBED_RAW(btTransform, &btTransform::m_basis, &btTransform::m_origin);
PHYSBED_RAW(btBroadphaseProxy, &btBroadphaseProxy::m_clientObject, &btBroadphaseProxy::m_collisionFilterGroup,
    &btBroadphaseProxy::m_collisionFilterMask, &btBroadphaseProxy::m_uniqueId, &btBroadphaseProxy::m_aabbMin,
    &btBroadphaseProxy::m_aabbMax);
PHYSBED_RAW(btCollisionObject, &btCollisionObject::m_worldTransform, &btCollisionObject::m_interpolationWorldTransform,
    &btCollisionObject::m_interpolationLinearVelocity, &btCollisionObject::m_interpolationAngularVelocity,
    &btCollisionObject::m_anisotropicFriction, &btCollisionObject::m_hasAnisotropicFriction,
    &btCollisionObject::m_contactProcessingThreshold, &btCollisionObject::m_broadphaseHandle, &btCollisionObject::m_collisionShape,
    &btCollisionObject::m_extensionPointer, &btCollisionObject::m_rootCollisionShape, &btCollisionObject::m_collisionFlags,
    &btCollisionObject::m_islandTag1, &btCollisionObject::m_companionId, &btCollisionObject::m_worldArrayIndex,
    &btCollisionObject::m_activationState1, &btCollisionObject::m_deactivationTime, &btCollisionObject::m_friction,
    &btCollisionObject::m_restitution, &btCollisionObject::m_rollingFriction, &btCollisionObject::m_spinningFriction,
    &btCollisionObject::m_contactDamping, &btCollisionObject::m_contactStiffness, &btCollisionObject::m_internalType,
    &btCollisionObject::m_userObjectPointer, &btCollisionObject::m_userIndex2, &btCollisionObject::m_userIndex,
    &btCollisionObject::m_userIndex3, &btCollisionObject::m_hitFraction, &btCollisionObject::m_ccdSweptSphereRadius,
    &btCollisionObject::m_ccdMotionThreshold, &btCollisionObject::m_checkCollideWith,
    &btCollisionObject::m_objectsWithoutCollisionCheck, &btCollisionObject::m_updateRevision);
PHYSBED_RAW_DERIVED(btRigidBody, btCollisionObject, &btRigidBody::m_invInertiaTensorWorld, &btRigidBody::m_linearVelocity,
    &btRigidBody::m_angularVelocity, &btRigidBody::m_inverseMass, &btRigidBody::m_linearFactor, &btRigidBody::m_gravity,
    &btRigidBody::m_gravity_acceleration, &btRigidBody::m_invInertiaLocal, &btRigidBody::m_totalForce, &btRigidBody::m_totalTorque,
    &btRigidBody::m_linearDamping, &btRigidBody::m_angularDamping, &btRigidBody::m_additionalDamping,
    &btRigidBody::m_additionalDampingFactor, &btRigidBody::m_additionalLinearDampingThresholdSqr,
    &btRigidBody::m_additionalAngularDampingThresholdSqr, &btRigidBody::m_additionalAngularDampingFactor,
    &btRigidBody::m_linearSleepingThreshold, &btRigidBody::m_angularSleepingThreshold, &btRigidBody::m_optionalMotionState,
    &btRigidBody::m_constraintRefs, &btRigidBody::m_rigidbodyFlags, &btRigidBody::m_debugBodyId, &btRigidBody::m_deltaLinearVelocity,
    &btRigidBody::m_deltaAngularVelocity, &btRigidBody::m_angularFactor, &btRigidBody::m_invMass, &btRigidBody::m_pushVelocity,
    &btRigidBody::m_turnVelocity);
PHYSBED_RAW(btCollisionShape, &btCollisionShape::m_shapeType, &btCollisionShape::m_userPointer, &btCollisionShape::m_userIndex,
    &btCollisionShape::m_userIndex2);
PHYSBED_RAW_DERIVED(btConvexInternalShape, btCollisionShape, &btConvexInternalShape::m_localScaling,
    &btConvexInternalShape::m_collisionMargin);
PHYSBED_RAW_DERIVED(btCapsuleShape, btConvexInternalShape, &btCapsuleShape::m_upAxis);
PHYSBED_RAW_DERIVED(btCylinderShape, btConvexInternalShape, &btCylinderShape::m_upAxis);
PHYSBED_RAW_DERIVED(btConeShape, btConvexInternalShape, &btConeShape::m_sinAngle, &btConeShape::m_radius, &btConeShape::m_height,
    &btConeShape::m_coneIndices);
PHYSBED_RAW_DERIVED(btConcaveShape, btCollisionShape, &btConcaveShape::m_collisionMargin);
PHYSBED_RAW_DERIVED(btCompoundShape, btCollisionShape, &btCompoundShape::m_localAabbMin, &btCompoundShape::m_localAabbMax,
    &btCompoundShape::m_dynamicAabbTree, &btCompoundShape::m_updateRevision, &btCompoundShape::m_collisionMargin,
    &btCompoundShape::m_localScaling);
PHYSBED_RAW(btTypedObject, &btTypedObject::m_objectType);
PHYSBED_RAW_DERIVED(btTypedConstraint, btTypedObject, &btTypedConstraint::m_userConstraintType,
    &btTypedConstraint::m_breakingImpulseThreshold, &btTypedConstraint::m_isEnabled, &btTypedConstraint::m_needsFeedback,
    &btTypedConstraint::m_overrideNumSolverIterations, &btTypedConstraint::m_appliedImpulse, &btTypedConstraint::m_dbgDrawSize,
    &btTypedConstraint::m_jointFeedback);
PHYSBED_RAW(btConstraintSetting, &btConstraintSetting::m_tau, &btConstraintSetting::m_damping, &btConstraintSetting::m_impulseClamp);
PHYSBED_RAW_DERIVED(btPoint2PointConstraint, btTypedConstraint, &btPoint2PointConstraint::m_pivotInA,
    &btPoint2PointConstraint::m_pivotInB, &btPoint2PointConstraint::m_flags,
    &btPoint2PointConstraint::m_useSolveConstraintObsolete, &btPoint2PointConstraint::m_setting);
PHYSBED_RAW(btAngularLimit, &btAngularLimit::m_center, &btAngularLimit::m_halfRange, &btAngularLimit::m_softness,
    &btAngularLimit::m_biasFactor, &btAngularLimit::m_relaxationFactor, &btAngularLimit::m_correction, &btAngularLimit::m_sign,
    &btAngularLimit::m_solveLimit);
PHYSBED_RAW_DERIVED(btHingeConstraint, btTypedConstraint, &btHingeConstraint::m_rbAFrame, &btHingeConstraint::m_rbBFrame,
    &btHingeConstraint::m_limit,
    &btHingeConstraint::m_referenceSign, &btHingeConstraint::m_angularOnly, &btHingeConstraint::m_enableAngularMotor,
    &btHingeConstraint::m_useOffsetForConstraintFrame, &btHingeConstraint::m_useReferenceFrameA, &btHingeConstraint::m_flags,
    &btHingeConstraint::m_normalCFM, &btHingeConstraint::m_normalERP, &btHingeConstraint::m_stopCFM, &btHingeConstraint::m_stopERP);
PHYSBED_RAW_DERIVED(btConeTwistConstraint, btTypedConstraint, &btConeTwistConstraint::m_rbAFrame, &btConeTwistConstraint::m_rbBFrame,
    &btConeTwistConstraint::m_limitSoftness, &btConeTwistConstraint::m_biasFactor, &btConeTwistConstraint::m_relaxationFactor,
    &btConeTwistConstraint::m_damping, &btConeTwistConstraint::m_swingSpan1, &btConeTwistConstraint::m_swingSpan2,
    &btConeTwistConstraint::m_twistSpan, &btConeTwistConstraint::m_fixThresh, &btConeTwistConstraint::m_angularOnly,
    &btConeTwistConstraint::m_bMotorEnabled,
    &btConeTwistConstraint::m_maxMotorImpulse, &btConeTwistConstraint::m_flags, &btConeTwistConstraint::m_linCFM,
    &btConeTwistConstraint::m_linERP, &btConeTwistConstraint::m_angCFM);
PHYSBED_RAW_DERIVED(btSliderConstraint, btTypedConstraint, &btSliderConstraint::m_useSolveConstraintObsolete,
    &btSliderConstraint::m_useOffsetForConstraintFrame, &btSliderConstraint::m_frameInA, &btSliderConstraint::m_frameInB,
    &btSliderConstraint::m_useLinearReferenceFrameA, &btSliderConstraint::m_lowerLinLimit, &btSliderConstraint::m_upperLinLimit,
    &btSliderConstraint::m_lowerAngLimit, &btSliderConstraint::m_upperAngLimit, &btSliderConstraint::m_softnessDirLin,
    &btSliderConstraint::m_restitutionDirLin, &btSliderConstraint::m_dampingDirLin, &btSliderConstraint::m_cfmDirLin,
    &btSliderConstraint::m_softnessDirAng, &btSliderConstraint::m_restitutionDirAng, &btSliderConstraint::m_dampingDirAng,
    &btSliderConstraint::m_cfmDirAng, &btSliderConstraint::m_softnessLimLin, &btSliderConstraint::m_restitutionLimLin,
    &btSliderConstraint::m_dampingLimLin, &btSliderConstraint::m_cfmLimLin, &btSliderConstraint::m_softnessLimAng,
    &btSliderConstraint::m_restitutionLimAng, &btSliderConstraint::m_dampingLimAng, &btSliderConstraint::m_cfmLimAng,
    &btSliderConstraint::m_softnessOrthoLin, &btSliderConstraint::m_restitutionOrthoLin, &btSliderConstraint::m_dampingOrthoLin,
    &btSliderConstraint::m_cfmOrthoLin, &btSliderConstraint::m_softnessOrthoAng, &btSliderConstraint::m_restitutionOrthoAng,
    &btSliderConstraint::m_dampingOrthoAng, &btSliderConstraint::m_cfmOrthoAng, &btSliderConstraint::m_flags,
    &btSliderConstraint::m_poweredLinMotor, &btSliderConstraint::m_targetLinMotorVelocity, &btSliderConstraint::m_maxLinMotorForce,
    &btSliderConstraint::m_poweredAngMotor, &btSliderConstraint::m_targetAngMotorVelocity, &btSliderConstraint::m_maxAngMotorForce);
PHYSBED_RAW(btRotationalLimitMotor, &btRotationalLimitMotor::m_loLimit, &btRotationalLimitMotor::m_hiLimit,
    &btRotationalLimitMotor::m_targetVelocity, &btRotationalLimitMotor::m_maxMotorForce, &btRotationalLimitMotor::m_maxLimitForce,
    &btRotationalLimitMotor::m_damping, &btRotationalLimitMotor::m_limitSoftness, &btRotationalLimitMotor::m_normalCFM,
    &btRotationalLimitMotor::m_stopERP, &btRotationalLimitMotor::m_stopCFM, &btRotationalLimitMotor::m_bounce,
    &btRotationalLimitMotor::m_enableMotor, &btRotationalLimitMotor::m_currentLimitError,
    &btRotationalLimitMotor::m_currentLimit, &btRotationalLimitMotor::m_accumulatedImpulse);
PHYSBED_RAW(btTranslationalLimitMotor, &btTranslationalLimitMotor::m_lowerLimit, &btTranslationalLimitMotor::m_upperLimit,
    &btTranslationalLimitMotor::m_accumulatedImpulse, &btTranslationalLimitMotor::m_limitSoftness,
    &btTranslationalLimitMotor::m_damping, &btTranslationalLimitMotor::m_restitution, &btTranslationalLimitMotor::m_normalCFM,
    &btTranslationalLimitMotor::m_stopERP, &btTranslationalLimitMotor::m_stopCFM, &btTranslationalLimitMotor::m_enableMotor,
    &btTranslationalLimitMotor::m_targetVelocity, &btTranslationalLimitMotor::m_maxMotorForce,
    &btTranslationalLimitMotor::m_currentLimitError, &btTranslationalLimitMotor::m_currentLinearDiff,
    &btTranslationalLimitMotor::m_currentLimit);
PHYSBED_RAW_DERIVED(btGeneric6DofConstraint, btTypedConstraint, &btGeneric6DofConstraint::m_frameInA,
    &btGeneric6DofConstraint::m_frameInB, &btGeneric6DofConstraint::m_linearLimits, &btGeneric6DofConstraint::m_angularLimits,
    &btGeneric6DofConstraint::m_calculatedTransformA, &btGeneric6DofConstraint::m_calculatedTransformB,
    &btGeneric6DofConstraint::m_calculatedAxisAngleDiff, &btGeneric6DofConstraint::m_calculatedLinearDiff,
    &btGeneric6DofConstraint::m_useLinearReferenceFrameA, &btGeneric6DofConstraint::m_useOffsetForConstraintFrame,
    &btGeneric6DofConstraint::m_flags, &btGeneric6DofConstraint::m_useSolveConstraintObsolete);
PHYSBED_RAW_DERIVED(btGeneric6DofSpringConstraint, btGeneric6DofConstraint, &btGeneric6DofSpringConstraint::m_springEnabled,
    &btGeneric6DofSpringConstraint::m_equilibriumPoint, &btGeneric6DofSpringConstraint::m_springStiffness,
    &btGeneric6DofSpringConstraint::m_springDamping);
PHYSBED_RAW(btRotationalLimitMotor2, &btRotationalLimitMotor2::m_loLimit, &btRotationalLimitMotor2::m_hiLimit,
    &btRotationalLimitMotor2::m_bounce, &btRotationalLimitMotor2::m_stopERP, &btRotationalLimitMotor2::m_stopCFM,
    &btRotationalLimitMotor2::m_motorERP, &btRotationalLimitMotor2::m_motorCFM, &btRotationalLimitMotor2::m_enableMotor,
    &btRotationalLimitMotor2::m_targetVelocity, &btRotationalLimitMotor2::m_maxMotorForce, &btRotationalLimitMotor2::m_servoMotor,
    &btRotationalLimitMotor2::m_servoTarget, &btRotationalLimitMotor2::m_enableSpring, &btRotationalLimitMotor2::m_springStiffness,
    &btRotationalLimitMotor2::m_springStiffnessLimited, &btRotationalLimitMotor2::m_springDamping,
    &btRotationalLimitMotor2::m_springDampingLimited, &btRotationalLimitMotor2::m_equilibriumPoint,
    &btRotationalLimitMotor2::m_currentLimitError, &btRotationalLimitMotor2::m_currentLimitErrorHi,
    &btRotationalLimitMotor2::m_currentPosition, &btRotationalLimitMotor2::m_currentLimit);
PHYSBED_RAW(btTranslationalLimitMotor2, &btTranslationalLimitMotor2::m_lowerLimit, &btTranslationalLimitMotor2::m_upperLimit,
    &btTranslationalLimitMotor2::m_bounce, &btTranslationalLimitMotor2::m_stopERP, &btTranslationalLimitMotor2::m_stopCFM,
    &btTranslationalLimitMotor2::m_motorERP, &btTranslationalLimitMotor2::m_motorCFM, &btTranslationalLimitMotor2::m_enableMotor,
    &btTranslationalLimitMotor2::m_servoMotor, &btTranslationalLimitMotor2::m_enableSpring, &btTranslationalLimitMotor2::m_servoTarget,
    &btTranslationalLimitMotor2::m_springStiffness, &btTranslationalLimitMotor2::m_springStiffnessLimited,
    &btTranslationalLimitMotor2::m_springDamping, &btTranslationalLimitMotor2::m_springDampingLimited,
    &btTranslationalLimitMotor2::m_equilibriumPoint, &btTranslationalLimitMotor2::m_targetVelocity,
    &btTranslationalLimitMotor2::m_maxMotorForce, &btTranslationalLimitMotor2::m_currentLimitError,
    &btTranslationalLimitMotor2::m_currentLimitErrorHi, &btTranslationalLimitMotor2::m_currentLinearDiff,
    &btTranslationalLimitMotor2::m_currentLimit);
PHYSBED_RAW_DERIVED(btGeneric6DofSpring2Constraint, btTypedConstraint, &btGeneric6DofSpring2Constraint::m_frameInA,
    &btGeneric6DofSpring2Constraint::m_frameInB, &btGeneric6DofSpring2Constraint::m_linearLimits,
    &btGeneric6DofSpring2Constraint::m_angularLimits, &btGeneric6DofSpring2Constraint::m_rotateOrder,
    &btGeneric6DofSpring2Constraint::m_calculatedTransformA, &btGeneric6DofSpring2Constraint::m_calculatedTransformB,
    &btGeneric6DofSpring2Constraint::m_calculatedAxisAngleDiff, &btGeneric6DofSpring2Constraint::m_calculatedLinearDiff,
    &btGeneric6DofSpring2Constraint::m_flags);
PHYSBED_RAW(btContactSolverInfoData, &btContactSolverInfoData::m_tau, &btContactSolverInfoData::m_damping,
    &btContactSolverInfoData::m_friction, &btContactSolverInfoData::m_timeStep, &btContactSolverInfoData::m_restitution,
    &btContactSolverInfoData::m_numIterations, &btContactSolverInfoData::m_maxErrorReduction, &btContactSolverInfoData::m_sor,
    &btContactSolverInfoData::m_erp, &btContactSolverInfoData::m_erp2, &btContactSolverInfoData::m_deformable_erp,
    &btContactSolverInfoData::m_deformable_cfm, &btContactSolverInfoData::m_deformable_maxErrorReduction,
    &btContactSolverInfoData::m_globalCfm, &btContactSolverInfoData::m_frictionERP, &btContactSolverInfoData::m_frictionCFM,
    &btContactSolverInfoData::m_splitImpulse, &btContactSolverInfoData::m_splitImpulsePenetrationThreshold,
    &btContactSolverInfoData::m_splitImpulseTurnErp, &btContactSolverInfoData::m_linearSlop,
    &btContactSolverInfoData::m_warmstartingFactor, &btContactSolverInfoData::m_articulatedWarmstartingFactor,
    &btContactSolverInfoData::m_solverMode, &btContactSolverInfoData::m_restingContactRestitutionThreshold,
    &btContactSolverInfoData::m_minimumSolverBatchSize, &btContactSolverInfoData::m_maxGyroscopicForce,
    &btContactSolverInfoData::m_singleAxisRollingFrictionThreshold, &btContactSolverInfoData::m_leastSquaresResidualThreshold,
    &btContactSolverInfoData::m_restitutionVelocityThreshold, &btContactSolverInfoData::m_jointFeedbackInWorldSpace,
    &btContactSolverInfoData::m_jointFeedbackInJointFrame, &btContactSolverInfoData::m_reportSolverAnalytics,
    &btContactSolverInfoData::m_numNonContactInnerIterations);
PHYSBED_RAW(btCollisionWorld, &btCollisionWorld::m_dispatcher1, &btCollisionWorld::m_broadphasePairCache,
    &btCollisionWorld::m_debugDrawer, &btCollisionWorld::m_forceUpdateAllAabbs);
PHYSBED_RAW_DERIVED(btDynamicsWorld, btCollisionWorld, &btDynamicsWorld::m_worldUserInfo, &btDynamicsWorld::m_solverInfo);
PHYSBED_RAW_DERIVED(btDiscreteDynamicsWorld, btDynamicsWorld, &btDiscreteDynamicsWorld::m_solverIslandCallback,
    &btDiscreteDynamicsWorld::m_constraintSolver, &btDiscreteDynamicsWorld::m_islandManager, &btDiscreteDynamicsWorld::m_gravity,
    &btDiscreteDynamicsWorld::m_localTime, &btDiscreteDynamicsWorld::m_fixedTimeStep, &btDiscreteDynamicsWorld::m_ownsIslandManager,
    &btDiscreteDynamicsWorld::m_ownsConstraintSolver, &btDiscreteDynamicsWorld::m_synchronizeAllMotionStates,
    &btDiscreteDynamicsWorld::m_applySpeculativeContactRestitution, &btDiscreteDynamicsWorld::m_latencyMotionStateInterpolation);

// Bullet keeps its flags and enums in plain ints.
#define PHYSBED_NAME(scope, name) Flag{#name, scope::name}

namespace physbed {

template <>
inline void annotate<btVector3>(RawType& type) {
    type.lanes = 3;
    type.fields[0].type = &rawType<btScalar[3]>();  // the fourth is junk
}

template <>
inline void annotate<btQuaternion>(RawType& type) {
    type.lanes = 4;
}

template <>
inline void annotate<bullet::ObjectList>(RawType& type) {
    type.fields[1].lengthField = "m_size";
}

template <>
inline void annotate<bullet::JointList>(RawType& type) {
    type.fields[1].lengthField = "m_size";
}

template <>
inline void annotate<btDynamicsWorld>(RawType& type) {
    type.fields.back().type = &rawType<btContactSolverInfoData>();  // m_solverInfo adds no field to it
}

template <>
inline void annotate<btBroadphaseProxy>(RawType& type) {
    const std::vector<Flag> groups = {PHYSBED_NAME(btBroadphaseProxy, DefaultFilter), PHYSBED_NAME(btBroadphaseProxy, StaticFilter),
        PHYSBED_NAME(btBroadphaseProxy, KinematicFilter), PHYSBED_NAME(btBroadphaseProxy, DebrisFilter),
        PHYSBED_NAME(btBroadphaseProxy, SensorTrigger), PHYSBED_NAME(btBroadphaseProxy, CharacterFilter)};
    type.nameBits("m_collisionFilterGroup", groups);
    type.nameBits("m_collisionFilterMask", groups);
}

template <>
inline void annotate<btCollisionObject>(RawType& type) {
    type.nameBits("m_collisionFlags", {PHYSBED_NAME(btCollisionObject, CF_STATIC_OBJECT),
        PHYSBED_NAME(btCollisionObject, CF_KINEMATIC_OBJECT), PHYSBED_NAME(btCollisionObject, CF_NO_CONTACT_RESPONSE),
        PHYSBED_NAME(btCollisionObject, CF_CUSTOM_MATERIAL_CALLBACK), PHYSBED_NAME(btCollisionObject, CF_CHARACTER_OBJECT),
        PHYSBED_NAME(btCollisionObject, CF_DISABLE_VISUALIZE_OBJECT),
        PHYSBED_NAME(btCollisionObject, CF_DISABLE_SPU_COLLISION_PROCESSING),
        PHYSBED_NAME(btCollisionObject, CF_HAS_CONTACT_STIFFNESS_DAMPING),
        PHYSBED_NAME(btCollisionObject, CF_HAS_CUSTOM_DEBUG_RENDERING_COLOR), PHYSBED_NAME(btCollisionObject, CF_HAS_FRICTION_ANCHOR),
        PHYSBED_NAME(btCollisionObject, CF_HAS_COLLISION_SOUND_TRIGGER)});
    type.nameBits("m_internalType", {PHYSBED_NAME(btCollisionObject, CO_COLLISION_OBJECT),
        PHYSBED_NAME(btCollisionObject, CO_RIGID_BODY), PHYSBED_NAME(btCollisionObject, CO_GHOST_OBJECT),
        PHYSBED_NAME(btCollisionObject, CO_SOFT_BODY), PHYSBED_NAME(btCollisionObject, CO_HF_FLUID),
        PHYSBED_NAME(btCollisionObject, CO_USER_TYPE), PHYSBED_NAME(btCollisionObject, CO_FEATHERSTONE_LINK)});
    type.nameBits("m_hasAnisotropicFriction", {PHYSBED_NAME(btCollisionObject, CF_ANISOTROPIC_FRICTION),
        PHYSBED_NAME(btCollisionObject, CF_ANISOTROPIC_ROLLING_FRICTION)});
    type.nameValues("m_activationState1", {{"ACTIVE_TAG", ACTIVE_TAG}, {"ISLAND_SLEEPING", ISLAND_SLEEPING},
        {"WANTS_DEACTIVATION", WANTS_DEACTIVATION}, {"DISABLE_DEACTIVATION", DISABLE_DEACTIVATION},
        {"DISABLE_SIMULATION", DISABLE_SIMULATION}});
}

template <>
inline void annotate<btRigidBody>(RawType& type) {
    type.nameBits("m_rigidbodyFlags", {PHYSBED_NAME(btRigidBodyFlags, BT_DISABLE_WORLD_GRAVITY),
        PHYSBED_NAME(btRigidBodyFlags, BT_ENABLE_GYROSCOPIC_FORCE_EXPLICIT),
        PHYSBED_NAME(btRigidBodyFlags, BT_ENABLE_GYROSCOPIC_FORCE_IMPLICIT_WORLD),
        PHYSBED_NAME(btRigidBodyFlags, BT_ENABLE_GYROSCOPIC_FORCE_IMPLICIT_BODY)});
}

template <>
inline void annotate<btCollisionShape>(RawType& type) {
    type.nameValues("m_shapeType", {PHYSBED_NAME(, BOX_SHAPE_PROXYTYPE), PHYSBED_NAME(, TRIANGLE_SHAPE_PROXYTYPE),
        PHYSBED_NAME(, TETRAHEDRAL_SHAPE_PROXYTYPE), PHYSBED_NAME(, CONVEX_TRIANGLEMESH_SHAPE_PROXYTYPE),
        PHYSBED_NAME(, CONVEX_HULL_SHAPE_PROXYTYPE), PHYSBED_NAME(, CONVEX_POINT_CLOUD_SHAPE_PROXYTYPE),
        PHYSBED_NAME(, CUSTOM_POLYHEDRAL_SHAPE_TYPE), PHYSBED_NAME(, SPHERE_SHAPE_PROXYTYPE),
        PHYSBED_NAME(, MULTI_SPHERE_SHAPE_PROXYTYPE), PHYSBED_NAME(, CAPSULE_SHAPE_PROXYTYPE), PHYSBED_NAME(, CONE_SHAPE_PROXYTYPE),
        PHYSBED_NAME(, CONVEX_SHAPE_PROXYTYPE), PHYSBED_NAME(, CYLINDER_SHAPE_PROXYTYPE),
        PHYSBED_NAME(, UNIFORM_SCALING_SHAPE_PROXYTYPE), PHYSBED_NAME(, MINKOWSKI_SUM_SHAPE_PROXYTYPE),
        PHYSBED_NAME(, MINKOWSKI_DIFFERENCE_SHAPE_PROXYTYPE), PHYSBED_NAME(, BOX_2D_SHAPE_PROXYTYPE),
        PHYSBED_NAME(, CONVEX_2D_SHAPE_PROXYTYPE), PHYSBED_NAME(, CUSTOM_CONVEX_SHAPE_TYPE),
        PHYSBED_NAME(, TRIANGLE_MESH_SHAPE_PROXYTYPE), PHYSBED_NAME(, SCALED_TRIANGLE_MESH_SHAPE_PROXYTYPE),
        PHYSBED_NAME(, FAST_CONCAVE_MESH_PROXYTYPE), PHYSBED_NAME(, TERRAIN_SHAPE_PROXYTYPE), PHYSBED_NAME(, GIMPACT_SHAPE_PROXYTYPE),
        PHYSBED_NAME(, MULTIMATERIAL_TRIANGLE_MESH_PROXYTYPE), PHYSBED_NAME(, EMPTY_SHAPE_PROXYTYPE),
        PHYSBED_NAME(, STATIC_PLANE_PROXYTYPE), PHYSBED_NAME(, CUSTOM_CONCAVE_SHAPE_TYPE), PHYSBED_NAME(, COMPOUND_SHAPE_PROXYTYPE),
        PHYSBED_NAME(, SOFTBODY_SHAPE_PROXYTYPE)});
}

template <>
inline void annotate<btTypedObject>(RawType& type) {
    type.nameValues("m_objectType", {PHYSBED_NAME(, POINT2POINT_CONSTRAINT_TYPE), PHYSBED_NAME(, HINGE_CONSTRAINT_TYPE),
        PHYSBED_NAME(, CONETWIST_CONSTRAINT_TYPE), PHYSBED_NAME(, D6_CONSTRAINT_TYPE), PHYSBED_NAME(, SLIDER_CONSTRAINT_TYPE),
        PHYSBED_NAME(, CONTACT_CONSTRAINT_TYPE), PHYSBED_NAME(, D6_SPRING_CONSTRAINT_TYPE), PHYSBED_NAME(, GEAR_CONSTRAINT_TYPE),
        PHYSBED_NAME(, FIXED_CONSTRAINT_TYPE), PHYSBED_NAME(, D6_SPRING_2_CONSTRAINT_TYPE)});
}

template <>
inline void annotate<btGeneric6DofSpring2Constraint>(RawType& type) {
    type.nameValues("m_rotateOrder", {PHYSBED_NAME(, RO_XYZ), PHYSBED_NAME(, RO_XZY), PHYSBED_NAME(, RO_YXZ), PHYSBED_NAME(, RO_YZX),
        PHYSBED_NAME(, RO_ZXY), PHYSBED_NAME(, RO_ZYX)});
}

}  // namespace physbed

#undef PHYSBED_NAME
