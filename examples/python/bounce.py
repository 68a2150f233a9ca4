"""Streams a bouncing ball: python3 bounce.py | physbed -"""
import itertools, json, time
print(json.dumps({"physbed": 1, "world": {"engine": "bounce.py", "gravity": [0, -9.81, 0]}}))
floor = {"id": 1, "name": "floor", "motion": "static", "shapes": [{"type": "plane", "normal": [0, 1, 0], "offset": 0}]}
dt, flight = 1 / 60, 1.5
for step in itertools.count():
    t = step * dt % flight  # since the last bounce
    ball = {"id": 2, "name": "ball", "position": [0, 0.5 + 9.81 * t * (flight - t) / 2, 0], "shapes": [{"type": "sphere", "radius": 0.5}]}
    print(json.dumps({"time": step * dt, "dt": dt, "bodies": [floor, ball]}), flush=True)
    time.sleep(dt)
