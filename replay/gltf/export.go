package gltf

import (
	"errors"
	"io"
	"math"

	"github.com/physbed/physbed/replay/internal/asset"
	"github.com/physbed/physbed/world"
)

// largestUnit, in metres, keeps within float32 all that [fits] allows.
const largestUnit = 1e7

// Options say how to export.
type Options struct {
	Binary bool // GLB
	Note   string
}

// Writer exports one frame with its physics, or several as an animation, upright
// and in metres. Nothing is written until [Writer.Close].
type Writer struct {
	to      io.Writer
	options Options
	builder

	first    *world.Frame
	upright  world.Quat
	metres   float64
	times    []float32
	last     world.Opt[float64] // the source's own time
	tracks   []*track
	trackOf  map[world.Ref]*track
	keys     int
	rejected map[world.ID][]world.ID // pairs that the game's own filter refused

	warnings asset.Warnings
}

// NewWriter starts an export.
func NewWriter(to io.Writer, options Options) *Writer {
	return &Writer{to: to, options: options, builder: builder{known: map[any]*int{}}, trackOf: map[world.Ref]*track{}}
}

// Warnings tell what glTF could not hold.
func (w *Writer) Warnings() []string { return w.warnings }

// Write adds a frame.
func (w *Writer) Write(frame *world.Frame) error {
	if w.first == nil {
		w.first, w.metres, w.upright = frame, frame.Settings.MetersPerUnit, uprightOf(frame.Settings)
		if sane := w.metres >= 1/largestUnit && w.metres <= largestUnit; !sane {
			w.warnings.Add("lengths are left as they are: glTF can't hold a world whose unit is %v m", w.metres)
			w.metres = 1
		}
	}
	w.addTime(frame)
	w.addKeys(frame)
	if w.keys > maxKeys {
		return errors.New("the animation is too large for glTF; pick fewer frames, or only the bodies near one")
	}
	return nil
}

func uprightOf(settings *world.Settings) world.Quat {
	if settings.Inverted() {
		return world.QuatOf(1, 0, 0, 0).Mul(uprightOf(&world.Settings{Up: settings.Up}))
	}
	switch settings.Up {
	case world.AxisZ:
		return world.QuatOf(-math.Sqrt2/2, 0, 0, math.Sqrt2/2)
	case world.AxisX:
		return world.QuatOf(0, 0, math.Sqrt2/2, math.Sqrt2/2)
	default:
		return world.NoRotation()
	}
}

// local converts a pose within a body, and global one in the world.
func (w *Writer) local(pose world.Pose) world.Pose {
	return world.Pose{Position: pose.Position.Mul(w.metres), Rotation: pose.Rotation}
}

func (w *Writer) global(pose world.Pose) world.Pose {
	return world.Pose{Rotation: w.upright}.Mul(w.local(pose))
}

// fits reports whether a vector survives as float32, which is all that glTF has.
func fits(v world.Vec3) bool { return v.Len() < 1e30 }

func poseFits(pose world.Pose) bool {
	return fits(pose.Position) && pose.Rotation.Len() > 1e-6 && pose.Rotation.Len() < 1e6
}

// Close writes the file. It doesn't close what it writes to.
func (w *Writer) Close() error {
	if w.first == nil {
		return errors.New("there is no frame to export")
	}
	w.doc.Asset.Version, w.doc.Asset.Generator = "2.0", "physbed"
	w.doc.Scene, w.doc.Scenes = new(0), []scene{{Name: "physbed"}}
	ours := &sceneExtras{Note: w.options.Note}
	w.doc.Scenes[0].Extras.value = ours
	withPhysics := len(w.times) == 1
	if withPhysics {
		w.doc.Extensions.KHRBodies, w.doc.Extensions.KHRShapes = &library{}, &library{}
		w.fillSceneExtras(ours)
	}
	for _, t := range w.tracks {
		if t.cloth != nil {
			w.addCloth(t)
			continue
		}
		w.addBody(t, withPhysics)
		w.animateBody(t)
	}
	if withPhysics {
		w.addJoints()
		w.listExtensions()
	}
	return write(w.to, &w.doc, w.bin, w.options.Binary)
}

func (w *Writer) addBody(t *track, withPhysics bool) {
	body := &t.body
	t.node = w.addNode(noNode, body.Label(), w.global(body.Pose))
	if withPhysics {
		w.doc.Nodes[t.node].Extras.value = w.bodyExtras(body)
		if body.Motion != world.Static {
			w.doc.Nodes[t.node].Extensions.KHR = &physics{Motion: w.motionOf(body)}
		}
	}
	for _, shape := range body.Shapes {
		if shape.Type == world.Plane { // glTF's faces +Y
			normal := shape.Normal.Normalize()
			fromY := world.RotationFromX(normal).Mul(world.RotationFromX(world.Vec3{0, 1, 0}).Conjugate())
			shape.Pose = shape.Mul(world.Pose{Position: normal.Mul(shape.Offset / shape.Normal.Len()), Rotation: fromY})
			shape.Normal, shape.Offset = world.Vec3{0, 1, 0}, 0
		}
		if !poseFits(shape.Pose) || !fits(shape.Scale) || !fits(shape.HalfExtents) || !fits(world.Vec3{shape.Radius, shape.HalfHeight}) {
			w.warnings.Add("a shape of %.60q is left out: it has numbers that are not finite", body.Label())
			continue
		}
		index := w.addNode(t.node, body.Label()+" "+shape.Type.String(), w.local(shape.Pose))
		n := &w.doc.Nodes[index]
		if n.Mesh = w.shapeMesh(&shape, w.metres, lookOf(body, &shape)); shape.Scale != unitScale {
			n.Scale = &shape.Scale
		}
		if withPhysics {
			w.addCollider(index, &shape)
		}
	}
}
