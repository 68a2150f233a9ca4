package gltf

import (
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"
)

// Other ways to describe physics are rewritten here as today's OMI_physics_body, before the document is read.

// omiBody also takes OMI's earlier draft, which has the motion's properties at the top.
type omiBody struct {
	physics
	motion
}

// omiCollider names one of the document's colliders, or in the first draft describes one in place.
type omiCollider struct {
	Collider *int `json:"collider"`
	implicitShape
}

func (n *node) omi() *omiBody {
	if n.Extensions.OMI == nil {
		n.Extensions.OMI = &omiBody{}
	}
	return n.Extensions.OMI
}

// upgradeOMI reads OMI_collider, and the drafts of OMI_physics_body and OMI_physics_shape that Godot 4.0 to 4.2 wrote.
func (im *importer) upgradeOMI() {
	lists, nodes := &im.doc.Extensions, im.doc.Nodes
	shapes := lo.FromPtrOr(lists.OMIShapes, library{})
	lists.OMIShapes = &shapes
	inTrigger := map[int]bool{}
	for i := range nodes {
		switch body := nodes[i].Extensions.OMI; {
		case body == nil || body.Type == "":
		case strings.EqualFold(body.Type, "trigger"):
			body.Trigger, inTrigger[i] = &collider{}, true
			for _, child := range nodes[i].Children {
				inTrigger[child] = true
			}
		default:
			body.Motion = &body.motion
		}
	}
	for i := range nodes {
		n := &nodes[i]
		c := n.Extensions.OMIShape
		if old := n.Extensions.OMICollider; old != nil {
			c = &collider{Shape: new(len(shapes.Shapes))}
			shapes.Shapes = append(shapes.Shapes, lo.FromPtrOr(item(lo.FromPtrOr(lists.OMIColliders, library{}).Colliders, old.Collider), old.implicitShape))
		}
		switch {
		case c == nil:
		case inTrigger[i] || lo.FromPtrOr(item(shapes.Shapes, c.Shape), implicitShape{}).IsTrigger:
			n.omi().Trigger = c
		default:
			n.omi().Collider = c
		}
	}
}

// godotSuffix allows the numbers that Blender adds to a copy's name, as Godot does.
var godotSuffix = regexp.MustCompile(`(?i)[-_](convcolonly|colonly|convcol|col|rigid)[\d\s._]*$|\$(convcolonly|colonly|convcol|col|rigid)`)

// applyGodotSuffixes makes colliders of the meshes that Godot's importer would, in a file that has no physics of its own.
func (im *importer) applyGodotSuffixes() {
	nodes := im.doc.Nodes
	if slices.ContainsFunc(nodes, func(n node) bool { return n.Extensions.KHR != nil || n.Extensions.OMI != nil }) {
		return
	}
	for i := range nodes {
		n := &nodes[i]
		source := item(im.doc.Meshes, n.Mesh)
		if source == nil {
			continue
		}
		match := godotSuffix.FindStringSubmatch(n.Name)
		if match == nil {
			match = godotSuffix.FindStringSubmatch(source.Name)
		}
		if match == nil {
			continue
		}
		suffix := strings.ToLower(match[1] + match[2])
		n.omi().Collider = &collider{Geometry: geometry{Mesh: n.Mesh, ConvexHull: !strings.HasPrefix(suffix, "col")}}
		if suffix == "rigid" {
			n.omi().Motion = &motion{Type: "dynamic"}
		}
	}
}
