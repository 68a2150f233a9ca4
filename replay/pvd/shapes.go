package pvd

import (
	"math"

	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

var combines = map[string]world.Combine{"eMIN": world.CombineMinimum, "eMULTIPLY": world.CombineMultiply, "eMAX": world.CombineMaximum}

// colliderOf shows the first two words of the filter data as the group and the mask. Only the game's shader knows what they mean.
func (m *model) colliderOf(o *object) world.Shape {
	shape := m.geometryOf(m.follow(o, "Geometry"), o.pose("LocalPose"))
	if o.choice("GeometryType") == "ePLANE" {
		shape.Type, shape.Class, shape.Normal = world.Plane, "", world.Vec3{1, 0, 0}
	}
	filter := padded(o.bytes("SimulationFilterData"), 8)
	shape.Group, shape.Mask = uint64(le.Uint32(filter)), uint64(le.Uint32(filter[4:]))
	if shape.Sensor = !o.flag("Flags", "eSIMULATION_SHAPE"); shape.Sensor && !o.flag("Flags", "eTRIGGER_SHAPE") {
		shape.Class = "for queries only"
	}
	if material := m.follow(o, "Materials"); material != nil {
		shape.Friction, shape.Restitution = material.optional("DynamicFriction"), material.optional("Restitution")
		shape.FrictionCombine, shape.RestitutionCombine = combines[material.choice("FrictionCombineMode")], combines[material.choice("RestitutionCombineMode")]
	}
	return shape
}

func (m *model) geometryOf(geometry *object, pose world.Pose) world.Shape {
	shape := world.NewShape(world.UnknownShape)
	if shape.Pose = pose; geometry == nil {
		return shape
	}
	switch geometry.class.name {
	case "PxBoxGeometry":
		shape.Type, shape.HalfExtents = world.Box, geometry.vec("HalfExtents")
	case "PxSphereGeometry":
		shape.Type, shape.Radius = world.Sphere, geometry.real("Radius")
	case "PxCapsuleGeometry": // it lies along X
		shape.Type, shape.Radius, shape.HalfHeight = world.Capsule, geometry.real("Radius"), geometry.real("HalfHeight")
		shape.Rotation = shape.Rotation.Mul(world.QuatOf(0, 0, -math.Sqrt2/2, math.Sqrt2/2))
	case "PxConvexMeshGeometry":
		m.setMesh(&shape, world.Hull, geometry, m.follow(geometry, "ConvexMesh"))
	case "PxTriangleMeshGeometry":
		m.setMesh(&shape, world.TriangleMesh, geometry, m.follow(geometry, "TriangleMesh"))
	case "PxHeightFieldGeometry":
		m.setTerrain(&shape, geometry, m.follow(geometry, "HeightField"))
	}
	if shape.Type == world.UnknownShape {
		shape.Class = geometry.class.name
	}
	return shape
}

func (m *model) setMesh(shape *world.Shape, kind world.ShapeType, geometry, source *object) {
	if source == nil {
		return
	}
	if source.mesh == nil {
		source.mesh = &world.Mesh{}
		for points := source.array("Points"); len(points) >= 12; points = points[12:] {
			source.mesh.Vertices = append(source.mesh.Vertices, vecOf(points))
		}
		indices, width := source.array("Triangles"), 4
		if indices != nil && source.lists["Triangles"].kind == "PvdU16" {
			width = 2
		}
		for index := func(i int) uint32 { return uint32(pointerOf(indices[i*width:][:width])) }; len(indices) >= 3*width; indices = indices[3*width:] {
			source.mesh.Triangles = append(source.mesh.Triangles, [3]uint32{index(0), index(1), index(2)})
		}
		if err := source.mesh.Validate(); err != nil {
			m.warnings.Add("a mesh is left out: %v", err)
			source.mesh = &world.Mesh{}
		}
	}
	shape.Type, shape.Mesh, shape.Scale = kind, source.mesh, geometry.vec("Scale.Scale")
	// The scale acts along the axes of a rotation, which a shape can't say, so the points take it.
	if axes := poseOf(geometry.bytes("Scale.Rotation")).Rotation; axes.V.Len() > 1e-6 {
		stretched := &world.Mesh{Triangles: source.mesh.Triangles}
		for _, vertex := range source.mesh.Vertices {
			stretched.Vertices = append(stretched.Vertices, axes.Conjugate().Rotate(world.Scaled(axes.Rotate(vertex), shape.Scale)))
		}
		m.charge(geometry, 24*len(stretched.Vertices))
		shape.Mesh, shape.Scale = stretched, world.Vec3{1, 1, 1}
	}
}

// setTerrain turns PhysX's rows, which go along X from a corner, into a centred grid.
func (m *model) setTerrain(shape *world.Shape, geometry, field *object) {
	const sampleSize, flipped, hole = 4, 0x80, 0x7f
	samples, columns, rows := field.array("Samples"), int(field.uint("NbRows")), int(field.uint("NbColumns"))
	if field == nil || columns > len(samples) || rows > len(samples) || columns*rows*sampleSize != len(samples) {
		return
	}
	if field.mesh == nil {
		sample := func(column, row int) []byte { return samples[sampleSize*(column*rows+row):] }
		heights := lo.Times(columns*rows, func(i int) float64 { return float64(int16(le.Uint16(sample(i%columns, i/columns)))) })
		mesh, err := world.NewHeightfield(world.Grid{Columns: columns, Rows: rows}, heights)
		if err != nil {
			m.warnings.Add("a heightfield is left out: %v", err)
			return
		}
		// Each cell has its own diagonal, and either triangle may be a hole.
		mesh.Triangles = mesh.Triangles[:0]
		for i := range heights {
			column, row := i%columns, i/columns
			if column == columns-1 || row == rows-1 {
				continue
			}
			cell, corner, alongX, alongZ, far := sample(column, row), uint32(i), uint32(i+1), uint32(i+columns), uint32(i+columns+1)
			halves := [2][3]uint32{{corner, alongZ, alongX}, {far, alongX, alongZ}}
			if cell[2]&flipped != 0 {
				halves = [2][3]uint32{{alongX, corner, far}, {alongZ, far, corner}}
			}
			for half, triangle := range halves {
				if cell[2+half]&hole != hole {
					mesh.Triangles = append(mesh.Triangles, triangle)
				}
			}
		}
		field.mesh = mesh
	}
	shape.Type, shape.Mesh = world.Heightfield, field.mesh
	shape.Scale = world.Vec3{geometry.real("RowScale"), geometry.real("HeightScale"), geometry.real("ColumnScale")}
	shape.Pose = shape.Mul(world.At(world.Scaled(world.Vec3{float64(columns-1) / 2, 0, float64(rows-1) / 2}, shape.Scale)))
}
