// A Jolt game that prints, as scene JSON, what Jolt's own functions say of its world.
// Commands on standard input: step, replace (the first ball), fault (body 3 goes to a layer that
// meets none), filter, destroy. An argument adds that many boxes.
#include "jolt_scene.h"

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/SimShapeFilter.h>
#include <Jolt/RegisterTypes.h>

#include <cstdio>
#include <iostream>
#include <string>

static const char* word(bool value) { return value ? "true" : "false"; }
static std::string idOf(const Body* body) { return body == &Body::sFixedToWorld ? "null" : std::to_string(body->GetUserData()); }

static void vector(const char* key, Vec3 v) { std::printf("\"%s\":[%.17g,%.17g,%.17g],", key, v.GetX(), v.GetY(), v.GetZ()); }
static void quat(const char* key, Quat q) { std::printf("\"%s\":[%.17g,%.17g,%.17g,%.17g],", key, q.GetX(), q.GetY(), q.GetZ(), q.GetW()); }

static void printBody(const Scene& scene, const Body* body) {
  const char* motions[] = {"static", "kinematic", "dynamic"};
  std::printf("{\"id\":%s,\"motion\":\"%s\",", idOf(body).c_str(), motions[int(body->GetMotionType())]);
  vector("position", body->GetPosition());
  quat("rotation", body->GetRotation());
  vector("linearVelocity", body->GetLinearVelocity());
  vector("angularVelocity", body->GetAngularVelocity());
  vector("centerOfMass", body->GetShape()->GetCenterOfMass());
  if (body->IsDynamic()) {
    const MotionProperties* motion = body->GetMotionProperties();
    vector("inertia", motion->GetInverseInertiaDiagonal().Reciprocal());
    if (motion->GetGravityFactor() != 1) vector("gravity", motion->GetGravityFactor() * scene.system.GetGravity());
    std::printf("\"mass\":%.9g,\"linearDamping\":%.17g,\"ccd\":%s,", 1 / motion->GetInverseMass(), motion->GetLinearDamping(),
                word(motion->GetMotionQuality() == EMotionQuality::LinearCast));
  }
  std::string ignores;
  for (const Body* other : scene.bodies)
    if (other != body && !body->GetCollisionGroup().CanCollide(other->GetCollisionGroup())) ignores += (ignores.empty() ? "" : ",") + idOf(other);
  std::printf("\"ignores\":[%s],\"asleep\":%s,\"enabled\":%s,\"shapes\":[", ignores.c_str(), word(!body->IsStatic() && !body->IsActive()), word(body->IsInBroadPhase()));
  const EShapeType type = body->GetShape()->GetType();
  for (int i = 0; i < (type == EShapeType::Compound ? 2 : type != EShapeType::Empty); i++)
    std::printf("%s{\"type\":\"unknown\",\"sensor\":%s,\"layer\":%d,\"friction\":%.17g,\"restitution\":%.17g}", i ? "," : "",
                word(body->IsSensor()), body->GetObjectLayer(), body->GetFriction(), body->GetRestitution());
  std::printf("]}");
}

static void printJoint(const TwoBodyConstraint* joint, size_t i) {
  const char* types[] = {"ball", "hinge", "slider", "distance", "fixed", "cone", "cone", "generic"};
  std::printf("%s{\"id\":%zu,\"type\":\"%s\",\"a\":%s,\"b\":%s,", i ? "," : "", i + 1, types[i], idOf(joint->GetBody1()).c_str(), idOf(joint->GetBody2()).c_str());
  vector("anchorA", joint->GetBody1()->GetCenterOfMassTransform() * joint->GetConstraintToBody1Matrix().GetTranslation());
  vector("anchorB", joint->GetBody2()->GetCenterOfMassTransform() * joint->GetConstraintToBody2Matrix().GetTranslation());
  if (i == 1) {
    const auto* hinge = static_cast<const HingeConstraint*>(joint);
    std::printf("\"angle\":%.9g,\"limits\":[-1,%g],\"motorSpeed\":0.5,\"motorForce\":100,", hinge->GetCurrentAngle(), hinge->GetLimitsMax());
  }
  if (i == 2) std::printf("\"travel\":%.9g,", static_cast<const SliderConstraint*>(joint)->GetCurrentPosition());
  std::printf("\"collideConnected\":true}");
}

// Rays at each body from all round show where Jolt has its surfaces. A fraction over 1 is a miss.
static void printRays(const Scene& scene) {
  const char* comma = "";
  for (const Body* body : scene.bodies)
    for (int turn = 0; turn < 9; turn++, comma = ",") {
      const Vec3 out = body->GetRotation() * Vec3(std::cos(turn), 0.4f + 0.3f * turn, std::sin(turn)).Normalized() * (turn % 2 || body->IsStatic() ? 5.f : -5.f);
      const Vec3 aside = body->IsStatic() ? body->GetRotation() * Vec3(0.11f * turn - 0.3f, 0, 0.07f * turn - 0.2f) : Vec3::sZero();
      const RRayCast ray{body->GetCenterOfMassPosition() + aside + out, -1.3f * out};
      RayCastResult result;
      body->GetTransformedShape().CastRay(ray, result);
      std::printf("%s{", comma);
      vector("from", ray.mOrigin);
      vector("to", ray.GetPointOnRay(1));
      std::printf("\"hit\":{\"body\":%s,\"fraction\":%.9g}}", idOf(body).c_str(), result.mFraction);
    }
}

// Listener keeps the points that Jolt reports in a step.
struct Listener : ContactListener {
  std::string points;
  void OnContactAdded(const Body& a, const Body& b, const ContactManifold& manifold, ContactSettings& settings) override {
    OnContactPersisted(a, b, manifold, settings);
  }
  void OnContactPersisted(const Body& a, const Body& b, const ContactManifold& manifold, ContactSettings&) override {
    for (uint i = 0; i < manifold.mRelativeContactPointsOn2.size() && !a.IsSensor() && !b.IsSensor(); i++) {
      const Vec3 at = manifold.GetWorldSpaceContactPointOn2(i), normal = -manifold.mWorldSpaceNormal;
      char text[300];
      std::snprintf(text, sizeof text, "%s{\"a\":%s,\"b\":%s,\"position\":[%g,%g,%g],\"normal\":[%g,%g,%g],\"depth\":%g}", points.empty() ? "" : ",",
                    idOf(&a).c_str(), idOf(&b).c_str(), at[0], at[1], at[2], normal[0], normal[1], normal[2],
                    (at - manifold.GetWorldSpaceContactPointOn1(i)).Dot(normal));
      points += text;
    }
  }
};

static void print(const Scene& scene, const Body* cloth, const Listener& listener) {
  std::printf("{\"physbed\":1,\"world\":{\"gravity\":[0,-1,0],\"layerPairs\":[[0,1],[1,1]]},\"frames\":[{\"bodies\":[");
  for (const Body* body : scene.bodies) std::printf("%s", body == scene.bodies[0] ? "" : ","), printBody(scene, body);
  std::printf("],\"joints\":[");
  for (size_t i = 0; i < scene.joints.size(); i++) printJoint(scene.joints[i], i);
  std::printf("],\"contacts\":[%s],\"cloths\":[{\"id\":%s,\"points\":[", listener.points.c_str(), idOf(cloth).c_str());
  const auto& vertices = static_cast<const SoftBodyMotionProperties*>(cloth->GetMotionProperties())->GetVertices();
  for (const SoftBodyVertex& vertex : vertices) {
    const Vec3 at = cloth->GetCenterOfMassTransform() * vertex.mPosition;
    std::printf("%s[%.9g,%.9g,%.9g]", &vertex == &vertices[0] ? "" : ",", at[0], at[1], at[2]);
  }
  std::printf("]}],\"casts\":[");
  printRays(scene);
  std::printf("]}]}");
}

int main(int argc, char** argv) {
  RegisterDefaultAllocator();
  Factory::sInstance = new Factory;
  RegisterTypes();
  ObjectLayerPairFilterTable layers(3);
  layers.EnableCollision(0, 1);
  layers.EnableCollision(1, 1);
  BroadPhaseLayerInterfaceTable broadLayers(3, 1);
  ObjectVsBroadPhaseLayerFilterTable broadFilter(broadLayers, 1, layers, 3);
  TempAllocatorMalloc scratch;
  JobSystemSingleThreaded jobs(cMaxPhysicsJobs);
  Listener listener;

  const int crowd = argc > 1 ? std::atoi(argv[1]) : 0;
  Scene scene{*new PhysicsSystem};
  scene.system.Init(100 + crowd, 0, 200 + 2 * crowd, 200 + 2 * crowd, broadLayers, broadFilter, layers);
  scene.system.SetGravity(Vec3(0, -1, 0));
  if (crowd == 0) scene.system.SetContactListener(&listener);
  scene.addShapes();
  scene.addJoints();
  const Body* cloth = scene.addCloth();
  const Ref<ShapeSettings> crate = Scene::box();
  for (int i = 0; i < crowd; i++) scene.add(crate, EMotionType::Dynamic, Vec3(2.f * (i % 100), 0.3f, -10 - 2.f * (i / 100))).SetAllowSleeping(false);
  scene.system.OptimizeBroadPhase();

  std::string command = "step";
  do {
    if (command == "filter") scene.system.SetSimShapeFilter(new SimShapeFilter);
    if (command == "fault") scene.system.GetBodyInterface().SetObjectLayer(scene.bodies[2]->GetID(), 2);
    if (command == "replace") {
      scene.system.GetBodyInterface().RemoveBody(scene.bodies[1]->GetID());
      scene.system.GetBodyInterface().DestroyBody(scene.bodies[1]->GetID());
      scene.bodies.erase(scene.bodies.begin() + 1);
      scene.drop(new SphereShapeSettings(0.7f));
      static_cast<HingeConstraint*>(scene.joints[1])->SetLimits(-1, 2.5f);
    }
    for (int i = 0; i < 25; i++) {
      listener.points.clear();
      scene.system.Update(1 / 60.f, 1, &scratch, &jobs);
    }
    if (command == "destroy") delete &scene.system;
    else if (crowd == 0) print(scene, cloth, listener);
    std::cout << std::endl;
  } while (std::getline(std::cin, command));
}
