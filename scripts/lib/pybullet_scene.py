"""Settles some of pybullet's own models, prints what its API says of them as JSON, and waits."""

import json
import signal

import pybullet
import pybullet_data

pybullet.connect(pybullet.DIRECT)
pybullet.setAdditionalSearchPath(pybullet_data.getDataPath())
pybullet.setGravity(0, 0, -9.81)
models = [
    pybullet.loadURDF("plane.urdf"),
    pybullet.loadURDF("r2d2.urdf", [0, 0, 0.5]),
    pybullet.loadURDF("kuka_iiwa/model.urdf", [1.5, 0, 0], useFixedBase=True),
    pybullet.loadURDF("duck_vhacd.urdf", [0, 1, 0.5], globalScaling=5),
    pybullet.loadURDF("sphere2.urdf", [-1, 1, 1], useMaximalCoordinates=True),
    pybullet.loadURDF("humanoid/humanoid.urdf", [1, -1.5, 1], globalScaling=0.25),
]
for _ in range(480):
    pybullet.stepSimulation()

links = []
for model in models:
    for link in range(-1, pybullet.getNumJoints(model)):
        if link < 0:
            state = pybullet.getBasePositionAndOrientation(model)
        else:  # without the flag, a link's pose is a step old
            state = pybullet.getLinkState(model, link, computeForwardKinematics=True)
        links.append({"position": state[0], "rotation": state[1], "mass": pybullet.getDynamicsInfo(model, link)[0]})
joints = [pybullet.getJointInfo(model, i)[1].decode() for model in models for i in range(pybullet.getNumJoints(model))]
print("\nTRUTH", json.dumps({"links": links, "joints": joints, "contacts": len(pybullet.getContactPoints())}), flush=True)
signal.pause()
