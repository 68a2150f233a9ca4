package chunk

import "github.com/physbed/physbed/internal/wire"

// A row of the directory is a row of the objects section, then a u32 that says
// how the object's bytes are coded, and padding.
const (
	directoryStride = wire.ObjectSize + 8

	placeAlone = 0 // in a table of objects like it
	placeLoose = 1 // as a patch to the last frame's object at its address
	placeBody  = 2 // plus a body's position: in one row with that body
)

// Limits on one chunk.
const (
	maxGroups  = 256 // in a frame
	maxTables  = 4096
	maxStreams = 1 << 20
)

// group is the bodies or objects of a frame whose rows are made of the same parts.
type group struct {
	signature string // names its table from frame to frame
	stride    int
	bodySize  int   // of the body that starts each row, or zero
	bodies    []int // each row's body
	parts     []part
	objects   []int // for each row and part, a position in the directory
}

type part struct {
	typeNumber uint32
	at, size   int
}

func (g *group) count() int {
	if g.bodySize > 0 {
		return len(g.bodies)
	}
	return len(g.objects)
}

// layout says in which row each body and raw object of a frame lies. Writer and
// reader work it out alike from the directory.
type layout struct {
	flags     wire.Flags
	bodyCount int
	groups    []*group
	loose     []int
	starts    []int // of each object in the data section, and last its size
}

func padded(size int) int { return (size + 7) &^ 7 }

func directoryRow(directory []byte, i int) (object wire.Object, place int) {
	row := directory[i*directoryStride:]
	return wire.ObjectAt(row), int(le.Uint32(row[wire.ObjectSize:]))
}

// newLayout reports false for a directory that is over the limits.
func newLayout(flags wire.Flags, bodyCount int, directory []byte) (*layout, bool) {
	count := len(directory) / directoryStride
	l := &layout{flags: flags, bodyCount: bodyCount, starts: make([]int, count+1)}
	// Each body's objects form a list, in the directory's order.
	first, next := make([]int32, bodyCount), make([]int32, count)
	for i := count - 1; i >= 0; i-- {
		if _, place := directoryRow(directory, i); place-placeBody >= bodyCount {
			return nil, false
		} else if place >= placeBody {
			next[i], first[place-placeBody] = first[place-placeBody], int32(i+1)
		}
	}
	grouper := grouper{layout: l, directory: directory, bySignature: map[string]*group{}}
	var objects []int
	for body, link := range first {
		for objects = objects[:0]; link != 0; link = next[link-1] {
			objects = append(objects, int(link-1))
		}
		if !grouper.add(body, objects) {
			return nil, false
		}
	}
	for i := range count {
		object, place := directoryRow(directory, i)
		l.starts[i+1] = l.starts[i] + int(object.Size)
		if place == placeLoose {
			l.loose = append(l.loose, i)
		} else if place == placeAlone && !grouper.add(-1, append(objects[:0], i)) {
			return nil, false
		}
	}
	return l, true
}

type grouper struct {
	*layout
	directory   []byte
	bySignature map[string]*group
	signature   []byte
}

// add places a row made of a body, or -1 for none, and objects.
func (g *grouper) add(body int, objects []int) bool {
	g.signature = g.signature[:0]
	if body >= 0 {
		g.signature = append(g.signature, byte(g.flags&bodyWidths))
	}
	for _, i := range objects {
		g.signature = append(g.signature, g.directory[i*directoryStride+8:][:8]...) // its type and size
	}
	into := g.bySignature[string(g.signature)]
	if into == nil {
		into = &group{signature: string(g.signature)}
		if body >= 0 {
			into.bodySize, into.stride = g.flags.BodySize(), g.flags.BodySize()+outlineSize
		}
		for _, i := range objects {
			object, _ := directoryRow(g.directory, i)
			into.parts = append(into.parts, part{object.Type, into.stride, int(object.Size)})
			into.stride += padded(int(object.Size))
		}
		if into.stride == 0 || into.stride > maxStride || len(g.groups) == maxGroups {
			return false
		}
		g.bySignature[into.signature], g.groups = into, append(g.groups, into)
	}
	if into.objects = append(into.objects, objects...); body >= 0 {
		into.bodies = append(into.bodies, body)
	}
	return true
}

const bodyWidths = wire.WideContacts - 1

// gather copies the body and objects of a group's row i into row.
func (g *group) gather(row []byte, i int, flat *wire.Flat, outlines []outline) {
	if g.bodySize > 0 {
		copy(row, flat.Sections[wire.Bodies][g.bodies[i]*g.bodySize:][:g.bodySize])
		copy(row[g.bodySize:], outlines[g.bodies[i]].bytes[:])
	}
	for j, part := range g.parts {
		if flat.Raws[g.objects[i*len(g.parts)+j]].Append(row[:part.at]); part.size%8 != 0 {
			clear(row[part.at+part.size : part.at+padded(part.size)])
		}
	}
}

// scatterBodies and scatterObjects undo gather.
func (l *layout) scatterBodies(g *group, t *table, bodies []byte) {
	for i, body := range g.bodies {
		copy(bodies[body*g.bodySize:][:g.bodySize], t.row(i))
	}
}

func (l *layout) scatterObjects(g *group, t *table, data []byte) {
	for i, object := range g.objects {
		part := g.parts[i%len(g.parts)]
		copy(data[l.starts[object]:][:part.size], t.row(i / len(g.parts))[part.at:])
	}
}
