package gltf

import (
	"encoding/json"

	"github.com/physbed/physbed/world"
)

// These types are the parts of glTF that physbed reads or writes. A pointer tells
// an absent value from a zero, and the two families of physics extensions share
// a type wherever they agree.

type document struct {
	Asset struct {
		Version   string `json:"version"`
		Generator string `json:"generator,omitempty"`
	} `json:"asset"`
	ExtensionsUsed     []string `json:"extensionsUsed,omitempty"`
	ExtensionsRequired []string `json:"extensionsRequired,omitempty"`
	Extensions         struct {
		KHRShapes    *library      `json:"KHR_implicit_shapes,omitempty"`
		KHRBodies    *library      `json:"KHR_physics_rigid_bodies,omitempty"`
		OMIShapes    *library      `json:"OMI_physics_shape,omitempty"`
		OMIBodies    *library      `json:"OMI_physics_body,omitempty"`
		OMIJoints    *library      `json:"OMI_physics_joint,omitempty"`
		OMIGravity   *gravityField `json:"OMI_physics_gravity,omitempty"`
		OMIColliders *library      `json:"OMI_collider,omitempty"`
	} `json:"extensions,omitzero"`
	Scene       *int         `json:"scene,omitempty"`
	Scenes      []scene      `json:"scenes,omitempty"`
	Nodes       []node       `json:"nodes,omitempty"`
	Meshes      []mesh       `json:"meshes,omitempty"`
	Materials   []material   `json:"materials,omitempty"`
	Animations  []animation  `json:"animations,omitempty"`
	Accessors   []accessor   `json:"accessors,omitempty"`
	BufferViews []bufferView `json:"bufferViews,omitempty"`
	Buffers     []buffer     `json:"buffers,omitempty"`
}

type scene struct {
	Name   string              `json:"name,omitempty"`
	Nodes  []int               `json:"nodes,omitempty"`
	Extras extras[sceneExtras] `json:"extras,omitzero"`
}

type node struct {
	Name        string       `json:"name,omitempty"`
	Children    []int        `json:"children,omitempty"`
	Matrix      *[16]float64 `json:"matrix,omitempty"`
	Translation world.Vec3   `json:"translation,omitzero"`
	Rotation    *[4]float64  `json:"rotation,omitempty"`
	Scale       *world.Vec3  `json:"scale,omitempty"`
	Mesh        *int         `json:"mesh,omitempty"`
	Extensions  struct {
		KHR         *physics      `json:"KHR_physics_rigid_bodies,omitempty"`
		OMI         *omiBody      `json:"OMI_physics_body,omitempty"`
		OMIGravity  *gravityField `json:"OMI_physics_gravity,omitempty"`
		OMIShape    *collider     `json:"OMI_physics_shape,omitempty"`
		OMICollider *omiCollider  `json:"OMI_collider,omitempty"`
		Instances   *struct{}     `json:"EXT_mesh_gpu_instancing,omitempty"`
		OMIJoint    *nodeJoint    `json:"OMI_physics_joint,omitempty"`
	} `json:"extensions,omitzero"`
	Extras extras[nodeExtras] `json:"extras,omitzero"`
}

type physics struct {
	Motion   *motion    `json:"motion,omitempty"`
	Collider *collider  `json:"collider,omitempty"`
	Trigger  *collider  `json:"trigger,omitempty"`
	Joint    *nodeJoint `json:"joint,omitempty"`
}

type motion struct {
	Type               string      `json:"type,omitempty"`
	IsKinematic        bool        `json:"isKinematic,omitempty"`
	Mass               *float64    `json:"mass,omitempty"`
	CenterOfMass       *world.Vec3 `json:"centerOfMass,omitempty"`
	InertiaDiagonal    *world.Vec3 `json:"inertiaDiagonal,omitempty"`
	InertiaOrientation *[4]float64 `json:"inertiaOrientation,omitempty"`
	LinearVelocity     world.Vec3  `json:"linearVelocity,omitzero"`
	AngularVelocity    world.Vec3  `json:"angularVelocity,omitzero"`
	GravityFactor      *float64    `json:"gravityFactor,omitempty"`
}

type collider struct {
	Shape           *int     `json:"shape,omitempty"`
	Geometry        geometry `json:"geometry,omitzero"`
	Nodes           []int    `json:"nodes,omitempty"`
	PhysicsMaterial *int     `json:"physicsMaterial,omitempty"`
	CollisionFilter *int     `json:"collisionFilter,omitempty"`
}

type geometry struct {
	Shape      *int `json:"shape,omitempty"`
	Node       *int `json:"node,omitempty"`
	Mesh       *int `json:"mesh,omitempty"`
	ConvexHull bool `json:"convexHull,omitempty"`
}

type nodeJoint struct {
	ConnectedNode   *int `json:"connectedNode"`
	Joint           *int `json:"joint"`
	EnableCollision bool `json:"enableCollision,omitempty"`
}

// library is a document-level extension: lists that nodes index.
type library struct {
	Shapes    []implicitShape   `json:"shapes,omitempty"`
	Colliders []implicitShape   `json:"colliders,omitempty"`
	Materials []physicsMaterial `json:"physicsMaterials,omitempty"`
	Filters   []collisionFilter `json:"collisionFilters,omitempty"`
	Joints    []jointSettings   `json:"physicsJoints,omitempty"`
}

type implicitShape struct {
	Type     string     `json:"type"`
	Box      *shapeSize `json:"box,omitempty"`
	Sphere   *shapeSize `json:"sphere,omitempty"`
	Capsule  *shapeSize `json:"capsule,omitempty"`
	Cylinder *shapeSize `json:"cylinder,omitempty"`
	Plane    *shapeSize `json:"plane,omitempty"`
	Convex   *shapeSize `json:"convex,omitempty"`
	Trimesh  *shapeSize `json:"trimesh,omitempty"`

	// OMI's earlier drafts have these, with the sizes beside the type.
	shapeSize
	Extents   *world.Vec3 `json:"extents,omitempty"`
	IsTrigger bool        `json:"isTrigger,omitempty"`
}

type shapeSize struct {
	Size         *world.Vec3 `json:"size,omitempty"`
	Radius       *float64    `json:"radius,omitempty"`
	RadiusTop    *float64    `json:"radiusTop,omitempty"`
	RadiusBottom *float64    `json:"radiusBottom,omitempty"`
	Height       *float64    `json:"height,omitempty"`
	SizeX        *float64    `json:"sizeX,omitempty"`
	SizeZ        *float64    `json:"sizeZ,omitempty"`
	Mesh         *int        `json:"mesh,omitempty"`
}

type physicsMaterial struct {
	StaticFriction     *float64 `json:"staticFriction,omitempty"`
	DynamicFriction    *float64 `json:"dynamicFriction,omitempty"`
	Restitution        float64  `json:"restitution"`
	FrictionCombine    string   `json:"frictionCombine,omitempty"`
	RestitutionCombine string   `json:"restitutionCombine,omitempty"`
}

type collisionFilter struct {
	Systems        []string `json:"collisionSystems,omitempty"`
	CollideWith    []string `json:"collideWithSystems,omitempty"`
	NotCollideWith []string `json:"notCollideWithSystems,omitempty"`
}

type jointSettings struct {
	Limits []jointLimit `json:"limits,omitempty"`
	Drives []jointDrive `json:"drives,omitempty"`
}

type jointLimit struct {
	LinearAxes  []int    `json:"linearAxes,omitempty"`
	AngularAxes []int    `json:"angularAxes,omitempty"`
	Min         *float64 `json:"min,omitempty"`
	Max         *float64 `json:"max,omitempty"`
	Stiffness   *float64 `json:"stiffness,omitempty"`
	Damping     *float64 `json:"damping,omitempty"`
}

type jointDrive struct {
	Type           string   `json:"type"`
	Mode           string   `json:"mode"`
	Axis           int      `json:"axis"`
	MaxForce       *float64 `json:"maxForce,omitempty"`
	PositionTarget *float64 `json:"positionTarget,omitempty"`
	VelocityTarget *float64 `json:"velocityTarget,omitempty"`
	Stiffness      *float64 `json:"stiffness,omitempty"`
	Damping        *float64 `json:"damping,omitempty"`
}

type mesh struct {
	Name       string      `json:"name,omitempty"`
	Primitives []primitive `json:"primitives"`
}

type primitive struct {
	Attributes map[string]int             `json:"attributes"`
	Indices    *int                       `json:"indices,omitempty"`
	Mode       *int                       `json:"mode,omitempty"`
	Material   *int                       `json:"material,omitempty"`
	Targets    []map[string]int           `json:"targets,omitempty"`
	Extensions map[string]json.RawMessage `json:"extensions,omitempty"`
}

type material struct {
	Name string `json:"name"`
	PBR  struct {
		Color    [4]float64 `json:"baseColorFactor"`
		Metallic float64    `json:"metallicFactor"`
	} `json:"pbrMetallicRoughness"`
	AlphaMode   string `json:"alphaMode,omitempty"`
	DoubleSided bool   `json:"doubleSided"`
}

type animation struct {
	Name     string    `json:"name,omitempty"`
	Channels []channel `json:"channels"`
	Samplers []sampler `json:"samplers"`
}

type channel struct {
	Sampler int `json:"sampler"`
	Target  struct {
		Node int    `json:"node"`
		Path string `json:"path"`
	} `json:"target"`
}

type sampler struct {
	Input         int    `json:"input"`
	Output        int    `json:"output"`
	Interpolation string `json:"interpolation,omitempty"`
}

// Values of an accessor's componentType.
const (
	signedByte    = 5120
	unsignedByte  = 5121
	signedShort   = 5122
	unsignedShort = 5123
	unsignedInt   = 5125
	float         = 5126
)

// Values of a primitive's mode.
const (
	triangleList  = 4
	triangleStrip = 5
	triangleFan   = 6
)

type accessor struct {
	BufferView    *int      `json:"bufferView,omitempty"`
	ByteOffset    int       `json:"byteOffset,omitempty"`
	ComponentType int       `json:"componentType"`
	Normalized    bool      `json:"normalized,omitempty"`
	Count         int       `json:"count"`
	Type          string    `json:"type"`
	Min           []float64 `json:"min,omitempty"`
	Max           []float64 `json:"max,omitempty"`
	Sparse        *struct {
		Count   int      `json:"count"`
		Indices accessor `json:"indices"`
		Values  accessor `json:"values"`
	} `json:"sparse,omitempty"`
}

type bufferView struct {
	Buffer     int                        `json:"buffer"`
	ByteOffset int                        `json:"byteOffset,omitempty"`
	ByteLength int                        `json:"byteLength"`
	ByteStride int                        `json:"byteStride,omitempty"`
	Target     int                        `json:"target,omitempty"`
	Extensions map[string]json.RawMessage `json:"extensions,omitempty"`
}

type buffer struct {
	URI        string `json:"uri,omitempty"`
	ByteLength int    `json:"byteLength"`
}

func optional[T any](value *T) world.Opt[T] {
	if value == nil {
		return world.Opt[T]{}
	}
	return world.Some(*value)
}

// item returns a list's item, or nil when the index is absent or outside it.
func item[T any](list []T, index *int) *T {
	if index == nil || *index < 0 || *index >= len(list) {
		return nil
	}
	return &list[*index]
}
