package scenejson

import (
	"cmp"
	"io"
	"slices"
	"strconv"
	"weak"

	"github.com/physbed/physbed/world"
)

// Options say how to write.
type Options struct {
	Lines bool // JSON lines, and not one document
	NoRaw bool // leave out the engine's raw fields
	Repro world.Repro
}

// Writer writes frames one at a time. The text is whole only after [Writer.Close].
type Writer struct {
	to       io.Writer
	encoder  encoder
	settings *world.Settings // the last that were written
}

// NewWriter writes nothing until the first frame comes.
func NewWriter(to io.Writer, options Options) *Writer {
	return &Writer{to: to, encoder: encoder{
		options: options, meshKeys: map[weak.Pointer[world.Mesh]]string{}, usedKeys: map[string]bool{},
	}}
}

// Write adds a frame, with the meshes and settings that are new in it.
func (w *Writer) Write(f *world.Frame) error {
	e := &w.encoder
	e.frame = f
	if w.settings == nil {
		w.writeHeader(f)
	} else if !e.options.Lines {
		e.put(",")
	}
	e.lineBreak("  ")
	e.put("{")
	w.writeContext(f)
	e.writeKeys(&f.FrameData)
	e.put("}")
	if e.options.Lines {
		e.put("\n")
	}
	return w.flush()
}

// Close ends the text. It doesn't close what it writes to.
func (w *Writer) Close() error {
	if w.settings == nil {
		w.writeHeader(world.NewFrame())
	}
	if !w.encoder.options.Lines {
		w.encoder.put("\n]}\n")
	}
	return w.flush()
}

func (w *Writer) flush() error {
	_, err := w.to.Write(w.encoder.out)
	w.encoder.out = w.encoder.out[:0]
	return err
}

func (w *Writer) writeHeader(first *world.Frame) {
	e := &w.encoder
	e.put(`{"physbed":` + strconv.Itoa(version))
	e.writeKeys(&e.options.Repro)
	e.lineBreak(" ")
	w.writeContext(first)
	if e.options.Lines {
		e.put("}\n")
		return
	}
	e.lineBreak(" ")
	e.put(`"frames":[`)
}

func (w *Writer) writeContext(f *world.Frame) {
	e := &w.encoder
	if f.Settings != w.settings {
		e.key("world")
		e.put("{")
		// A world adds to the last one, so leaving a key out would not take it away.
		if w.settings != nil && slices.ContainsFunc(keysOf(f.Settings), func(k key) bool {
			return k.omit(f.Settings) && !k.omit(w.settings)
		}) {
			e.key(replacesKey)
			e.put("true")
		}
		e.writeKeys(f.Settings)
		e.put("}")
		w.settings = f.Settings
	}
	fresh := e.nameMeshes(f)
	if len(fresh) == 0 {
		return
	}
	e.lineBreak(" ")
	e.put(`"meshes":{`)
	for _, mesh := range fresh {
		e.lineBreak("    ")
		e.key(e.meshKeys[weak.Make(mesh)])
		writeMesh(e, mesh)
	}
	e.put("}")
}

// nameMeshes gives a key to each of the frame's meshes that has none, and returns those.
func (e *encoder) nameMeshes(f *world.Frame) (fresh []*world.Mesh) {
	name := func(s *world.Shape) {
		if s == nil || s.Mesh == nil || e.meshKeys[weak.Make(s.Mesh)] != "" {
			return
		}
		key := appendText(nil, s.Mesh.Name)
		unique := s.Mesh.Name
		for n := len(e.usedKeys) + 1; unique == "" || e.usedKeys[string(key)]; n++ {
			unique = cmp.Or(s.Mesh.Name, s.Type.String()) + " " + strconv.Itoa(n)
			key = appendText(nil, unique)
		}
		// Keys are compared as written, since invalid bytes all become one character.
		e.usedKeys[string(key)], e.meshKeys[weak.Make(s.Mesh)] = true, unique
		fresh = append(fresh, s.Mesh)
	}
	for i := range f.Bodies {
		for j := range f.Bodies[i].Shapes {
			name(&f.Bodies[i].Shapes[j])
		}
	}
	for i := range f.Casts {
		name(f.Casts[i].Shape)
	}
	return fresh
}
