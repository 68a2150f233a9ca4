package chunk

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"math/rand/v2"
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
