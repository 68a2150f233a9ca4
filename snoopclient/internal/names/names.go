// Package names gives snooped bodies what their user pointers lead to: a name, an owner, an asset and
// pinned properties. Only those values enter a frame, and never the game's objects. It may import kit,
// memory, schema and world.
package names

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/physbed/physbed/snoopclient/kit"
	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
	"github.com/samber/lo"
)

const (
	// A name seldom changes, so each frame reads again only those of a few bodies, and of those that are new.
	refreshedPerFrame = 16
	youngFrames       = 3
	maxGuessBytes     = 256 << 20
)

// Namer serves one world. [Namer.Apply] is for one goroutine, and the rest for any.
type Namer struct {
	source  kit.UserData
	space   memory.Space
	objects *objects

	naming    world.Naming
	frames    int
	guessedAt int // how many bodies had a user pointer then
	guessed   string
	bodies    []entry // by position in the last frame

	mutex      sync.Mutex
	pointers   map[world.ID]uint64
	candidates []world.NameCandidate
}

type entry struct {
	id           world.ID
	born         int
	pointer      uint64
	label        kit.Label
	plain, named *world.BodyDef
	pinned       []world.Property
}

// New reads user pointers from a source's bodies.
func New(source kit.UserData, target *kit.Target) *Namer {
	return &Namer{source: source, space: target.Space, objects: newObjects(target), pointers: map[world.ID]uint64{}}
}

// Apply changes a frame that has not been handed over yet.
func (n *Namer) Apply(frame *world.Frame, naming world.Naming) {
	if !reflect.DeepEqual(naming, n.naming) {
		n.naming, n.bodies = naming, nil
	}
	n.frames++
	n.align(frame)
	snapshot := memory.NewSnapshot(n.space)
	snapshot.Budget = maxGuessBytes
	turns, withPointer := 1+len(n.bodies)/refreshedPerFrame, 0
	due := func(i int) bool { return n.frames-n.bodies[i].born < youngFrames || (i+n.frames)%turns == 0 }
	for i := range n.bodies {
		if due(i) {
			n.setPointer(&n.bodies[i], n.source.UserData(&frame.Bodies[i]))
		}
		if n.bodies[i].pointer != 0 {
			withPointer++
		}
	}
	// A level that is still loading has too few bodies to go by.
	all := naming.Name == "" && withPointer > 2*n.guessedAt && (n.guessed == "" || n.guessedAt < sampleSize) && n.guess(frame, snapshot.Borrow, withPointer)
	for i := range n.bodies {
		e, body := &n.bodies[i], &frame.Bodies[i]
		if all || due(i) {
			if label := n.labelOf(snapshot.Borrow, e); label != e.label {
				e.label, e.plain = label, nil
			}
		}
		if e.plain != body.BodyDef {
			e.plain, e.named = body.BodyDef, n.named(body, e.label)
		}
		body.BodyDef = e.named
		if len(naming.Pinned) > 0 && (!body.Asleep || due(i)) {
			e.pinned = n.pinnedOf(e.pointer)
		}
		body.Properties = append(body.Properties, e.pinned...)
	}
}

// align puts the entries in the frame's order, which they mostly are in already.
func (n *Namer) align(frame *world.Frame) {
	same := 0
	for same < min(len(n.bodies), len(frame.Bodies)) && n.bodies[same].id == frame.Bodies[same].ID {
		same++
	}
	rest := lo.KeyBy(n.bodies[same:], func(e entry) world.ID { return e.id })
	n.bodies = n.bodies[:same]
	for i := same; i < len(frame.Bodies); i++ {
		id := frame.Bodies[i].ID
		e, known := rest[id]
		if delete(rest, id); !known {
			e = entry{id: id, born: n.frames}
		}
		n.bodies = append(n.bodies, e)
	}
	for _, gone := range rest {
		n.setPointer(&gone, 0)
	}
}

func (n *Namer) setPointer(e *entry, pointer uint64) {
	if e.pointer == pointer {
		return
	}
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if e.pointer, n.pointers[e.id] = pointer, pointer; pointer == 0 {
		delete(n.pointers, e.id)
	}
}

// guess reports whether it has changed its mind.
func (n *Namer) guess(frame *world.Frame, read bytesAt, withPointer int) bool {
	var sample []uint64
	engines := map[uint64]bool{frame.Raw.Address: true}
	pointing := slices.DeleteFunc(slices.Clone(n.bodies), func(e entry) bool { return e.pointer == 0 })
	for i := range min(sampleSize, len(pointing)) {
		e := pointing[i*len(pointing)/min(sampleSize, len(pointing))]
		sample, engines[frame.Body(e.id).Raw.Address] = append(sample, e.pointer), true
	}
	candidates, before := guess(read, sample, func(address uint64) bool { return engines[address] }), n.guessed
	if n.guessedAt, n.guessed = withPointer, ""; len(candidates) > 0 {
		n.guessed = candidates[0].Path
	}
	n.mutex.Lock()
	defer n.mutex.Unlock()
	n.candidates = candidates
	return n.guessed != before
}

func (n *Namer) labelOf(read bytesAt, e *entry) (label kit.Label) {
	if e.pointer == 0 {
		return label
	}
	label.Owner, label.Asset = n.text(read, e.pointer, n.naming.Owner), n.text(read, e.pointer, n.naming.Asset)
	if n.naming.Name == world.NoNames {
		return label
	}
	if label.Name = n.text(read, e.pointer, cmp.Or(n.naming.Name, n.guessed)); n.naming.Name == "" && !wordLike(label.Name) {
		label.Name = ""
	}
	if class := n.objects.classAt(e.pointer); label.Name == "" && class != nil {
		label.Name = class.Name + idSuffix(e.id)
	}
	return label
}

func idSuffix(id world.ID) string { return " " + strconv.FormatInt(int64(id), 10) }

func (n *Namer) text(read bytesAt, pointer uint64, where string) string {
	if p, ok := parsePath(where); ok {
		return p.read(read, pointer)
	} else if where == "" {
		return ""
	}
	if node, ok := n.objects.field(pointer, where); ok && node.Form == prop.Text {
		return node.Text
	} else if ok && node.Form != prop.Unreadable {
		return node.String()
	}
	return ""
}

// named leaves alone a name that the engine or the SDK gave.
func (n *Namer) named(body *world.Body, label kit.Label) *world.BodyDef {
	if label == (kit.Label{}) {
		return body.BodyDef
	}
	def := *body.BodyDef
	def.Owner, def.Asset = cmp.Or(def.Owner, label.Owner), cmp.Or(def.Asset, label.Asset)
	if label.Name != "" && strings.HasSuffix(def.Name, idSuffix(body.ID)) {
		def.Name, def.NameGuessed = label.Name, n.naming.Name == "" && !strings.HasSuffix(label.Name, idSuffix(body.ID))
	}
	return &def
}

func (n *Namer) pinnedOf(pointer uint64) (pinned []world.Property) {
	for _, path := range n.naming.Pinned {
		node, ok := n.objects.field(pointer, path)
		if len(node.Names) > 0 {
			node.Value = prop.TextValue(node.String())
		}
		if ok && node.Form >= prop.Boolean && node.Form <= prop.Text {
			pinned = append(pinned, world.Property{Name: strings.NewReplacer(".", "_", "::", "_", "[", "_", "]", "").Replace(path), Value: node.Value})
		}
	}
	return pinned
}

// Candidates lists the paths that may lead to names, the one in use first.
func (n *Namer) Candidates() []world.NameCandidate {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	return n.candidates
}

// Object presents the game's object of a body, as it is now. The first call reads the game's debug info.
func (n *Namer) Object(body world.ID) (prop.Node, bool) {
	n.mutex.Lock()
	pointer := n.pointers[body]
	n.mutex.Unlock()
	object := n.objects.at(pointer, "")
	if !object.Captured() {
		return prop.Node{}, false
	}
	return object.Node("", n.objects), true
}

// Problem says why a field that was asked for can't be read, or is empty.
func (n *Namer) Problem() string {
	for _, where := range append([]string{n.naming.Name, n.naming.Owner, n.naming.Asset}, n.naming.Pinned...) {
		if _, plain := parsePath(where); plain || where == "" || where == world.NoNames {
			continue
		}
		if _, err := n.objects.info(); err != nil {
			return "the field " + where + " can't be read, since the game has no debug info; snoop a build that has it, or give a path of offsets, such as 0x8/text"
		}
		has := func(e entry) bool { _, ok := n.objects.field(e.pointer, where); return ok }
		if len(n.bodies) > 0 && !slices.ContainsFunc(n.bodies, has) {
			return "no body's user pointer leads to an object with the field " + where + "; for a class with no vtable, write CLASS::" + where
		}
	}
	return ""
}
