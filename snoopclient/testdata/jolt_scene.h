// A Jolt world with every stock shape and constraint.
#pragma once

#include "../../assets/layouts/headers/jolt.cpp"

#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/SoftBody/SoftBodyCreationSettings.h>

#include <vector>

using namespace JPH;

struct Scene {
  PhysicsSystem& system;
  std::vector<Body*> bodies = {};
  std::vector<TwoBodyConstraint*> joints = {};
  uint64 lastId = 0;

  Body& add(const Ref<ShapeSettings>& shape, EMotionType motion, Vec3 position, Quat rotation = Quat::sIdentity()) {
    BodyCreationSettings settings(shape->Create().Get(), position, rotation, motion, motion == EMotionType::Static ? 0 : 1);
    settings.mUserData = ++lastId;
    bodies.push_back(system.GetBodyInterface().CreateBody(settings));
    system.GetBodyInterface().AddBody(bodies.back()->GetID(), EActivation::Activate);
    return *bodies.back();
  }

  Body& drop(const Ref<ShapeSettings>& shape, EMotionType motion = EMotionType::Dynamic) {
    return add(shape, motion, Vec3(8.f * bodies.size(), 9, 0), Quat::sRotation(Vec3(1, 2, 3).Normalized(), 0.7f));
  }

  static ShapeSettings* box() { return new BoxShapeSettings(Vec3(0.5f, 0.3f, 0.8f), 0); }

  static ShapeSettings* hull() {
    const Vec3 corners[] = {{0, 0, 0}, {2, 0, 0}, {0, 1, 0}, {0, 0, 1.5f}};
    return new ConvexHullShapeSettings(corners, 4, 0);
  }

  static float height(int x, int z) { return std::sin(0.9f * x) * std::cos(0.6f * z) * 0.3f; }

  static ShapeSettings* terrain(bool withHole) {
    std::vector<float> heights;
    for (int i = 0; i < 12 * 12; i++) heights.push_back(withHole && i == 66 ? HeightFieldShapeConstants::cNoCollisionValue : height(i % 12, i / 12));
    auto* settings = new HeightFieldShapeSettings(heights.data(), Vec3(-2.7f, 0, -2.2f), Vec3(0.5f, 2, 0.4f), 12);
    settings->mBitsPerSample = withHole ? 8 : 5;
    return settings;
  }

  static ShapeSettings* mesh() {
    TriangleList triangles;
    auto at = [](int x, int z) { return Vec3(0.3f * x - 3.1f, height(x, z), 0.3f * z - 2.9f); };
    for (int x = 0; x < 20; x++)
      for (int z = 0; z < 20; z++) {
        triangles.emplace_back(at(x, z), at(x, z + 1), at(x + 1, z));
        triangles.emplace_back(at(x + 1, z), at(x, z + 1), at(x + 1, z + 1));
      }
    return new MeshShapeSettings(triangles);
  }

  void addShapes() {
    add(new PlaneShapeSettings(Plane(Vec3::sAxisY(), 0.5f)), EMotionType::Static, Vec3(0, 0.5f, 0));
    system.GetBodyInterface().SetMotionQuality(drop(new SphereShapeSettings(0.5f)).GetID(), EMotionQuality::LinearCast);
    add(box(), EMotionType::Dynamic, Vec3(0, 0.29f, 5)).SetAllowSleeping(false);
    system.GetBodyInterface().DeactivateBody(drop(box()).GetID());
    system.GetBodyInterface().RemoveBody(drop(box()).GetID());
    drop(new CapsuleShapeSettings(0.6f, 0.3f)).GetMotionProperties()->SetGravityFactor(0.5f);
    drop(new CylinderShapeSettings(0.6f, 0.4f, 0), EMotionType::Kinematic).SetAngularVelocity(Vec3(1, 2, 3));
    drop(new TaperedCapsuleShapeSettings(0.6f, 0.2f, 0.4f)).SetIsSensor(true);
    drop(new TaperedCylinderShapeSettings(0.6f, 0.2f, 0.6f, 0)).SetRestitution(0.3f);
    drop(new TriangleShapeSettings(Vec3(-1, 0, -1), Vec3(0, 0, 2), Vec3(2, 0, -1)), EMotionType::Static);
    drop(new OffsetCenterOfMassShapeSettings(Vec3(0.1f, -0.2f, 0), hull()));
    const Quat quarter = Quat::sRotation(Vec3::sAxisZ(), JPH_PI / 2);
    drop(new ScaledShapeSettings(new RotatedTranslatedShapeSettings(Vec3(0.3f, 0, 0), quarter, hull()), Vec3(2, 1, 0.5f)));
    for (CompoundShapeSettings* parts : std::vector<CompoundShapeSettings*>{new StaticCompoundShapeSettings, new MutableCompoundShapeSettings}) {
      parts->AddShape(Vec3(0.4f, 0, 0), quarter, hull());
      parts->AddShape(Vec3(0, 0.3f, 0), Quat::sIdentity(), box());
      drop(parts);
    }
    for (ShapeSettings* ground : {mesh(), terrain(false), terrain(true)}) drop(ground, EMotionType::Static);
    drop(new EmptyShapeSettings, EMotionType::Kinematic);
  }

  template <class Settings>
  void join(Settings& settings) {
    Body& part = drop(hull());
    settings.mSpace = EConstraintSpace::LocalToBodyCOM;
    joints.push_back(settings.Create(joints.empty() ? Body::sFixedToWorld : *bodies[bodies.size() - 2], part));
    system.AddConstraint(joints.back());
  }

  void addJoints() {
    PointConstraintSettings point;
    point.mPoint1 = Vec3(8.f * bodies.size(), 9, 0);
    point.mPoint2 = Vec3(0.1f, 0.2f, 0.3f);
    join(point);
    HingeConstraintSettings hinge;
    hinge.mPoint1 = Vec3(7, 0, 0);
    hinge.mHingeAxis2 = Vec3::sAxisZ();
    hinge.mLimitsMin = -1;
    hinge.mLimitsMax = 2;
    hinge.mMotorSettings.SetTorqueLimit(100);
    join(hinge);
    static_cast<HingeConstraint*>(joints.back())->SetMotorState(EMotorState::Velocity);
    static_cast<HingeConstraint*>(joints.back())->SetTargetAngularVelocity(0.5f);
    SliderConstraintSettings slider;
    join(slider);
    DistanceConstraintSettings distance;
    join(distance);
    FixedConstraintSettings fixed;
    join(fixed);
    ConeConstraintSettings cone;
    join(cone);
    SwingTwistConstraintSettings swing;
    join(swing);
    SixDOFConstraintSettings six;
    join(six);

    Ref<GroupFilterTable> table = new GroupFilterTable(5);
    table->DisableCollision(1, 3);
    for (uint32 part = 0; part < 5; part++) bodies[bodies.size() - 1 - part]->SetCollisionGroup(CollisionGroup(table, 7, part));
  }

  Body* addCloth() {
    SoftBodyCreationSettings settings(SoftBodySharedSettings::sCreateCube(2, 0.5f), Vec3(0, 30, 0), Quat::sIdentity(), 1);
    Body* cloth = system.GetBodyInterface().CreateSoftBody(settings);
    system.GetBodyInterface().AddBody(cloth->GetID(), EActivation::Activate);
    cloth->SetUserData(++lastId);
    return cloth;
  }
};
