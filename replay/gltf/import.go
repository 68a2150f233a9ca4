// Package gltf reads glTF and GLB files that have the KHR or OMI physics
// extensions, and writes a frame with its physics or a range as an animation.
// It imports world.
package gltf

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/samber/lo"

	"github.com/physbed/physbed/replay/internal/asset"
	"github.com/physbed/physbed/world"
)

// water is the density, in kg/m³, of a KHR body that states no mass.
const water = 1000

var earthGravity = world.Vec3{0, -9.81, 0}

// Read reads the bodies of the file's default scene. The files that it names are looked for in folder.
func Read(in io.Reader, folder string) (*world.Clip, error) {
	data, err := asset.ReadAll(in)
	if err != nil {
		return nil, err
	}
	im := &importer{
		folder: folder, bytesRead: len(data), frame: world.NewFrame(), bodyOf: map[int]*world.Body{},
		buffers: map[string]loaded[[]byte]{}, meshes: map[*mesh]loaded[*world.Mesh]{}, nodeMeshes: map[int]loaded[*world.Mesh]{},
		primitives: map[*implicitShape]loaded[world.Shape]{},
	}
	if im.doc, im.bin, err = parse(data, &im.warnings); err != nil {
		return nil, err
	}
	im.checkRequired()
	im.upgradeOMI()
	im.applyGodotSuffixes()
	if err := im.placeNodes(); err != nil {
		return nil, err
	}
	ours := lo.FromPtrOr(im.scene().Extras.value, sceneExtras{})
	im.frame.Settings.Engine, im.frame.Settings.Gravity = "glTF", world.Some(lo.FromPtrOr(ours.Gravity, im.worldGravity()))
	if im.doc.Extensions.KHRBodies != nil && len(im.doc.Extensions.KHRBodies.Filters) > 0 {
		im.frame.Settings.FilterRule = world.FilterSubset
	}
	ours.restoreSettings(im.frame.Settings)
	im.nameSystems(ours.Systems)
	im.readBodies()
	im.readJoints()
	im.readCloths(ours.Cloths)
	if im.err != nil {
		return nil, im.err
	}
	if len(im.frame.Bodies)+len(im.frame.Cloths) == 0 {
		im.warnings.Add("it has no colliders or rigid bodies; export it with KHR_physics_rigid_bodies or OMI_physics_body, or end the colliders' names with -col")
	}
	info := world.Info{Warnings: im.warnings, Repro: world.Repro{Note: ours.Note}}
	return &world.Clip{About: info, Frames: []*world.Frame{im.frame}}, nil
}

// importer is a document that is being turned into a frame.
type importer struct {
	doc    *document
	bin    []byte
	folder string
	frame  *world.Frame

	places []place             // by node
	bodyOf map[int]*world.Body // by the node that owns it

	volumes []gravityVolume // the highest priority first

	systems  map[string]uint64
	unlisted uint64 // the group of colliders that are in no system

	buffers    map[string]loaded[[]byte]
	meshes     map[*mesh]loaded[*world.Mesh]
	nodeMeshes map[int]loaded[*world.Mesh]
	primitives map[*implicitShape]loaded[world.Shape]
	required   map[string]bool // extensions
	bytesRead  int
	spent      int

	warnings asset.Warnings
	err      error
}

// spend counts vertices, since instancing lets a small file ask for very many.
func (im *importer) spend(vertices int) error {
	const free, forEachByte = 4_000_000, 4
	most := min(free+forEachByte*im.bytesRead, asset.MaxVertices)
	if im.spent += vertices; im.spent > most && im.err == nil {
		im.err = fmt.Errorf("its colliders have more than %d vertices and indices in all, which is the limit for a file of its size; "+
			"give each copy of a mesh a collider of its own, or use simpler meshes", most)
	}
	return im.err
}

// scene is the one that the file says to show, or else its first.
func (im *importer) scene() scene {
	return lo.FromPtrOr(cmp.Or(item(im.doc.Scenes, im.doc.Scene), item(im.doc.Scenes, new(0))), scene{})
}

// harmlessExtension matches those that physbed reads, and those that only affect looks and sound.
var harmlessExtension = regexp.MustCompile(`(?i)^(KHR_physics_rigid_bodies|KHR_implicit_shapes|KHR_mesh_quantization|OMI_collider|OMI_physics_(body|shape|joint|gravity))$|_(materials|texture|lights|audio)_`)

func (im *importer) checkRequired() {
	im.required = map[string]bool{}
	for _, name := range im.doc.ExtensionsRequired {
		if im.required[name] = true; !harmlessExtension.MatchString(name) {
			im.warnings.Add("it requires the extension %.60s, which physbed doesn't read; export it without that if something is missing", name)
		}
	}
}

const noNode = -1

// place is where a node stands, and the nearest nodes at or above it that own things.
type place struct {
	matrix        mgl64.Mat4
	reached       bool
	inScene       bool
	collider      int
	body          int // has motion
	colliderGroup int // only groups the colliders below it
	triggerGroup  int
}

// physics returns a node's extension of either family.
func (n *node) physics() (p physics, omi bool) {
	if n.Extensions.KHR != nil {
		return *n.Extensions.KHR, false
	}
	p = lo.FromPtrOr(n.Extensions.OMI, omiBody{}).physics
	p.Joint = n.Extensions.OMIJoint
	return p, true
}

func (c *collider) shapeless() bool { return lo.FromPtrOr(c.Shape, -1) < 0 && c.Geometry == geometry{} }

func (im *importer) placeNodes() error {
	nodes := im.doc.Nodes
	parents := slices.Repeat([]int{noNode}, len(nodes))
	for i := range nodes {
		for _, child := range nodes[i].Children {
			if item(nodes, &child) == nil || parents[child] != noNode {
				return fmt.Errorf("node %d has child %d, which is missing or has another parent; export the file again", i, child)
			}
			parents[child] = i
		}
	}
	queue := lo.Filter(lo.Range(len(parents)), func(i, _ int) bool { return parents[i] == noNode })
	roots := lo.Keyify(im.scene().Nodes)
	im.places = make([]place, len(nodes))
	for ; len(queue) > 0; queue = queue[1:] {
		i := queue[0]
		above := lo.FromPtrOr(item(im.places, &parents[i]), place{
			matrix: mgl64.Ident4(), reached: true, collider: noNode, body: noNode, colliderGroup: noNode, triggerGroup: noNode,
		})
		above.inScene = above.inScene || len(im.doc.Scenes) == 0 || lo.HasKey(roots, i)
		im.places[i] = above.below(i, &nodes[i])
		queue = append(queue, nodes[i].Children...)
	}
	if i := slices.IndexFunc(im.places, func(p place) bool { return !p.reached }); i >= 0 {
		return fmt.Errorf("node %d is its own ancestor, or below one that is; export the file again", i)
	}
	return nil
}

func (p place) below(index int, n *node) place {
	p.matrix = p.matrix.Mul4(n.matrix())
	own, _ := n.physics()
	if own.Motion != nil || lo.FromPtrOr(n.Extras.value, nodeExtras{}).ID != nil {
		p.body = index
	}
	if own.Collider != nil {
		p.collider = index
	}
	if own.Collider != nil && own.Collider.shapeless() {
		p.colliderGroup = index
	}
	if own.Trigger != nil && own.Trigger.shapeless() {
		p.triggerGroup = index
	}
	return p
}

// owner is the node whose body a collider or trigger belongs to.
func (im *importer) owner(index int, trigger bool) int {
	p := im.places[index]
	if p.body != noNode {
		return p.body
	}
	if !trigger && p.colliderGroup != noNode {
		return p.colliderGroup
	}
	if trigger && p.triggerGroup != noNode {
		group, _ := im.doc.Nodes[p.triggerGroup].physics()
		if members := group.Trigger.Nodes; im.spend(len(members)/64) == nil && (len(members) == 0 || slices.Contains(members, index)) {
			return p.triggerGroup
		}
	}
	return index
}

func (im *importer) body(index int) *world.Body {
	if im.bodyOf[index] == nil {
		n := &im.doc.Nodes[index]
		ours := lo.FromPtrOr(n.Extras.value, nodeExtras{})
		pose, _, _ := decompose(im.places[index].matrix)
		im.bodyOf[index] = &world.Body{ID: lo.FromPtrOr(ours.ID, world.ID(index)), Pose: pose, BodyDef: &world.BodyDef{
			Name: cmp.Or(n.Name, fmt.Sprintf("node %d", index)), Motion: world.Static, Shapes: []world.Shape{},
		}}
		ours.restoreBody(im.bodyOf[index])
	}
	return im.bodyOf[index]
}

func (im *importer) readBodies() {
	for i := range im.doc.Nodes {
		own, _ := im.doc.Nodes[i].physics()
		if !im.places[i].inScene {
			if own != (physics{}) {
				im.warnings.Add("only its default scene is read, and some colliders, bodies or joints are not in that one")
			}
			continue
		}
		if im.places[i].body == i {
			im.body(i)
		}
		im.addCollider(i, own.Collider, false)
		im.addCollider(i, own.Trigger, true)
	}
	if len(im.bodyOf) > world.MaxBodies && im.err == nil {
		im.err = fmt.Errorf("it has more than %d bodies, which is the limit", world.MaxBodies)
	}
	im.findGravityVolumes()
	taken, spare := map[world.ID]bool{}, world.ID(0)
	for i := range im.doc.Nodes {
		body := im.bodyOf[i]
		if body == nil || im.err != nil {
			continue
		}
		// A copied object keeps its custom properties, and with them its id.
		for ; taken[body.ID] || body.ID < -world.MaxID || body.ID > world.MaxID; spare++ {
			body.ID = spare
		}
		taken[body.ID] = true
		if own, omi := im.doc.Nodes[i].physics(); own.Motion != nil {
			im.readMotion(body, own.Motion, omi, im.places[i].matrix)
		}
		im.frame.Bodies = append(im.frame.Bodies, *body)
	}
}

func (im *importer) readMotion(body *world.Body, m *motion, omi bool, matrix mgl64.Mat4) {
	body.Motion, _ = world.ParseMotion(strings.ToLower(m.Type))
	if m.IsKinematic || strings.EqualFold(m.Type, "character") {
		body.Motion = world.Kinematic
	}
	body.Mass, body.Inertia = optional(m.Mass), optional(m.InertiaDiagonal)
	if m.CenterOfMass != nil {
		_, scale, _ := decompose(matrix)
		body.CenterOfMass = world.Some(world.Scaled(*m.CenterOfMass, scale))
	}
	if omi {
		body.LinearVelocity, body.AngularVelocity = m.LinearVelocity, m.AngularVelocity
		body.Mass, body.CenterOfMass.Known = world.Some(body.Mass.Or(1)), true
		body.Inertia.Known = body.Inertia.Value != world.Vec3{}
	} else {
		body.LinearVelocity, body.AngularVelocity = body.Rotation.Rotate(m.LinearVelocity), body.Rotation.Rotate(m.AngularVelocity)
		if body.Mass == world.Some(0.0) {
			body.Mass.Value = math.Inf(1)
		}
	}
	if m.InertiaOrientation != nil && body.Inertia.Known {
		body.InertiaRotation = world.Some(quatOf(m.InertiaOrientation))
	}
	if body.Motion == world.Dynamic {
		asset.FillMass(body.BodyDef, water)
	}
	if gravity := im.gravityOn(body).Mul(lo.FromPtrOr(m.GravityFactor, 1)); gravity != im.frame.Settings.Gravity.Value && !body.Gravity.Known {
		body.Gravity = world.Some(gravity)
	}
}
