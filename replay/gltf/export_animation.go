package gltf

import (
	"math"
	"slices"

	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

const (
	maxKeys = 20_000_000
	// maxClothKeys bounds a cloth's morph targets, whose weights grow with the square of their number.
	maxClothKeys = 200
)

// track is a body or a cloth over time. It has keys for the frames in which it was there and finite.
type track struct {
	body   world.Body // as first seen
	cloth  *world.Cloth
	node   int
	frames []int
	poses  []world.Pose
	points [][]world.Vec3
}

func (w *Writer) addTime(frame *world.Frame) {
	now, step := lo.Ternary(frame.Time.Known, frame.Time, frame.WallTime), frame.Dt.Value
	if now.Known && w.last.Known {
		step = now.Value - w.last.Value
	}
	if w.last = now; step <= 0 || step > 60 || math.IsNaN(step) {
		step = 1.0 / 60
	}
	if len(w.times) == 0 {
		w.times = []float32{0}
		return
	}
	previous := w.times[len(w.times)-1]
	w.times = append(w.times, max(previous+float32(step), math.Nextafter32(previous, math.MaxFloat32)))
}

func (w *Writer) trackFor(ref world.Ref, fresh track) *track {
	t := w.trackOf[ref]
	if t == nil {
		t = &fresh
		w.trackOf[ref], w.tracks = t, append(w.tracks, t)
	}
	t.frames = append(t.frames, len(w.times)-1)
	return t
}

func (w *Writer) addKeys(frame *world.Frame) {
	const lost = "%.60q is left out where it has numbers that are not finite, which glTF can't hold"
	for _, body := range frame.Bodies {
		if !poseFits(body.Pose) {
			w.warnings.Add(lost, body.Label())
			continue
		}
		t := w.trackFor(world.BodyRef(body.ID), track{body: body})
		t.poses = append(t.poses, w.global(body.Pose))
		w.keys++
	}
	for _, cloth := range frame.Cloths {
		ref := world.Ref{Kind: world.KindCloth, ID: cloth.ID}
		switch known := w.trackOf[ref]; {
		case slices.ContainsFunc(cloth.Points, func(point world.Vec3) bool { return !fits(point) }):
			w.warnings.Add(lost, cloth.Label())
		case len(cloth.Triangles) > 0 && (known == nil || len(known.cloth.Points) == len(cloth.Points)):
			t := w.trackFor(ref, track{cloth: &cloth})
			t.points = append(t.points, cloth.Points)
			w.keys += len(cloth.Points) / 2
		}
	}
}

func (w *Writer) addChannel(node int, path, interpolation string, frames []int, kind string, values []float32) {
	if w.doc.Animations == nil {
		w.doc.Animations = []animation{{Name: "physbed"}}
	}
	addTimes := func() *int {
		times := lo.Map(frames, func(frame, _ int) float32 { return w.times[frame] })
		return new(w.addFloats("SCALAR", times, 0))
	}
	var input int
	if len(frames) == len(w.times) {
		input = *w.remember("every frame", addTimes)
	} else {
		input = *addTimes()
	}
	a := &w.doc.Animations[0]
	c := channel{Sampler: len(a.Samplers)}
	c.Target.Node, c.Target.Path = node, path
	a.Channels, a.Samplers = append(a.Channels, c), append(a.Samplers, sampler{input, w.addFloats(kind, values, 0), interpolation})
}

func (w *Writer) animateBody(t *track) {
	w.animatePresence(t)
	if !slices.ContainsFunc(t.poses, func(pose world.Pose) bool { return pose != t.poses[0] }) {
		return
	}
	var positions, rotations []float32
	previous := t.poses[0].Rotation
	for _, pose := range t.poses {
		if pose.Rotation.Dot(previous) < 0 { // the same turn, but tools would go the long way to it
			pose.Rotation = pose.Rotation.Scale(-1)
		}
		previous = pose.Rotation
		positions, rotations = appendFloats(positions, pose.Position[:]), appendFloats(rotations, arrayOf(pose.Rotation)[:])
	}
	w.addChannel(t.node, "translation", "", t.frames, "VEC3", positions)
	w.addChannel(t.node, "rotation", "", t.frames, "VEC4", rotations)
}

// animatePresence shrinks an object to nothing while it isn't there.
func (w *Writer) animatePresence(t *track) {
	if len(t.frames) == len(w.times) {
		return
	}
	var frames []int
	var scales []float32
	key := func(frame int, scale float32) {
		frames, scales = append(frames, frame), append(scales, scale, scale, scale)
	}
	if t.frames[0] > 0 {
		key(0, 0)
	}
	for i, frame := range t.frames {
		if i == 0 || t.frames[i-1] != frame-1 {
			key(frame, 1)
		}
		if next := frame + 1; next < len(w.times) && (i == len(t.frames)-1 || t.frames[i+1] != next) {
			key(next, 0)
		}
	}
	w.addChannel(t.node, "scale", "STEP", frames, "VEC3", scales)
}

// addCloth animates by morph targets, which Blender shows as shape keys.
func (w *Writer) addCloth(t *track) {
	t.node = w.addNode(noNode, t.cloth.Label(), world.Pose{Rotation: w.upright})
	index := w.addMesh(scaled(t.points[0], w.metres), nil, t.cloth.Triangles, clothLook)
	w.doc.Nodes[t.node].Mesh = index
	w.animatePresence(t)
	count := min(len(t.frames), maxClothKeys)
	if count < 2 {
		return
	}
	part := &w.doc.Meshes[*index].Primitives[0]
	frames, weights := make([]int, count), make([]float32, count*count)
	for i := range count {
		key := i * (len(t.frames) - 1) / (count - 1)
		var moves []float32
		for j, point := range t.points[key] {
			moves = appendFloats(moves, new(point.Sub(t.points[0][j]).Mul(w.metres))[:])
		}
		part.Targets = append(part.Targets, map[string]int{"POSITION": w.addFloats("VEC3", moves, vertexData)})
		frames[i], weights[i*count+i] = t.frames[key], 1
	}
	w.addChannel(t.node, "weights", "", frames, "SCALAR", weights)
}
