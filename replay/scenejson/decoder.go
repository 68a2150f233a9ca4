package scenejson

import (
	"fmt"
	"slices"

	"github.com/physbed/physbed/world"
)

// version is the value of the key "physbed".
const version = 1

const maxWarnings = 20

// decoder reads one top-level value after another, and keeps what they add up to.
type decoder struct {
	scanner
	settings *world.Settings
	copied   int // objects that updates have carried over, in this top-level value
	meshes   map[string]*world.Mesh
	repro    world.Repro
	frames   int64
	last     *world.Frame
	name     string

	warnings []string
	warned   map[string]bool

	lanes [4]float64 // room for the vector that is being read

	// Of the frame that is being read:
	ids    map[world.Ref]bool
	shapes int

	// Definitions, by the text of their keys. See shared.
	definitions, oldDefinitions map[string]any
	definition, scratch         []byte
	definitionDepth             int
}

func newDecoder() *decoder {
	return &decoder{
		settings: world.DefaultSettings(), meshes: map[string]*world.Mesh{}, warned: map[string]bool{},
		ids: map[world.Ref]bool{}, scratch: make([]byte, 0, 1024),
	}
}

// warn reports each topic once.
func (d *decoder) warn(topic, problem string) {
	if d.warned[topic] || len(d.warnings) >= maxWarnings {
		return
	}
	d.warned[topic] = true
	line, key := d.place()
	d.warnings = append(d.warnings, (&syntaxError{line: line, key: key, problem: problem}).Error())
}

func (d *decoder) claim(kind world.Kind, id world.ID) {
	ref := world.Ref{Kind: kind, ID: id}
	if d.ids[ref] {
		d.fail("the id %d is used twice in this frame; give each its own (bodies and cloths share one range)", id)
	}
	d.ids[ref] = true
}

// locate finds where the named keys' values start in the object that comes next.
func (d *decoder) locate(names ...string) map[string]int {
	start, found := d.at, map[string]int{}
	d.object(func(name []byte) {
		if d.peek() != 'n' && slices.Contains(names, string(name)) {
			found[string(name)] = d.at
		}
		d.skip()
	})
	d.at = start
	return found
}

// visit reads a located key, if it is there, and comes back.
func (d *decoder) visit(found map[string]int, name string, read func()) {
	at, ok := found[name]
	if !ok {
		return
	}
	back := d.at
	d.at, d.path = at, append(d.path, step{key: []byte(name)})
	read()
	d.at, d.path = back, d.path[:len(d.path)-1]
}

// readContext reads the world and meshes, which the other keys depend on.
func (d *decoder) readContext(found map[string]int) {
	d.visit(found, "world", func() {
		if d.replacesWorld() {
			d.settings = world.DefaultSettings()
		}
		merged := *d.settings
		merged.Extra = nil
		d.read(&merged)
		kept := slices.DeleteFunc(slices.Clone(d.settings.Extra), func(old world.ExtraKey) bool {
			return slices.ContainsFunc(merged.Extra, func(k world.ExtraKey) bool { return k.Key == old.Key })
		})
		merged.Extra = append(kept, merged.Extra...)
		d.settings, d.definitions = &merged, nil
	})
	d.visit(found, "meshes", func() {
		d.object(func(name []byte) { d.meshes[string(name)] = readMesh(d, string(name)) })
		d.definitions = nil
	})
}

// replacesWorld reports whether the world that comes next starts from the defaults, and not from the last one.
func (d *decoder) replacesWorld() (replaces bool) {
	d.visit(d.locate(replacesKey), replacesKey, func() { replaces = d.boolean() })
	return replaces
}

// readTop reads a header, with any frames in it, or once there has been one, a frame.
func (d *decoder) readTop(first bool) (frames []*world.Frame) {
	d.copied = 0
	found := d.locate("physbed", "world", "meshes", "frames", "update", "game")
	if _, ok := found["physbed"]; !ok {
		if first {
			d.fail(`this JSON is not a physbed scene, which has "physbed": %d at its top level`, version)
		}
		return []*world.Frame{d.readFrame(found)}
	}
	d.visit(found, "physbed", func() {
		if v := d.integer(1, 1<<31); v > version {
			d.fail("this is version %d of scene JSON, and this physbed reads version %d; install a newer physbed", v, version)
		}
	})
	d.readContext(found)
	d.visit(found, "game", func() { d.name = string(d.text()) })
	d.repro.Extra = nil
	d.read(&d.repro)
	for _, unknown := range d.repro.Extra {
		if unknown.Key == "bodies" {
			d.warnings = append(d.warnings, fmt.Sprintf(`line %d: "bodies" belongs in a frame; put it in "frames": [{…}]`, d.firstLine))
		}
	}
	d.visit(found, "frames", func() {
		d.array(func(int) { frames = append(frames, d.readFrame(d.locate("world", "meshes", "update"))) })
	})
	return frames
}

func (d *decoder) readFrame(found map[string]int) *world.Frame {
	d.readContext(found)
	d.oldDefinitions, d.definitions = d.definitions, map[string]any{}
	clear(d.ids)
	d.shapes = 0
	f := &world.Frame{FrameData: world.FrameData{Settings: d.settings, Index: d.frames}}
	d.read(&f.FrameData)
	d.visit(found, "update", func() { d.applyUpdate(f) })
	d.frames++
	d.last = f
	return f
}
