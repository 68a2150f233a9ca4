package chunk

import (
	"bytes"
	"math"

	"github.com/physbed/physbed/internal/wire"
)

// The reals of a contact's row.
const (
	lanePoint   = 0
	laneNormal  = 3
	laneDepth   = 6
	laneImpulse = 7
)

// contactModel codes the contacts that changed, in place of a program. They
// are most of a busy scene's bytes, and follow from the poses of their bodies.
type contactModel struct {
	history [3]poses // this frame's first
	lag     int      // 1 where an engine finds its contacts before it moves its bodies
	width   int

	guesses *stream
	normals [normalGuesses]*stream
	depths  *stream
	points  [pointGuesses]*stream
	impulse *stream

	touch touch
	posed posed // whose poses touch has, since a pair's contacts lie together
}

type posed struct {
	a, b  uint64
	lag   int
	valid bool
}

// nextFrame makes room for a frame's poses.
func (m *contactModel) nextFrame(flags wire.Flags, bodyCount int) *poses {
	m.history = [3]poses{m.history[2], m.history[0], m.history[1]}
	m.history[0].reset(bodyCount)
	m.width, m.posed = flags.Width(wire.WideContacts), posed{}
	return &m.history[0]
}

// restart begins a chunk.
func (m *contactModel) restart(next func() *stream) {
	for i := range m.history {
		m.history[i].reset(0)
	}
	m.guesses, m.depths, m.impulse = next(), next(), next()
	for i := range m.normals {
		m.normals[i] = next()
	}
	for i := range m.points {
		m.points[i] = next()
	}
}

func (m *contactModel) at(lane int) int { return wire.RealsStart + lane*m.width }

func (m *contactModel) vec(row []byte, lane int) vec { return vecAt(row, m.at(lane), m.width) }

func (m *contactModel) follow(old []byte) *touch {
	t := &m.touch
	t.point, t.normal = m.vec(old, lanePoint), m.vec(old, laneNormal)
	a, b, depth := le.Uint64(old), le.Uint64(old[8:]), realOfWidth(old, m.at(laneDepth), m.width)
	if pair := (posed{a, b, m.lag, true}); pair != m.posed {
		now, before := &m.history[m.lag], &m.history[m.lag+1]
		if len(before.ids) == 0 {
			before = now
		}
		t.a.before, t.a.now, t.b.before, t.b.now, m.posed = before.of(a), now.of(a), before.of(b), now.of(b), pair
	}
	t.a.set(t.point.sub(t.normal.times(depth)), t.normal)
	t.b.set(t.point, t.normal)
	return t
}

// best returns the guess that is nearest, and how near.
func best(guesses int, actual vec, enough float64, guess func(int) vec) (nearest int, value vec, least float64) {
	least = math.Inf(1)
	for i := 0; i < guesses && least > enough; i++ {
		v := guess(i)
		if miss := v.sub(actual); miss.dot(miss) < least/4 || i == 0 {
			nearest, value, least = i, v, miss.dot(miss)
		}
	}
	return nearest, value, least
}

func (m *contactModel) bestPoint(t *touch, row []byte) (int, vec, float64) {
	normal, depth := m.vec(row, laneNormal), realOfWidth(row, m.at(laneDepth), m.width)
	return best(pointGuesses, m.vec(row, lanePoint), 3e-12, func(i int) vec { return t.guessPoint(i, normal, depth) })
}

func (m *contactModel) encode(row, old []byte, out *bitStream) {
	t, normal := m.follow(old), m.vec(row, laneNormal)
	put := func(lane int, predicted float64, symbols *stream) {
		at := m.at(lane)
		symbols.data = append(symbols.data, out.put(load(row, at, m.width), bitsOfWidth(predicted, m.width), load(old, at, m.width), m.width))
	}
	putVec := func(lane int, v vec, symbols *stream) {
		put(lane, v.x, symbols)
		put(lane+1, v.y, symbols)
		put(lane+2, v.z, symbols)
	}
	normalGuess, v, _ := best(normalGuesses, normal, 2e-13, t.guessNormal)
	putVec(laneNormal, v, m.normals[normalGuess])
	depthGuess, v, _ := best(depthGuesses, vec{x: realOfWidth(row, m.at(laneDepth), m.width)}, 1e-13,
		func(i int) vec { return vec{x: t.guessDepth(i, normal)} })
	put(laneDepth, v.x, m.depths)
	pointGuess, v, _ := m.bestPoint(t, row)
	putVec(lanePoint, v, m.points[pointGuess])
	put(laneImpulse, realOfWidth(old, m.at(laneImpulse), m.width), m.impulse)
	m.guesses.data = append(m.guesses.data, byte(normalGuess<<4|pointGuess<<1|depthGuess))
}

// decode changes a row that holds the old contact.
func (m *contactModel) decode(row []byte, in *bitStream) bool {
	guesses := m.guesses.next()
	if m.guesses.spoilt || guesses>>4 >= normalGuesses {
		return false
	}
	normalGuess, pointGuess, depthGuess := int(guesses>>4), int(guesses>>1&7), int(guesses&1)
	t := m.follow(row)
	get := func(lane int, predicted float64, symbols *stream) {
		at := m.at(lane)
		store(row, at, m.width, in.get(symbols.next(), bitsOfWidth(predicted, m.width), load(row, at, m.width)))
	}
	getVec := func(lane int, v vec, symbols *stream) {
		get(lane, v.x, symbols)
		get(lane+1, v.y, symbols)
		get(lane+2, v.z, symbols)
	}
	getVec(laneNormal, t.guessNormal(normalGuess), m.normals[normalGuess])
	normal := m.vec(row, laneNormal)
	get(laneDepth, t.guessDepth(depthGuess, normal), m.depths)
	getVec(lanePoint, t.guessPoint(pointGuess, normal, realOfWidth(row, m.at(laneDepth), m.width)), m.points[pointGuess])
	get(laneImpulse, realOfWidth(row, m.at(laneImpulse), m.width), m.impulse)
	return !m.impulse.spoilt
}

// refine improves the matches of a table of contacts, and picks the lag that suits them.
func (m *contactModel) refine(t *tableEncoder) {
	var changed []int
	for i, old := range t.matches {
		if old < 0 || bytes.Equal(t.row(i), t.oldRow(old)) {
			continue
		}
		if t.matches[i] = m.nearest(t, i, old); t.matches[i] >= 0 {
			changed = append(changed, i)
		}
	}
	votes := 0
	for n := 0; n < len(changed); n += 1 + len(changed)/16 {
		var misses [2]float64
		for m.lag = range misses {
			_, _, misses[m.lag] = m.bestPoint(m.follow(t.oldRow(t.matches[changed[n]])), t.row(changed[n]))
		}
		if misses[0] < misses[1] {
			votes--
		} else if misses[1] < misses[0] {
			votes++
		}
	}
	if m.lag = 0; votes > 0 {
		m.lag = 1
	}
}

// nearest picks among the old contacts that differ only in their reals, which lie around that one.
func (m *contactModel) nearest(t *tableEncoder, i, around int) int {
	const reach = 4
	row, flags := t.row(i), m.at(laneImpulse+1)
	point, nearest, least := m.vec(row, lanePoint), -1, 0.0
	for old := max(0, around-reach); old <= around+reach && old < len(t.oldKeys); old++ {
		if t.oldKeys[old] != t.keys[i] {
			continue
		}
		before := t.oldRow(old)
		if le.Uint64(before) != le.Uint64(row) || le.Uint64(before[flags:]) != le.Uint64(row[flags:]) {
			continue
		}
		if miss := m.vec(before, lanePoint).sub(point); nearest < 0 || miss.dot(miss) < least {
			nearest, least = old, miss.dot(miss)
		}
	}
	return nearest
}
