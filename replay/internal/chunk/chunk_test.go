package chunk

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/physbed/physbed/internal/frametest"
	"github.com/physbed/physbed/internal/wire"
	"github.com/physbed/physbed/world"
)

func packed(t testing.TB, frames []*world.Frame) *Packer {
	packer := NewPacker()
	flattener := wire.NewFlattener(func(wire.Record) {})
	for i, frame := range frames {
		flat, err := flattener.Flatten(frame, i == 0)
		if err != nil {
			t.Fatal(err)
		}
		packer.Add(flat, frame.Bodies, flattener.Types())
	}
	return packer
}

func unpackAll(payload []byte, frames int) error {
	unpacker, err := NewUnpacker(payload)
	for ; err == nil && frames > 0; frames-- {
		if err = unpacker.Next(func(wire.Record) error { return nil }); err == nil {
			unpacker.Flat()
		}
	}
	return err
}

// tumbling makes bodies with random velocities, in double precision, whose poses follow from those.
func tumbling(bodies, frames int) (all []*world.Frame) {
	const dt = 1.0 / 50
	random := rand.New(rand.NewPCG(1, 1))
	noise := func() world.Vec3 { return world.Vec3{random.Float64() + 1, random.Float64() + 1, random.Float64() + 1} }
	state := make([]world.Body, bodies)
	for i := range state {
		state[i] = world.Body{ID: world.ID(i), Pose: world.At(noise()), BodyDef: &world.BodyDef{}}
	}
	for range frames {
		for i := range state {
			b := &state[i]
			b.LinearVelocity, b.AngularVelocity = noise(), noise()
			b.Position = b.Position.Add(b.LinearVelocity.Mul(dt))
			b.Rotation = mgl64.QuatRotate(b.AngularVelocity.Len()*dt, b.AngularVelocity.Normalize()).Mul(b.Rotation).Normalize()
		}
		frame := world.NewFrame()
		frame.Bodies = append(frame.Bodies, state...)
		all = append(all, frame)
	}
	return all
}

func TestPosesThatFollowFromVelocitiesCostAlmostNothing(t *testing.T) {
	const bodies, frames = 100, 60
	// Six random doubles of 52 bits can't be compressed. The seven of a pose would double that.
	velocities := bodies * frames * 6 * 52 / 8
	if size := len(packed(t, tumbling(bodies, frames)).Finish()); size > velocities*5/4 {
		t.Errorf("%d bytes, of which velocities are %d", size, velocities)
	}
}

// Rows are written over the last frame's, and many contacts are coded on another goroutine.
func TestBodiesThatComeGoAndChangePlacesAmongManyContactsComeBack(t *testing.T) {
	random, frames := rand.New(rand.NewPCG(2, 2)), tumbling(200, 40)
	for n, frame := range frames {
		for i := 0; i < len(frame.Bodies); i += 3 {
			frame.Bodies[i] = frames[0].Bodies[i] // asleep
		}
		for i := range 400 {
			a, b := frame.Bodies[i%200], frame.Bodies[(i+1)%200]
			frame.Contacts = append(frame.Contacts, world.Contact{A: a.ID, B: b.ID, Position: b.Position, Depth: world.Some(random.Float64())})
		}
		switch gone := random.IntN(200); n % 8 {
		case 2:
			frame.Bodies = slices.Delete(frame.Bodies, gone, gone+1)
		case 4:
			frame.Bodies[gone], frame.Bodies = frame.Bodies[199], frame.Bodies[:199]
		case 6:
			slices.Reverse(frame.Bodies)
		}
	}
	unpacker, err := NewUnpacker(packed(t, frames).Finish())
	if err != nil {
		t.Fatal(err)
	}
	flattener := wire.NewFlattener(func(wire.Record) {})
	for n, frame := range frames {
		want, err := flattener.Flatten(frame, n == 0)
		if err = errors.Join(err, unpacker.Next(func(wire.Record) error { return nil })); err != nil {
			t.Fatal(err)
		}
		if got := unpacker.Flat(); !slices.EqualFunc(got.Sections[:], want.Sections[:], bytes.Equal) {
			t.Fatalf("frame %d differs", n)
		}
	}
}

func TestAnyResidualComesBack(t *testing.T) {
	values := []uint64{0, 1, 2, 1 << 31, 1<<32 - 1, 1 << 32, 1 << 62, 1 << 63, 1<<63 - 1, math.MaxUint64, 0x123456789abcdef}
	var out bitStream
	var symbols []byte
	for _, value := range values {
		for _, predicted := range values {
			symbols = append(symbols, out.put(value, predicted, 2, 8))
		}
	}
	in := bitStream{data: append(le.AppendUint64(out.data, out.pending), make([]byte, 9)...)}
	for i, symbol := range symbols {
		if want, got := values[i/len(values)], in.get(symbol, values[i%len(values)], 2); got != want {
			t.Fatalf("%#x came back as %#x", want, got)
		}
	}
}

func TestASmallPayloadThatUnpacksToAHugeOneIsRefused(t *testing.T) {
	zeros := make([]byte, 20<<20)
	bomb := appendSqueezed(nil, zeros)
	if _, err := Unsqueeze(appendSqueezed(nil, zeros[:1<<20])); !errors.Is(err, errBomb) {
		t.Errorf("a mesh: %v", err)
	}
	if _, err := NewUnpacker(bomb); !errors.Is(err, errBomb) {
		t.Errorf("a chunk: %v", err)
	}
	_, sizeBytes := binary.Uvarint(bomb)
	if _, err := Unsqueeze(append([]byte{100}, bomb[sizeBytes:]...)); err == nil {
		t.Error("a mesh that understates its size was accepted")
	}
	if plain, err := Unsqueeze(Squeeze(zeros)); err != nil || !bytes.Equal(plain, zeros) {
		t.Errorf("what the writer padded: %v", err)
	}

	packer := packed(t, nil)
	for _, v := range []int{0, 0, 0, 1 << 30} { // no records, no flags, no bodies, and a billion objects
		packer.control.put(v)
	}
	packer.patches.put(0)
	if err := unpackAll(packer.Finish(), 1); !errors.Is(err, errBomb) {
		t.Errorf("a billion rows: %v", err)
	}
}

// The fuzzer replaces one stream of a sound chunk, since it would get nowhere with compressed bytes.
func FuzzUnpacker(f *testing.F) {
	frames := append(frametest.Random(4).Frames(4), tumbling(8, 4)...)
	sound := packed(f, frames).out
	for i, one := range sound.list[:40] {
		f.Add(uint(i), one.data)
	}
	f.Fuzz(func(_ *testing.T, position uint, data []byte) {
		changed := streams{list: append([]*stream{}, sound.list...), bits: sound.bits}
		changed.list[position%uint(len(changed.list))] = &stream{data: data}
		_ = unpackAll(changed.pack(0), len(frames))
		_ = unpackAll(data, 1)
	})
}
