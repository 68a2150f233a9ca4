"""The baseline of snoop-gdb: reads a Bullet world's common fields by name, and prints the seconds that took."""

import os
import time

import gdb


def items(array: gdb.Value) -> list[gdb.Value]:
    data = array["m_data"]
    return [data[i] for i in range(int(array["m_size"]))]


def vector(value: gdb.Value) -> tuple[float, float, float]:
    lanes = value["m_floats"]
    return float(lanes[0]), float(lanes[1]), float(lanes[2])


def fetched(pointer: gdb.Value) -> gdb.Value:
    """Reads a whole object at once, and not a field at a time."""
    value = pointer.dereference()
    value.fetch_lazy()
    return value


def read_body(pointer: gdb.Value, rigid_type: gdb.Type) -> list[object]:
    body = fetched(pointer.cast(rigid_type))
    proxy, transform = fetched(body["m_broadphaseHandle"]), body["m_worldTransform"]
    fields: list[object] = [vector(transform["m_origin"]), *(vector(transform["m_basis"]["m_el"][i]) for i in range(3))]
    fields += [int(body[name]) for name in ("m_collisionFlags", "m_activationState1", "m_islandTag1", "m_collisionShape")]
    fields += [float(body[name]) for name in ("m_friction", "m_restitution", "m_inverseMass", "m_linearDamping", "m_angularDamping")]
    fields += [vector(body[name]) for name in ("m_linearVelocity", "m_angularVelocity", "m_invInertiaLocal")]
    return [*fields, int(proxy["m_collisionFilterGroup"]), int(proxy["m_collisionFilterMask"]), vector(proxy["m_aabbMin"]), vector(proxy["m_aabbMax"])]


def read_contacts(pointer: gdb.Value) -> list[object]:
    manifold = fetched(pointer)
    bodies = int(manifold["m_body0"]), int(manifold["m_body1"])
    points = [manifold["m_pointCache"][i] for i in range(int(manifold["m_cachedPoints"]))]
    return [(bodies, vector(p["m_positionWorldOnB"]), vector(p["m_normalWorldOnB"]), float(p["m_distance1"]), float(p["m_appliedImpulse"])) for p in points]


def pointer_to(name: str) -> gdb.Type:
    return gdb.lookup_type(name).pointer()


world = gdb.Value(int(os.environ["WORLD"])).cast(pointer_to("btCollisionWorld")).dereference()
rigid, dispatcher = pointer_to("btRigidBody"), world["m_dispatcher1"].cast(pointer_to("btCollisionDispatcher"))
start = time.perf_counter()
read = [read_body(body, rigid) for body in items(world["m_collisionObjects"])]
read += [read_contacts(manifold) for manifold in items(dispatcher["m_manifoldsPtr"])]
print("seconds", time.perf_counter() - start)
