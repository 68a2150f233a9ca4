// Package bulletfile reads the .bullet files that Bullet's serializer writes, in
// any precision, pointer size and byte order. It imports world.
//
// A file is a dump of C structs, followed by a description of them, the SDNA.
// Layouts differ even within one version, so everything is read by name.
package bulletfile

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/physbed/physbed/internal/bounded"
	"github.com/physbed/physbed/replay/internal/asset"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/bulletconv"
	"github.com/physbed/physbed/world/prop"
	"github.com/samber/lo"
)

const maxFileSize = 2 << 30 // Bullet itself counts bytes in an int

// Matches reports whether a file's first bytes are those of a .bullet file.
func Matches(head []byte) bool { return bytes.HasPrefix(head, []byte("BULLET")) }

// Read reads a file's one frame.
func Read(in io.Reader) (*world.Clip, error) {
	data, err := bounded.ReadAll(in, maxFileSize)
	if err != nil {
		return nil, err
	}
	f, err := parse(data)
	if err != nil {
		return nil, err
	}
	f.readSettings()
	f.readBodies()
	f.readMultibodies()
	f.readActivation()
	if settings := f.frame.Settings; settings.Gravity.Value == (world.Vec3{}) {
		settings.Up = bulletconv.GuessUp(f.frame.Bodies).Or(settings.Up)
	}
	f.readCloths()
	f.readConstraints()
	if f.err != nil {
		return nil, f.err
	}
	f.nameBodies()
	return &world.Clip{About: world.Info{Warnings: f.warnings}, Frames: []*world.Frame{f.frame}}, nil
}

// file is a file that is being turned into a frame.
type file struct {
	header
	chunks    []chunk
	byAddress map[uint64]prop.Object

	frame  *world.Frame
	bodyAt map[uint64]int // positions in the frame's bodies, by address
	leaves map[uint64]world.Shape
	sizes  map[uint64]int // of shapes, with all that they hold
	shapes int

	budget   int // of array items, since many objects can point at one huge array
	err      error
	warnings asset.Warnings
}

func parse(data []byte) (*file, error) {
	h, err := readHeader(data)
	if err != nil {
		return nil, err
	}
	chunks, description, err := splitChunks(h, data)
	if err != nil {
		return nil, err
	}
	dna, err := readSDNA(h, description)
	if err != nil {
		return nil, err
	}
	f := &file{
		header: h, chunks: chunks, byAddress: map[uint64]prop.Object{}, frame: world.NewFrame(), bodyAt: map[uint64]int{},
		leaves: map[uint64]world.Shape{}, sizes: map[uint64]int{}, budget: len(data) + 2*world.MaxShapes,
	}

	for i := range chunks {
		c := &chunks[i]
		var fits bool
		if c.Type, fits, err = dna.typeOf(*c); err != nil {
			return nil, err
		}
		if !fits {
			f.misfit(c)
		}

		f.byAddress[c.Address] = c.Object
	}
	if err := prop.Validate(lo.UniqMap(chunks, func(c chunk, _ int) *prop.Type { return c.Type })...); err != nil {
		return nil, fmt.Errorf("the file is damaged: %w", err)
	}
	relocate(h, chunks)
	return f, nil
}

// misfit cuts a chunk whose length its type doesn't explain to whole values.
func (f *file) misfit(c *chunk) {
	if slices.Contains([]string{"RBDY", "COBJ", "MBLC", "MBDY", "SBDY", "CONS", "SHAP", "DWLD"}, c.code) {
		f.warnings.Add("a %.60s has %d bytes where the file describes %d, so its later fields may be wrong; save it with a newer Bullet",
			c.Type.Name, len(c.Data), c.Type.Size)
	}
	if size := c.Type.Size; size > 0 {
		c.Data = c.Data[:size*max(0, min(c.count, len(c.Data)/size))]
	}
}

func (f *file) fail(format string, args ...any) { f.err = cmp.Or(f.err, fmt.Errorf(format, args...)) }

func (f *file) spend(items int) bool {
	if f.budget -= items; f.budget < 0 {
		f.fail("its objects point at the same arrays over and over: the file is damaged")
	}
	return f.err == nil
}

// each visits the chunks with a code, until something fails.
func (f *file) each(code string, visit func(prop.Object, view)) {
	for _, c := range f.chunks {
		if v := viewOf(c.Type, c.Data); c.code == code && v.exists() && f.err == nil {
			visit(c.Object, v)
		}
	}
}

func (f *file) readSettings() {
	settings := f.frame.Settings
	settings.Engine, settings.GroupNames = "bullet "+f.version, bulletconv.GroupNames
	if f.double {
		settings.FloatBits = 64
	}
	f.each("DWLD", func(raw prop.Object, v view) {
		f.frame.Raw, f.frame.Dt = raw, v.get("m_timeStep").maybe()
		settings.Gravity = v.get("m_gravity").maybeVector()
		if iterations := v.get("m_numIterations").integer(); iterations > 0 {
			settings.SolverIterations = world.Some(int(iterations))
		}
	})
	// Before 2.81 only the bodies knew the gravity.
	f.each("RBDY", func(_ prop.Object, v view) {
		if gravity := v.get("m_gravity_acceleration").vector(); !settings.Gravity.Known &&
			v.get("m_inverseMass").number() != 0 && gravity != (world.Vec3{}) {
			settings.Gravity = world.Some(gravity)
		}
	})
	settings.Up = world.UpFromGravity(settings.Gravity.Value)
	for _, c := range f.chunks {
		if c.code == "SHAP" || c.code == "ARAY" || c.code == "MBDY" || c.code == "SBMT" || c.code == "SBND" {
			f.frame.Owned = append(f.frame.Owned, c.Object)
		}
	}
}
