package frametest

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

// HostileText would run as a formula, clear a terminal, retitle it, turn text round, and end a string.
const HostileText = "=1+1\x1b[2J\u009b2J\x1b]0;x\a\u202e\x7f\x00\r\n\t\"',%s\xff\xc3"

// Harm returns the first part of some output that a terminal would not take as text, or "".
func Harm(output string) string {
	if !utf8.ValidString(output) {
		return "invalid UTF-8"
	}
	at := strings.IndexFunc(output, func(r rune) bool { return r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) })
	if at < 0 {
		return ""
	}
	return output[max(0, at-40):min(len(output), at+4)]
}

// NamedClip is two frames in which all text is the same. Its bodies, 1 and 2, have problems.
func NamedClip(text string) *world.Clip {
	frame := world.NewFrame()
	frame.Settings.Engine, frame.Settings.GroupNames = text, []string{text, text}
	number := &prop.Type{Name: text, Kind: prop.Enum, Size: 1, Enumerators: []prop.Enumerator{{Name: text, Value: 1}}}
	class := &prop.Type{Name: text, Kind: prop.Struct, Size: 1, Fields: []prop.Field{{Name: text, Type: number, Attrs: prop.Attrs{Unit: text, Doc: text}}}}
	for id := range world.ID(2) {
		shape := world.NewShape(world.Sphere)
		shape.Class, shape.Radius, shape.Mask = text, 1, 2
		frame.Bodies = append(frame.Bodies, world.Body{
			ID: id + 1, Pose: world.At(world.Vec3{float64(id)}), Raw: prop.Object{Type: class, Address: 16 * uint64(id+1), Data: []byte{1}},
			BodyDef:    &world.BodyDef{Name: text, Asset: text, Owner: text, Mass: world.Some(0.0), Shapes: []world.Shape{shape}},
			Properties: []world.Property{{Name: text, Value: prop.TextValue(text)}},
		})
	}
	frame.Joints = []world.Joint{{ID: 1, JointDef: &world.JointDef{Name: text, Class: text, A: 1, B: 2}}}
	frame.Casts = []world.Cast{{Tag: text, From: world.Vec3{0, 5, 0}, To: world.Vec3{0, -5, 0}, Mask: 2}}
	frame.Events = []world.Event{{Body: 1, Kind: text, Text: text}}
	frame.Timers, frame.Counters = []world.Timer{{Name: text}}, []world.Counter{{Name: text, Unit: text}}
	frame.Notes, frame.Log = []string{text}, []string{text}
	repro := world.Repro{Note: text, Selection: []world.Ref{world.BodyRef(1)}, Bookmarks: []world.Bookmark{{Name: text}}}
	return &world.Clip{About: world.Info{Repro: repro}, Frames: []*world.Frame{frame, frame}}
}
