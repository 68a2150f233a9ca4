// A Box2D game that prints, as scene JSON, what Box2D's own functions say of its world.
// Commands on standard input: step, replace (the first ball), fault (body 5 gets an empty mask),
// filter, destroy. An argument adds that many boxes.
#include <box2d/box2d.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

static b2World* world;
static std::vector<b2Body*> bodies;
static std::vector<b2Joint*> joints;
static int lastId, crowd;

static b2Body* add(b2BodyType type, b2Vec2 position, const b2Shape& shape, float angle = 0) {
  b2BodyDef def;
  def.type = type;
  def.position = position;
  def.angle = angle;
  def.userData.pointer = ++lastId;
  bodies.push_back(world->CreateBody(&def));
  bodies.back()->CreateFixture(&shape, 2);
  return bodies.back();
}

static b2CircleShape circle(float radius, b2Vec2 center = {0, 0}) {
  b2CircleShape shape;
  shape.m_radius = radius;
  shape.m_p = center;
  return shape;
}

static b2PolygonShape box(float x, float y) {
  b2PolygonShape shape;
  shape.SetAsBox(x, y);
  return shape;
}

static void addBodies() {
  b2EdgeShape edge;
  edge.SetTwoSided({-100, 0}, {100 + 2.f * crowd, 0});
  add(b2_staticBody, {0, 0}, edge);
  add(b2_dynamicBody, {0, 0.5f}, circle(0.5f))->SetBullet(true);
  add(b2_dynamicBody, {0, 1.5f}, circle(0.5f));
  const b2Vec2 hill[] = {{6, 1}, {4, 3}, {2, 1}, {3, 0.5f}};
  b2ChainShape chain;
  chain.CreateLoop(hill, 4);
  add(b2_staticBody, {0, 0}, chain);
  add(b2_dynamicBody, {8, 0.51f}, box(1, 0.5f));
  add(b2_dynamicBody, {8, 1.5f}, box(0.3f, 0.4f), 3.1f)->SetFixedRotation(true);
  add(b2_kinematicBody, {12, 3}, box(1, 0.2f), -2)->SetAngularVelocity(1);
  add(b2_dynamicBody, {15, 5}, box(1, 1))->SetEnabled(false);
  b2Body* lopsided = add(b2_dynamicBody, {18, 9}, circle(0.4f, {1, 0}), 0.3f);
  lopsided->SetGravityScale(0.5f);
  lopsided->SetLinearDamping(0.25f);
  const b2PolygonShape plank = box(1, 0.1f);
  b2FixtureDef sensor;
  sensor.shape = &plank;
  sensor.isSensor = true;
  sensor.friction = 0.7f;
  sensor.restitution = 0.3f;
  sensor.filter.categoryBits = 0x8004;
  sensor.filter.maskBits = 0xfff0;
  sensor.filter.groupIndex = -3;
  lopsided->CreateFixture(&sensor);
}

static void addJoints() {
  b2Body* ground = bodies[0];
  auto part = [](float x) { return add(b2_dynamicBody, {x, 5}, box(0.5f, 0.2f), 0.4f); };
  b2RevoluteJointDef hinge;
  hinge.Initialize(ground, part(-3), {-3.5f, 5});
  hinge.enableLimit = hinge.enableMotor = true;
  hinge.lowerAngle = -1;
  hinge.upperAngle = 2;
  hinge.motorSpeed = 0.5f;
  hinge.maxMotorTorque = 100;
  b2PrismaticJointDef slider;
  slider.Initialize(ground, part(-6), {-6, 5}, {0.6f, 0.8f});
  b2DistanceJointDef rope;
  rope.Initialize(ground, part(-9), {-8, 8}, {-9, 5});
  b2WeldJointDef weld;
  weld.Initialize(ground, part(-12), {-12, 5});
  b2WheelJointDef wheel;
  wheel.Initialize(ground, part(-15), {-15, 5}, {1, 0});
  wheel.collideConnected = true;
  for (const b2JointDef* def : std::vector<b2JointDef*>{&hinge, &slider, &rope, &weld, &wheel}) joints.push_back(world->CreateJoint(def));
}

static int idOf(b2Body* body) { return int(body->GetUserData().pointer); }
static const char* word(bool value) { return value ? "true" : "false"; }
static void vector(const char* key, b2Vec2 v) { std::printf("\"%s\":[%.17g,%.17g,0],", key, v.x, v.y); }

static void printBody(b2Body* body) {
  const char* motions[] = {"static", "kinematic", "dynamic"};
  std::printf("{\"id\":%d,\"motion\":\"%s\",", idOf(body), motions[body->GetType()]);
  vector("position", body->GetPosition());
  vector("linearVelocity", body->GetLinearVelocity());
  vector("centerOfMass", body->GetLocalCenter());
  std::printf("\"rotation\":[0,0,%.9g,%.9g],\"angularVelocity\":[0,0,%.17g],\"mass\":%.9g,\"inertia\":[0,0,%.9g],",
              std::sin(body->GetAngle() / 2), std::cos(body->GetAngle() / 2), body->GetAngularVelocity(), body->GetMass(),
              body->GetInertia() - body->GetMass() * body->GetLocalCenter().LengthSquared());
  if (body->GetGravityScale() != 1) vector("gravity", body->GetGravityScale() * world->GetGravity());
  std::printf("\"asleep\":%s,\"ccd\":%s,\"enabled\":%s,\"linearDamping\":%.17g,\"shapes\":[",
              word(!body->IsAwake() && body->GetType() != b2_staticBody), word(body->IsBullet()), word(body->IsEnabled()), body->GetLinearDamping());
  std::vector<b2Fixture*> fixtures;
  for (b2Fixture* f = body->GetFixtureList(); f; f = f->GetNext()) fixtures.insert(fixtures.begin(), f);
  for (b2Fixture* f : fixtures) {
    const b2Filter& filter = f->GetFilterData();
    std::printf("%s{\"type\":\"unknown\",\"sensor\":%s,\"group\":%d,\"mask\":%d,\"groupIndex\":%d,\"friction\":%.17g,\"restitution\":%.17g}",
                f == fixtures[0] ? "" : ",", word(f->IsSensor()), filter.categoryBits, filter.maskBits, filter.groupIndex, f->GetFriction(), f->GetRestitution());
  }
  std::printf("]}");
}

static void printJoint(b2Joint* joint, size_t i) {
  const char* types[] = {"hinge", "slider", "distance", "fixed", "generic"};
  std::printf("%s{\"id\":%zu,\"type\":\"%s\",\"a\":%d,\"b\":%d,", i ? "," : "", i + 1, types[i], idOf(joint->GetBodyA()), idOf(joint->GetBodyB()));
  vector("anchorA", joint->GetAnchorA());
  vector("anchorB", joint->GetAnchorB());
  if (i == 0) std::printf("\"angle\":%.9g,\"limits\":[-1,2],\"motorSpeed\":0.5,\"motorForce\":100,", static_cast<b2RevoluteJoint*>(joint)->GetJointAngle());
  if (i == 1) std::printf("\"angle\":0,\"travel\":%.9g,", static_cast<b2PrismaticJoint*>(joint)->GetJointTranslation());
  std::printf("\"collideConnected\":%s}", word(joint->GetCollideConnected()));
}

static void printContacts() {
  const char* comma = "";
  for (b2Contact* contact = world->GetContactList(); contact; contact = contact->GetNext()) {
    b2WorldManifold manifold;
    contact->GetWorldManifold(&manifold);
    for (int i = 0; i < contact->GetManifold()->pointCount; i++, comma = ",") {
      std::printf("%s{\"a\":%d,\"b\":%d,", comma, idOf(contact->GetFixtureA()->GetBody()), idOf(contact->GetFixtureB()->GetBody()));
      vector("position", manifold.points[i]);
      vector("normal", -manifold.normal);
      std::printf("\"depth\":%.9g,\"impulse\":%.17g}", -manifold.separations[i], contact->GetManifold()->points[i].normalImpulse);
    }
  }
}

// Rays at each body from all round show where Box2D has its surfaces.
static void printRays() {
  const char* comma = "";
  for (b2Body* body : bodies)
    for (int turn = 0; turn < 7; turn++) {
      const b2Vec2 target = body == bodies[3] ? b2Vec2(4, 1.5f) : body->GetWorldCenter(), out(std::cos(turn + 0.5f), std::sin(turn + 0.5f));
      const b2RayCastInput input{target + 5 * out, target - 0.1f * out, 1};
      float nearest = 2;
      for (b2Fixture* f = body->GetFixtureList(); f; f = f->GetNext())
        for (int child = 0; child < f->GetShape()->GetChildCount(); child++)
          if (b2RayCastOutput output; f->RayCast(&output, input, child)) nearest = std::min(nearest, output.fraction);
      std::printf("%s{", comma);
      vector("from", input.p1);
      vector("to", input.p2);
      std::printf("\"hit\":{\"body\":%d,\"fraction\":%.9g}}", idOf(body), nearest);
      comma = ",";
    }
}

static void print() {
  std::printf("{\"physbed\":1,\"world\":{\"dimensions\":2,\"filterBits\":16,\"gravity\":[0,-10,0]},\"frames\":[{\"bodies\":[");
  for (b2Body* body : bodies) std::printf("%s", body == bodies[0] ? "" : ","), printBody(body);
  std::printf("],\"joints\":[");
  for (size_t i = 0; i < joints.size(); i++) printJoint(joints[i], i);
  std::printf("],\"contacts\":[");
  printContacts();
  std::printf("],\"casts\":[");
  printRays();
  std::printf("]}]}");
}

struct OwnFilter : b2ContactFilter {};

int main(int argc, char** argv) {
  crowd = argc > 1 ? std::atoi(argv[1]) : 0;
  world = new b2World({0, -10});
  addBodies();
  addJoints();
  for (int i = 0; i < crowd; i++) add(b2_dynamicBody, {30 + 2.f * i, 0.51f}, box(0.5f, 0.5f))->SetSleepingAllowed(false);
  std::string command = "step";
  do {
    if (command == "filter") world->SetContactFilter(new OwnFilter);
    if (command == "fault") {
      b2Filter nothing;
      nothing.maskBits = 0;
      bodies[4]->GetFixtureList()->SetFilterData(nothing);
      bodies[4]->SetAwake(true);
    }
    if (command == "replace") {
      world->DestroyBody(bodies[1]);
      bodies.erase(bodies.begin() + 1);
      add(b2_dynamicBody, {-20, 3}, circle(0.7f));
    }
    for (int i = 0; i < 25; i++) world->Step(1 / 60.f, 8, 3);
    if (command == "destroy") delete world;
    else if (crowd == 0) print();
    std::cout << std::endl;
  } while (std::getline(std::cin, command));
}
