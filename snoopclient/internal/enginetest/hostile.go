package enginetest

import (
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/physbed/physbed/replay/scenejson"
	"github.com/physbed/physbed/snoopclient/kit"
	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/physbed/physbed/world"
)

// CheckFrame requires what every consumer relies on, however damaged the game was.
func CheckFrame(t testing.TB, frame *world.Frame) {
	t.Helper()
	ids := map[world.ID]bool{}
	unique := func(id world.ID) {
		if ids[id] {
			t.Fatalf("two objects have the id %d", id)
		}
		ids[id] = true
	}
	for _, body := range frame.Bodies {
		unique(body.ID)
		for _, shape := range body.Shapes {
			if shape.Type >= world.Hull && shape.Type <= world.Heightfield {
				require.NoError(t, shape.Mesh.Validate())
			}
		}
	}
	for _, cloth := range frame.Cloths {
		unique(cloth.ID)
		require.NoError(t, cloth.Validate())
	}
	known := func(what string, a, b world.ID) {
		if !ids[a] && a != world.NoBody || !ids[b] && b != world.NoBody {
			t.Fatalf("a %s is between %d and %d, and the frame lacks one", what, a, b)
		}
	}
	joints := map[world.ID]bool{}
	for _, joint := range frame.Joints {
		if joints[joint.ID] {
			t.Fatalf("two joints have the id %d", joint.ID)
		}
		joints[joint.ID] = true
		known("joint", joint.A, joint.B)
	}
	for _, contact := range frame.Contacts {
		known("contact", contact.A, contact.B)
	}
	for _, pair := range frame.Pairs {
		known("pair", pair.A, pair.B)
	}
}

// Fuzz copies a game's memory, damages the words that an adapter reads, and
// requires sound frames or errors, and the whole world once the damage is undone.
// aim tells a target where its world is.
func Fuzz(f *testing.F, game memory.Space, adapter string, aim func(*kit.Target)) {
	image, err := memory.Capture(game, func(m memory.Mapping) bool { return m.End-m.Start < 64<<20 })
	require.NoError(f, err)
	for i := range image {
		image[i].File = "" // spares each run a look for debug info
	}
	victim := &victim{image: image, aim: aim}
	adapters, _ := kit.Adapters(victim.target())
	victim.adapter = adapters[slices.IndexFunc(adapters, func(a kit.Adapter) bool { return a.Name() == adapter })]
	healthy := victim.learnWords(f)

	for seed := range uint64(12) {
		var edits []byte
		for i := range 4 << (seed % 6) {
			edits = binary.LittleEndian.AppendUint64(edits, (seed<<16+uint64(i))*0x9e3779b97f4a7c15)
		}
		f.Add(edits)
	}
	f.Fuzz(func(t *testing.T, edits []byte) {
		before, snapshot := victim.findHealthy(t), memory.NewSnapshot(image)
		readChecked(t, before, snapshot)
		undo := victim.damage(edits)
		defer undo()
		if frame := readChecked(t, before, snapshot); frame != nil {
			require.NoError(t, scenejson.NewWriter(io.Discard, scenejson.Options{NoRaw: true}).Write(frame))
		}
		for _, found := range victim.find(t) {
			readChecked(t, found, memory.NewSnapshot(image))
		}
		undo()
		if frame := readChecked(t, before, snapshot); len(frame.Bodies) != len(healthy.Bodies) || len(frame.Contacts) != len(healthy.Contacts) {
			t.Fatalf("the mended world has %d bodies and %d contacts: %q", len(frame.Bodies), len(frame.Contacts), frame.Notes)
		}
	})
}

func readChecked(t testing.TB, from kit.World, snapshot *memory.Snapshot) *world.Frame {
	require.NoError(t, snapshot.Begin())
	frame, err := from.Read(snapshot, nil)
	if errors.Is(err, kit.ErrWorldGone) {
		return nil
	}
	require.NoError(t, err)
	CheckFrame(t, frame)
	return frame
}

type victim struct {
	image   memory.Image
	aim     func(*kit.Target)
	adapter kit.Adapter
	words   [][]byte // within image
	places  []uint64 // of the words
}

func (v *victim) target() *kit.Target {
	target, _ := kit.NewTarget(v.image) // an image always has its map
	v.aim(target)
	return target
}

func (v *victim) find(t testing.TB) []kit.World {
	worlds, _ := v.adapter.Find(t.Context(), v.target()) // damage may well be refused
	return worlds
}

func (v *victim) findHealthy(t testing.TB) kit.World {
	worlds, err := v.adapter.Find(t.Context(), v.target())
	if len(worlds) == 0 {
		t.Fatalf("the healthy world is not found: %v", err)
	}
	return worlds[0]
}

// learnWords finds the words in a burst that look like pointers or counts.
func (v *victim) learnWords(t testing.TB) *world.Frame {
	recorder := &Recorder{Reader: v.image}
	found, snapshot := v.findHealthy(t), memory.NewSnapshot(recorder)
	frame := readChecked(t, found, snapshot)
	require.NoError(t, snapshot.Begin())
	for _, segment := range v.image {
		for _, r := range recorder.Last {
			for at := max(r.Address, segment.Start) &^ 7; at+8 <= min(r.Address+uint64(len(r.Data)), segment.End); at += 8 {
				word := segment.Data[at-segment.Start:][:8]
				if value := binary.LittleEndian.Uint64(word); value != 0 && value>>47 == 0 {
					v.words, v.places = append(v.words, word), append(v.places, at)
				}
			}
		}
	}
	return frame
}

// damage makes one edit for each eight bytes: which word, how, and with what.
func (v *victim) damage(edits []byte) (undo func()) {
	le := binary.LittleEndian
	var undos []func() // run in reverse, since two ranges of a burst may list one word
	for ; len(edits) >= 8; edits = edits[8:] {
		which, with := int(le.Uint32(edits)&0xffffff)%len(v.words), uint64(le.Uint32(edits[4:]))
		old, other := le.Uint64(v.words[which]), int(with)%len(v.words)
		undos = append(undos, func() { le.PutUint64(v.words[which], old) })
		values := []uint64{
			0, with, with << 32, with<<32 | with, old&^0xffffffff | with%40, old&0xffffffff | with%40<<32, old + with%256 - 128,
			le.Uint64(v.words[other]), v.places[other], le.Uint64(v.words[(which+int(with%64))%len(v.words)]),
		}
		le.PutUint64(v.words[which], values[int(edits[3])%len(values)])
	}
	return func() {
		for _, undo := range slices.Backward(undos) {
			undo()
		}
	}
}

// Recorder is a reader that remembers its last batch.
type Recorder struct {
	memory.Reader
	Last []memory.Range
}

// Read implements [memory.Reader].
func (r *Recorder) Read(ranges []memory.Range) error {
	r.Last = append(r.Last[:0], ranges...)
	return r.Reader.Read(ranges)
}
