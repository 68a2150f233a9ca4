package world

import (
	"fmt"
	"math"
	"sync"
)

// ShapeType says which of a shape's members give its geometry.
type ShapeType uint8

// The types of shape.
const (
	Box          ShapeType = iota // HalfExtents
	Sphere                        // Radius
	Capsule                       // Radius and HalfHeight, along Y
	Cylinder                      // Radius and HalfHeight, along Y
	Cone                          // Radius and HalfHeight, with its tip towards +Y
	Plane                         // the points p with Normal·p = Offset; solid behind
	Hull                          // the convex hull of Mesh's vertices
	TriangleMesh                  // Mesh
	Heightfield                   // Mesh, whose Grid is set
	UnknownShape                  // drawn as a box of HalfExtents, and labelled with Class
)

var shapeNames = []string{"box", "sphere", "capsule", "cylinder", "cone", "plane", "hull", "mesh", "heightfield", "unknown"}

func (t ShapeType) String() string { return shapeNames[min(int(t), len(shapeNames)-1)] }

// ParseShapeType undoes [ShapeType.String].
func ParseShapeType(name string) (ShapeType, bool) { return parseName[ShapeType](shapeNames, name) }

// Combine says how the friction or restitution of two shapes that touch is mixed. Empty is the engine's own way.
type Combine string

// The ways to combine.
const (
	CombineAverage       Combine = "average"
	CombineMinimum       Combine = "minimum"
	CombineMaximum       Combine = "maximum"
	CombineMultiply      Combine = "multiply"
	CombineGeometricMean Combine = "geometricMean"
)

// Shape is one collider. Start from [NewShape]: the zero value has no scale.
//
// A point of its geometry is scaled, then placed by Pose in the body's space.
// Sizes are the outer surface, but a hull's and a cone's Margin lies outside.
type Shape struct {
	Type  ShapeType `wire:"1"`
	Class string    `wire:"2"` // the engine's own name for it, where Type doesn't say it all
	Pose  `wire:"3"`
	Scale Vec3 `wire:"4"`

	HalfExtents Vec3         `wire:"5"`
	Radius      float64      `wire:"6"`
	HalfHeight  float64      `wire:"7"`
	Normal      Vec3         `wire:"8"`
	Offset      float64      `wire:"9"`
	Mesh        *Mesh        `wire:"10" scene:"mesh"` // never nil for the types that use it
	Margin      Opt[float64] `wire:"11"`
	// OneSided says whether only the front of a mesh or an edge is solid. Unknown leaves it to the engine's rules.
	OneSided Opt[bool] `wire:"23"`

	Sensor bool   `wire:"12"`
	Group  uint64 `wire:"13"`
	Mask   uint64 `wire:"14"`
	// MaskUnused says that only other shapes' masks decide, as for a static body in Godot.
	MaskUnused bool     `wire:"24"`
	Layer      Opt[int] `wire:"15"`
	GroupIndex int      `wire:"16"` // shapes with the same one always collide if positive, and never if negative

	Friction         Opt[float64] `wire:"17"`
	RollingFriction  Opt[float64] `wire:"18"`
	SpinningFriction Opt[float64] `wire:"19"`
	Restitution      Opt[float64] `wire:"20"`
	// A shape's own way to mix materials replaces its engine's.
	FrictionCombine    Combine `wire:"21"`
	RestitutionCombine Combine `wire:"22"`

	Extra Extra `wire:"0"`
}

// NewShape returns a shape at its body's origin that collides with all 32 groups.
func NewShape(t ShapeType) Shape {
	return Shape{Type: t, Pose: At(Vec3{}), Scale: Vec3{1, 1, 1}, Group: 1, Mask: math.MaxUint32}
}

// OuterMargin is how far the surface lies outside the stated geometry.
func (s *Shape) OuterMargin() float64 {
	if s.Type == Hull || s.Type == Cone {
		return s.Margin.Value
	}
	return 0
}

// LocalBounds encloses the shape in its own space, scaled but not yet placed.
func (s *Shape) LocalBounds() Bounds {
	var box Bounds
	switch s.Type {
	case Plane:
		return Bounds{EmptyBounds().Max, EmptyBounds().Min}
	case Sphere:
		box = BoundsAround(Vec3{}, Vec3{s.Radius, s.Radius, s.Radius})
	case Capsule:
		box = BoundsAround(Vec3{}, Vec3{s.Radius, s.HalfHeight + s.Radius, s.Radius})
	case Cylinder, Cone:
		box = BoundsAround(Vec3{}, Vec3{s.Radius, s.HalfHeight, s.Radius})
	case Hull, TriangleMesh, Heightfield:
		if box = s.Mesh.Bounds(); box.Empty() {
			return box
		}
	default:
		box = BoundsAround(Vec3{}, s.HalfExtents)
	}
	return EmptyBounds().Add(Scaled(box.Min, s.Scale)).Add(Scaled(box.Max, s.Scale)).Grow(s.OuterMargin())
}

// Bounds encloses the shape when its body has that pose.
func (s *Shape) Bounds(body Pose) Bounds {
	local, pose := s.LocalBounds(), body.Mul(s.Pose)
	if s.Type == Sphere {
		half := max(local.Max[0], local.Max[1], local.Max[2])
		return BoundsAround(pose.Position, Vec3{half, half, half})
	}
	return local.Moved(pose)
}

// Mesh is geometry that shapes and frames share. Use it by pointer: an equal
// pointer means an equal mesh. Sources check it with [Mesh.Validate].
type Mesh struct {
	Name      string      `wire:"1"` // its key in scene JSON; may be empty
	Vertices  []Vec3      `wire:"2"`
	Triangles [][3]uint32 `wire:"3"` // a hull may have none
	Grid      *Grid       `wire:"4"` // set when the vertices are a heightfield's
	Extra     Extra       `wire:"0"`

	boundsOnce sync.Once
	bounds     Bounds
}

// Grid describes a heightfield. It is centred on its shape's origin in X and Z,
// one unit to a cell, with heights along Y; the shape's scale and pose do the rest.
type Grid struct {
	Columns  int      `wire:"1" scene:"columns,omitzero,count"` // along X
	Rows     int      `wire:"2" scene:"rows,omitzero,count"`    // along Z
	Diagonal Diagonal `wire:"3" scene:"diagonal"`
}

// Diagonal says how a heightfield's cells are cut into triangles.
type Diagonal string

// A cell is cut between (column+1, row) and (column, row+1), unless it is flipped.
const (
	DiagonalPlain   Diagonal = ""
	DiagonalFlipped Diagonal = "flipped" // every cell
	DiagonalDiamond Diagonal = "diamond" // cells whose column plus row is even
	DiagonalZigzag  Diagonal = "zigzag"  // cells of even rows
)

// NewHeightfield triangulates heights, which are given row by row.
func NewHeightfield(grid Grid, heights []float64) (*Mesh, error) {
	columns, rows := grid.Columns, grid.Rows
	if columns < 2 || rows < 2 || columns > len(heights) || rows > len(heights) || columns*rows != len(heights) {
		return nil, fmt.Errorf("a heightfield of %d by %d needs that many heights, and at least 2 by 2; it has %d",
			columns, rows, len(heights))
	}
	count := 2 * (columns - 1) * (rows - 1)
	if count > MaxTriangles {
		return nil, fmt.Errorf("a heightfield of %d triangles is over the limit of %d", count, MaxTriangles)
	}
	mesh := &Mesh{Grid: &grid, Vertices: make([]Vec3, len(heights)), Triangles: make([][3]uint32, 0, count)}
	for i, height := range heights {
		column, row := i%columns, i/columns
		mesh.Vertices[i] = Vec3{float64(column) - float64(columns-1)/2, height, float64(row) - float64(rows-1)/2}
		if column == columns-1 || row == rows-1 {
			continue
		}
		near, far := uint32(i), uint32(i+columns)
		if grid.Diagonal == DiagonalFlipped || grid.Diagonal == DiagonalDiamond && (column+row)%2 == 0 ||
			grid.Diagonal == DiagonalZigzag && row%2 == 0 {
			mesh.Triangles = append(mesh.Triangles, [3]uint32{near, far, far + 1}, [3]uint32{near, far + 1, near + 1})
		} else {
			mesh.Triangles = append(mesh.Triangles, [3]uint32{near, far, near + 1}, [3]uint32{near + 1, far, far + 1})
		}
	}
	return mesh, nil
}

// Bounds encloses the vertices that are finite.
func (m *Mesh) Bounds() Bounds {
	m.boundsOnce.Do(func() { m.bounds = BoundsOf(m.Vertices...) })
	return m.bounds
}

// Validate checks the mesh's size and indices.
func (m *Mesh) Validate() error { return ValidateTriangles(m.Triangles, len(m.Vertices)) }

// ValidateTriangles checks that triangles are not too many and stay within their vertices.
func ValidateTriangles(triangles [][3]uint32, vertices int) error {
	if len(triangles) > MaxTriangles {
		return fmt.Errorf("%d triangles are over the limit of %d", len(triangles), MaxTriangles)
	}
	for i, triangle := range triangles {
		if highest := max(triangle[0], triangle[1], triangle[2]); int(highest) >= vertices {
			return fmt.Errorf("triangle %d uses vertex %d, but there are only %d, counted from 0", i, highest, vertices)
		}
	}
	return nil
}
