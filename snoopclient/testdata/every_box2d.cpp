// Each of Box2D's shapes and joints. It prints a line before its first step, and steps for each line that it reads.
#include <box2d/box2d.h>

#include <iostream>

int main() {
  b2World& world = *new b2World({0, -10});
  b2CircleShape circle;
  circle.m_radius = 1;
  b2PolygonShape& box = *new b2PolygonShape;
  box.SetAsBox(1, 1);
  b2EdgeShape& edge = *new b2EdgeShape;
  edge.SetTwoSided({-99, 0}, {99, 0});
  const b2Vec2 hill[] = {{-6, 1}, {-4, 3}, {-2, 1}};
  b2ChainShape& chain = *new b2ChainShape;
  chain.CreateLoop(hill, 3);

  b2BodyDef def;
  b2Body* ground = world.CreateBody(&def);
  ground->CreateFixture(&edge, 0);
  ground->CreateFixture(&chain, 0);
  def.type = b2_dynamicBody;
  auto join = [&](b2JointDef&& joint) {
    def.position.x += 3;
    joint.bodyA = ground;
    joint.bodyB = world.CreateBody(&def);
    joint.bodyB->CreateFixture(&circle, 1);
    joint.bodyB->CreateFixture(&box, 1);
    return world.CreateJoint(&joint);
  };
  b2GearJointDef gear;
  gear.joint1 = join(b2RevoluteJointDef());
  gear.joint2 = join(b2PrismaticJointDef());
  gear.bodyA = gear.joint1->GetBodyB();
  gear.bodyB = gear.joint2->GetBodyB();
  world.CreateJoint(&gear);
  join(b2DistanceJointDef());
  join(b2FrictionJointDef());
  join(b2MotorJointDef());
  join(b2MouseJointDef());
  join(b2PulleyJointDef());
  join(b2WeldJointDef());
  join(b2WheelJointDef());
  def.enabled = false;
  join(b2WeldJointDef());
  for (std::string line; std::cout << std::endl, std::getline(std::cin, line);) {
    for (int i = 0; i < 10; i++) world.Step(1 / 60.f, 8, 3);
  }
}
