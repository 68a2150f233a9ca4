package sandbox

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/physbed/physbed/sandbox/internal/fork"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
	"github.com/samber/lo"
)

// CanSet reports whether [Sim.Set] takes a property.
func CanSet(frame *world.Frame, object world.Ref, path string) bool {
	fields, _ := editable(frame, object, path)
	return len(fields) > 0
}

// editable copies an object, and returns the fields of the copy that a path
// names. Once they are set, finish checks them and makes the edit.
func editable(frame *world.Frame, object world.Ref, path string) (fields []slot, finish func() (*edit, error)) {
	id := object.ID
	switch {
	case object.Kind == world.KindWorld:
		settings, dt := *frame.Settings, frame.Dt
		return worldSlots(&settings, &dt, path), func() (*edit, error) {
			if dt.Value < fork.ShortestStep || dt.Value > fork.LongestStep {
				return nil, fmt.Errorf("give seconds from %g to %g", fork.ShortestStep, fork.LongestStep)
			}
			oldSettings, oldDt := frame.Settings, frame.Dt
			return &edit{lasting: true, do: func(d *draft) { d.defineWorld(&settings, dt) }, undo: func(d *draft) { d.defineWorld(oldSettings, oldDt) }}, nil
		}
	case object.Kind == world.KindBody && frame.Character(id) != nil && strings.HasPrefix(path, "character."):
		return editableController(frame.Character(id), func(c *world.Character) []slot { return slotsIn(world.CharacterFields, c, path[len("character."):]) },
			(*draft).character, id)
	case object.Kind == world.KindBody && frame.Vehicle(id) != nil && strings.HasPrefix(path, "vehicle."):
		return editableController(frame.Vehicle(id), func(v *world.Vehicle) []slot { return wheelSlots(v, path[len("vehicle."):]) }, (*draft).vehicle, id)
	case object.Kind == world.KindBody && frame.Body(id) != nil:
		return editableBody(frame.Body(id), frame.Settings, path)
	case object.Kind == world.KindJoint && frame.Joint(id) != nil:
		old := frame.Joint(id).JointDef
		def := *old
		return jointSlots(&world.Joint{JointDef: &def}, path), func() (*edit, error) {
			if def.A == def.B {
				return nil, errors.New("a joint needs two different sides")
			}
			keepAnchors(frame, old, &def)
			return redefinition((*draft).defineJoint, id, old, &def), nil
		}
	case object.Kind == world.KindCloth && frame.Cloth(id) != nil:
		old := frame.Cloth(id).ClothDef
		def := *old
		return slotsIn(world.ClothFields, &world.Cloth{ClothDef: &def}, path), func() (*edit, error) { return redefinition((*draft).defineCloth, id, old, &def), nil }
	}
	return nil, nil
}

// editableController edits one field of a character or a vehicle, and leaves the rest as each frame has it.
func editableController[T any](current *T, slots func(*T) []slot, in func(*draft, world.ID) *T, id world.ID) ([]slot, func() (*edit, error)) {
	old := *current
	var value prop.Value
	fields := slots(new(old))
	for i := range fields {
		fields[i].set = func(given prop.Value) error {
			value = given
			return nil
		}
	}
	setTo := func(valueOf func(i int) (prop.Value, bool)) func(*draft) {
		return func(d *draft) {
			if controller := in(d, id); controller != nil {
				for i, field := range slots(controller) {
					if value, known := valueOf(i); known {
						_ = field.set(value) // it has the field's own form
					}
				}
				d.disturb(id)
			}
		}
	}
	return fields, func() (*edit, error) {
		do, undo := setTo(func(int) (prop.Value, bool) { return value, true }), setTo(func(i int) (prop.Value, bool) { return fields[i].get() })
		return &edit{lasting: !fields[0].perFrame, do: do, undo: undo}, nil
	}
}

func redefinition[Def any](define func(*draft, world.ID, Def), id world.ID, old, def Def) *edit {
	return &edit{lasting: true, do: func(d *draft) { define(d, id, def) }, undo: func(d *draft) { define(d, id, old) }}
}

// keepAnchors leaves a joint where it is in the world when it is given another body.
func keepAnchors(frame *world.Frame, old, def *world.JointDef) {
	a, b, _ := frame.JointFrames(&world.Joint{JointDef: old})
	within := func(id world.ID, pose world.Pose) world.Opt[world.Pose] {
		if body := frame.Body(id); body != nil {
			pose = body.Inverse().Mul(pose)
		}
		return world.Some(pose)
	}
	if def.A != old.A {
		def.FrameA = within(def.A, b)
	}
	if def.B != old.B {
		def.FrameB = within(def.B, a)
	}
}

func editableBody(current *world.Body, settings *world.Settings, path string) ([]slot, func() (*edit, error)) {
	old, body, def := *current, *current, *current.BodyDef
	body.BodyDef = &def
	fields := bodySlots(&body, path)
	if len(fields) > 0 && fields[0].perFrame {
		return fields, func() (*edit, error) {
			body.Asleep = body.Asleep && path == "asleep"
			return &edit{do: func(d *draft) { d.placeBody(body) }, undo: func(d *draft) { d.placeBody(old) }}, nil
		}
	}
	return fields, func() (*edit, error) {
		if err := checkBody(&def, path); err != nil {
			return nil, err
		}
		keepMassWhole(old.BodyDef, &def, path)
		return redefinition((*draft).defineBody, body.ID, old.BodyDef, fork.CompleteBody(&body, settings, &fork.Notes{})), nil
	}
}

func checkBody(def *world.BodyDef, path string) error {
	switch inertia := def.Inertia.Value; {
	case path == "mass" && def.Mass.Value <= 0:
		return errors.New("give a mass above zero; to hold a body still, pin it")
	case path == "inertia" && min(inertia[0], inertia[1], inertia[2]) < 0:
		return errors.New("a moment can't be negative; zero locks an axis")
	}
	return nil
}

// keepMassWhole scales inertia with mass, and has both worked out afresh for a body that had no usable mass.
func keepMassWhole(old, def *world.BodyDef, path string) {
	usable := old.Mass.Value > 0 && !math.IsInf(old.Mass.Value, 1)
	switch {
	case path == "mass" && usable:
		def.Inertia.Value = def.Inertia.Value.Mul(def.Mass.Value / old.Mass.Value)
	case path == "mass":
		def.Inertia = world.Opt[world.Vec3]{}
	case path == "motion" && def.Motion == world.Dynamic && !usable:
		def.Mass, def.Inertia = world.Opt[float64]{}, world.Opt[world.Vec3]{}
	}
}

// Set changes a property, by its path in [world.Frame.Properties]. The value
// has the property's own form, or is text that spells it. A path may end in one
// lane of a vector, as "centerOfMass.y" does.
func (s *Sim) Set(object world.Ref, path string, value prop.Value) error {
	return s.SetAlike(object, nil, path, value)
}

// SetAlike is like [Sim.Set], and also sets the property of those others that have the same
// value, as one edit. Only what defines an object is shared in that way, never its pose or speed.
func (s *Sim) SetAlike(object world.Ref, others []world.Ref, path string, value prop.Value) error {
	first, err := planSet(s.frame, object, path, value)
	if err != nil {
		return err
	}
	s.set(first)
	for _, other := range others {
		if !first.lasting || other == object || other.Kind != object.Kind {
			continue
		}
		if e, err := planSet(s.frame, other, path, value); err == nil && e.lasting && e.change.Old == first.change.Old {
			e.joined = true
			s.set(e)
		}
	}
	return nil
}

func (s *Sim) set(e *edit) {
	s.make(e)
	tree, _ := s.frame.Properties(e.change.Object)
	after, _ := tree.Find(shownPath(e.path))
	if e.change.New = withUnit(after); e.from.Known {
		e.to = world.Some(world.Vec3(after.Floats))
	}
}

// CheckSet returns the error that [Sim.Set] would, for a simulation at that frame.
func CheckSet(frame *world.Frame, object world.Ref, path string, value prop.Value) error {
	_, err := planSet(frame, object, path, value)
	return err
}

func planSet(frame *world.Frame, object world.Ref, path string, value prop.Value) (*edit, error) {
	tree, ok := frame.Properties(object)
	if !ok {
		return nil, fmt.Errorf("%.60s is not in the sandbox", frame.Label(object))
	}
	e, err := planEdit(frame, tree, object, path, value)
	if err != nil {
		return nil, fmt.Errorf("set %.60s of %.60s: %w", path, frame.Label(object), err)
	}
	return e, nil
}

func planEdit(frame *world.Frame, tree prop.Node, object world.Ref, path string, value prop.Value) (*edit, error) {
	path, value, err := wholeVector(tree, path, value)
	if err != nil {
		return nil, err
	}
	node, exists := tree.Find(shownPath(path))
	fields, finish := editable(frame, object, path)
	switch {
	case len(fields) == 0 && exists:
		return nil, errors.New("it is read-only")
	case len(fields) == 0:
		return nil, fmt.Errorf("there is no such property; it has %s", strings.Join(settable(frame, tree, object), ", "))
	case !exists:
		node.Name, node.Text, node.Names = path, "not set", frame.Settings.GroupFlags()
	}
	for _, field := range fields {
		parsed, err := parse(frame, field, node, value)
		if err == nil {
			err = field.set(parsed)
		}
		if err != nil {
			return nil, err
		}
	}
	e, err := finish()
	if err != nil {
		return nil, err
	}
	e.path, e.change = path, changeOf(frame, object, fieldTitle(node, path), withUnit(node), "")
	if path == "centerOfMass" && exists || path == "position" {
		e.from = world.Some(world.Vec3(node.Floats))
	}
	return e, nil
}

// shownPath lets the first wheel stand for all.
func shownPath(path string) string { return strings.Replace(path, "wheels.", "wheels[0].", 1) }

// wholeVector turns the setting of one lane into that of its vector.
func wholeVector(tree prop.Node, path string, value prop.Value) (string, prop.Value, error) {
	cut := max(strings.LastIndexAny(path, ".["), 0)
	vector, ok := tree.Find(path[:cut])
	step := strings.Trim(path[cut:], ".[]")
	lane := max(strings.Index("xyzw", step), strings.Index("0123", step))
	if !ok || vector.Form != prop.Vector || len(step) != 1 || lane < 0 || lane >= len(vector.Floats) {
		return path, value, nil
	}
	lanes := slices.Clone(vector.Floats)
	var err error
	lanes[lane], err = numberOf(value, nil)
	return path[:cut], prop.VectorValue(lanes...), err
}

func settable(frame *world.Frame, tree prop.Node, object world.Ref) []string {
	names := lo.Times(tree.Len, func(i int) string { return tree.Child(i).Name })
	return slices.DeleteFunc(names, func(name string) bool { return !CanSet(frame, object, name) })
}

func fieldTitle(node prop.Node, path string) string {
	if cut := strings.LastIndex(path, "."); cut >= 0 {
		return node.Title() + " of " + path[:cut]
	}
	if strings.Contains(path, "[") {
		return path
	}
	return node.Title()
}

func withUnit(node prop.Node) string { return strings.TrimSpace(node.String() + " " + node.Unit) }
