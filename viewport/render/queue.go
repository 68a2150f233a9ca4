package render

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/physbed/physbed/world"
)

// style is what keeps copies of one geometry from being drawn together. Batches
// are drawn in its order: what moves tends to stand before scenery, and glass is last.
type style uint16

const (
	styleMirrored style = 1 << iota
	styleSmall
	styleOneSided
	styleCut
	styleLayer // and the next two bits count layers, from near to far, so that less is drawn and then covered
	_
	_
	styleScenery
	styleGlass
	styleCount
)

// layerAt is the style for a depth, as a share of the camera's distance.
func layerAt(share float64) style {
	return styleLayer * style(min(max(int(7*min(share, 2))-4, 0), 7))
}

// sight is a point of view: the camera's or the sun's.
type sight interface {
	// Sees takes a sphere, relative to the point of view.
	Sees(center world.Vec3, radius float64) bool
	// tolerance is the length that may be lost from a mesh there.
	tolerance(center world.Vec3, radius float64) float64
	// mirrors reports whether the picture is flipped, and so its triangles too.
	mirrors() bool
}

type batch struct {
	geometry  *geometry
	style     style
	instances []instance
	first     int // in the queue's sorted instances
}

// queue gathers one pass's instances into batches.
type queue struct {
	software bool
	backlog  int // triangles since the last wait
	models   *library
	batches  []batch
	sorted   []instance
	specks   *geometry // has no triangles: each of its instances is a point
	buffer   uint32
	drawn    int // triangles, since the picture was begun
}

func newQueue(models *library) *queue {
	q := &queue{models: models, specks: &geometry{}}
	gl.GenBuffers(1, &q.buffer)
	gl.GenVertexArrays(1, &q.specks.vertexArray)
	return q
}

func (q *queue) reset() {
	for i := range q.batches {
		b := &q.batches[i]
		b.geometry.queued[b.style], *b = 0, batch{instances: b.instances[:0]}
	}
	q.batches = q.batches[:0]
}

// add queues an item at a scale in pixels for each unit, and returns its instance for changes.
func (q *queue) add(it *item, at world.Vec3, scale float64, s style) *instance {
	placed, m := it.instance(at), it.model
	if it.boxed {
		placed, m = it.box(at), q.models.primitives[world.Box]
	}
	if !it.boxed && float64(it.margin)*scale > 0.6 && placed.dropScale(it.shape) {
		m = q.models.withMargin(it.shape, m.pivot)
	} else if it.mirrored {
		s |= styleMirrored
	}
	g := m.at(float64(it.girth) * scale)
	if g.twoSided {
		s &^= styleSmall
	}
	return q.push(g, s, placed)
}

func (q *queue) push(g *geometry, s style, placed instance) *instance {
	if n := len(q.batches); g.queued[s] == 0 {
		q.batches = slices.Grow(q.batches, 1)[:n+1] // with the room that an earlier pass left
		q.batches[n].geometry, q.batches[n].style, g.queued[s] = g, s, int32(n+1)
	}
	b := &q.batches[g.queued[s]-1]
	b.instances = append(b.instances, placed)
	return &b.instances[len(b.instances)-1]
}

// send sorts the batches by style and uploads them. Nothing may be added after it.
func (q *queue) send() {
	slices.SortStableFunc(q.batches, func(a, b batch) int { return cmp.Compare(a.style, b.style) })
	q.sorted = q.sorted[:0]
	for i := range q.batches {
		q.batches[i].first, q.sorted = len(q.sorted), append(q.sorted, q.batches[i].instances...)
	}
	gl.BindBuffer(gl.ARRAY_BUFFER, q.buffer)
	upload(gl.ARRAY_BUFFER, q.sorted, gl.STREAM_DRAW)
}

// draw uses the current program.
func (q *queue) draw(b *batch, from sight, bothSides bool) {
	g := b.geometry
	gl.BindVertexArray(g.vertexArray)
	gl.BindBuffer(gl.ARRAY_BUFFER, q.buffer)
	setEnabled(gl.CULL_FACE, !g.twoSided && !bothSides)
	if (b.style&styleMirrored != 0) != from.mirrors() {
		gl.FrontFace(gl.CCW)
	} else {
		gl.FrontFace(gl.CW) // the picture is upside down to OpenGL
	}
	pointAtInstances(b.first)
	switch {
	case g == q.specks:
		gl.DrawArrays(gl.POINTS, 0, int32(len(b.instances)))
	case g.pieces != nil:
		for i := range b.instances {
			pointAtInstances(b.first + i)
			q.drawPieces(g, &b.instances[i], from)
		}
	default:
		for from, run := 0, max(1, backlogLimit/max(g.triangles, 1)); from < len(b.instances); from += run {
			count := min(run, len(b.instances)-from)
			pointAtInstances(b.first + from)
			q.count(g.triangles * count)
			gl.DrawElementsInstanced(gl.TRIANGLES, int32(3*g.triangles), gl.UNSIGNED_INT, nil, int32(count))
		}
	}
}

// backlogLimit is how many triangles may wait to be filled in software, where each takes hundreds of bytes until it is.
const backlogLimit = 250_000

// count notes triangles that are about to be drawn.
func (q *queue) count(triangles int) {
	if q.drawn += triangles; q.software && q.backlog > 0 && q.backlog+triangles > backlogLimit {
		gl.Finish()
		q.backlog = 0
	}
	q.backlog += triangles
}

func (q *queue) drawPieces(g *geometry, placed *instance, from sight) {
	scale := math.Max(placed.column(0).Len(), math.Max(placed.column(1).Len(), placed.column(2).Len()))
	for i := range g.pieces {
		piece := &g.pieces[i]
		if center, radius := placed.apply(piece.Center), piece.Radius*scale; from.Sees(center, radius) {
			level := piece.Within(from.tolerance(center, radius) / scale)
			q.count(level.Count)
			gl.DrawElementsWithOffset(gl.TRIANGLES, int32(3*level.Count), gl.UNSIGNED_INT, uintptr(12*level.First))
		}
	}
}
