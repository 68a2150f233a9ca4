// Each of Jolt's shapes and constraints. It prints a line before its first step, and steps for each line that it reads.
#include "jolt_scene.h"

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/RegisterTypes.h>

#include <iostream>

int main() {
  RegisterDefaultAllocator();
  Factory::sInstance = new Factory;
  RegisterTypes();
  ObjectLayerPairFilterTable layers(2);
  layers.EnableCollision(0, 1);
  BroadPhaseLayerInterfaceTable broadLayers(2, 1);
  ObjectVsBroadPhaseLayerFilterTable broadFilter(broadLayers, 1, layers, 2);
  TempAllocatorMalloc scratch;
  JobSystemSingleThreaded jobs(cMaxPhysicsJobs);

  Scene scene{*new PhysicsSystem};
  scene.system.Init(100, 0, 200, 200, broadLayers, broadFilter, layers);
  scene.addShapes();
  scene.addJoints();
  GearConstraintSettings gear;
  scene.join(gear);
  PulleyConstraintSettings pulley;
  scene.join(pulley);
  RackAndPinionConstraintSettings rack;
  scene.join(rack);
  scene.addCloth();
  for (std::string line; std::cout << std::endl, std::getline(std::cin, line);) {
    for (int i = 0; i < 10; i++) scene.system.Update(1 / 60.f, 1, &scratch, &jobs);
  }
}
