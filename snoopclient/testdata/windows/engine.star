def adapt(w):
    world(engine = "studio", gravity = w.gravity)
    for b in w.bodies:
        body(b, position = b.position, mass = b.mass, asleep = b.asleep)
        for s in only(b.shape, "studio::Sphere"):
            shape("sphere", radius = s.radius)
        for s in only(b.shape, "studio::Prism<float, 4>"):
            shape("box", halfExtents = s.half)
