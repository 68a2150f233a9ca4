package bulletfile

import (
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/bulletconv"
	"github.com/physbed/physbed/world/prop"
)

func (f *file) readCloths() {
	f.each("SBDY", func(raw prop.Object, v view) {
		config := v.get("m_config")
		cloth := world.Cloth{
			ID: world.ID(len(f.frame.Bodies) + len(f.frame.Cloths) + 1), Raw: raw,
			Asleep: v.get("m_activationState1").integer() == bulletconv.IslandSleeping,
			ClothDef: &world.ClothDef{
				Name: f.text(v.get("m_name")), Damping: config.get("m_damping").maybe(), Friction: config.get("m_dynamicFriction").maybe(),
				Iterations: world.Some(int(max(0, config.get("m_positionIterations").integer()))),
			},
		}
		cloth.Group, cloth.Mask = filterOf(v)
		for _, node := range f.items(v.get("m_nodes"), v.get("m_numNodes").integer()) {
			cloth.Points = append(cloth.Points, node.get("m_position").vector())
			cloth.Velocities = append(cloth.Velocities, node.get("m_velocity").vector())
			cloth.Masses = append(cloth.Masses, bulletconv.MassOf(node.get("m_inverseMass").number(), world.Static))
		}
		f.readTopology(cloth.ClothDef, v)
		if err := cloth.Validate(); err != nil {
			f.warnings.Add("a soft body is left out: %v", err)
			return
		}
		f.frame.Cloths = append(f.frame.Cloths, cloth)
	})
}

func (f *file) readTopology(def *world.ClothDef, v view) {
	node := func(item view, corner int) uint32 { return uint32(item.get("m_nodeIndices").at(corner).unsigned()) }
	for _, link := range f.items(v.get("m_links"), v.get("m_numLinks").integer()) {
		def.Links = append(def.Links, [2]uint32{node(link, 0), node(link, 1)})
		def.RestLengths = append(def.RestLengths, link.get("m_restLength").number())
		if !def.Stiffness.Known {
			def.Stiffness = f.follow(link.get("m_material")).get("m_linearStiffness").maybe()
		}
	}
	for _, face := range f.items(v.get("m_faces"), v.get("m_numFaces").integer()) {
		def.Triangles = append(def.Triangles, [3]uint32{node(face, 0), node(face, 1), node(face, 2)})
	}
	for _, anchor := range f.items(v.get("m_anchors"), v.get("m_numAnchors").integer()) {
		if body := f.body(anchor.get("m_rigidBody")); body != nil {
			def.Anchors = append(def.Anchors, world.ClothAnchor{
				Point: uint32(anchor.get("m_nodeIndex").unsigned()), Body: body.ID, Position: anchor.get("m_localFrame").vector(),
			})
		}
	}
}
