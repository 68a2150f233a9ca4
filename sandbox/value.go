package sandbox

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
	"github.com/samber/lo"
)

// parse reads a value of a field's own form, or text that spells one.
// The node gives the property's range and the names of its values.
func parse(frame *world.Frame, field slot, node prop.Node, value prop.Value) (prop.Value, error) {
	switch field.kind {
	case world.TextField:
		return prop.TextValue(prop.Node{Value: value}.String()), nil
	case world.FlagField:
		on, err := boolOf(value)
		return prop.BoolValue(on), err
	case world.NumberField:
		x, err := numberOf(value, node.Range)
		return prop.NumberValue(x), err
	case world.IntegerField:
		n, err := wholeOf(value, node)
		return prop.IntValue(int64(n)), err
	case world.GroupsField:
		flags, err := flagsOf(value, node.Names, frame.Settings.AllGroups())
		return prop.UintValue(flags), err
	case world.ChoiceField:
		return choiceOf(value, field.choices)
	case world.RotationField:
		q, err := rotationOf(value)
		return prop.VectorValue(q.V[0], q.V[1], q.V[2], q.W), err
	case world.BodyField:
		id, err := bodyOf(frame, value)
		return prop.IntValue(int64(id)), err
	default:
		lanes := make([]float64, field.kind.Lanes())
		err := fillLanes(lanes, value)
		if err == nil && field.kind == world.LimitsField && lanes[0] > lanes[1] {
			err = errors.New("give the lower limit first")
		}
		return prop.VectorValue(lanes...), err
	}
}

func textOf(value prop.Value) string {
	if value.Form == prop.Number {
		return strconv.FormatFloat(value.Float, 'g', -1, 64)
	}
	return strings.TrimSpace(prop.Node{Value: value}.String())
}

func boolOf(value prop.Value) (bool, error) {
	on, err := strconv.ParseBool(textOf(value))
	if err != nil {
		return false, fmt.Errorf("give true or false, not %.40q", textOf(value))
	}
	return on, nil
}

func numberOf(value prop.Value, bounds *prop.Range) (float64, error) {
	x, err := strconv.ParseFloat(textOf(value), 64)
	switch {
	case err != nil || math.IsNaN(x) || math.IsInf(x, 0):
		return 0, fmt.Errorf("give a finite number, not %.40q", textOf(value))
	case bounds != nil && (x < bounds.Min || x > bounds.Max):
		return 0, fmt.Errorf("give a number from %g to %g, not %g", bounds.Min, bounds.Max, x)
	}
	return x, nil
}

func named(text string, names []prop.Enumerator) (int64, bool) {
	found, ok := lo.Find(names, func(name prop.Enumerator) bool { return strings.EqualFold(name.Name, text) })
	return found.Value, ok
}

func wholeOf(value prop.Value, node prop.Node) (int, error) {
	if n, ok := named(textOf(value), node.Names); ok {
		return int(n), nil
	}
	x, err := numberOf(value, node.Range)
	if err == nil && (x != math.Trunc(x) || math.Abs(x) > math.MaxInt32) {
		err = fmt.Errorf("give a whole number, not %g", x)
	}
	return int(x), err
}

// choiceOf takes a choice's name, or its position.
func choiceOf(value prop.Value, choices []string) (prop.Value, error) {
	for i, choice := range choices {
		if text := textOf(value); strings.EqualFold(choice, text) || text == strconv.Itoa(i) {
			return prop.TextValue(choice), nil
		}
	}
	last := len(choices) - 1
	return value, fmt.Errorf("give %s or %s, not %.40q", strings.Join(choices[:last], ", "), choices[last], textOf(value))
}

// flagsOf reads numbers and names, joined by bars or commas.
func flagsOf(value prop.Value, names []prop.Enumerator, all uint64) (uint64, error) {
	var flags uint64
	for _, part := range strings.FieldsFunc(textOf(value), func(r rune) bool { return r == '|' || r == ',' }) {
		part = strings.TrimSpace(part)
		if bit, ok := named(part, names); ok {
			flags |= uint64(bit)
		} else if n, err := strconv.ParseUint(part, 0, 64); err == nil {
			flags |= n
		} else if part == "all" || part == "-1" {
			flags |= all
		} else if part != "none" {
			return 0, fmt.Errorf("%.40q is no group; give names or numbers joined by |, or all, or none", part)
		}
	}
	return flags & all, nil
}

func fillLanes(lanes []float64, value prop.Value) error {
	given := lo.Map(value.Floats, func(x float64, _ int) prop.Value { return prop.NumberValue(x) })
	if value.Form != prop.Vector {
		for _, part := range strings.FieldsFunc(textOf(value), func(r rune) bool { return strings.ContainsRune(" ,[]()", r) }) {
			given = append(given, prop.TextValue(part))
		}
	}
	if len(given) != len(lanes) {
		return fmt.Errorf("give %d numbers, not %.40q", len(lanes), textOf(value))
	}
	for i := range lanes {
		var err error
		if lanes[i], err = numberOf(given[i], nil); err != nil {
			return err
		}
	}
	return nil
}

// ParseVector reads three finite numbers, such as "0, 1.5, 0".
func ParseVector(text string) (v world.Vec3, err error) {
	err = fillLanes(v[:], prop.TextValue(text))
	return v, err
}

func rotationOf(value prop.Value) (world.Quat, error) {
	var lanes [4]float64
	err := fillLanes(lanes[:], value)
	q := world.QuatOf(lanes[0], lanes[1], lanes[2], lanes[3])
	if length := q.Len(); err == nil && (length < 1e-9 || length > 1e9) {
		err = errors.New("give a quaternion x, y, z, w that has a length")
	}
	return q.Normalize(), err
}

func bodyOf(frame *world.Frame, value prop.Value) (world.ID, error) {
	ref := world.Ref{Kind: world.Kind(value.Target.Kind), ID: world.ID(value.Target.ID)}
	if value.Form != prop.Link {
		var err error
		if ref, err = FindObject(frame, textOf(value)); err != nil {
			return 0, err
		}
	}
	switch {
	case ref.Kind == "" || ref.Kind == world.KindWorld:
		return world.NoBody, nil
	case ref.Kind != world.KindBody || frame.Body(ref.ID) == nil:
		return 0, errors.New("give a rigid body, or world")
	}
	return ref.ID, nil
}

// FindObject finds what a user named: "world", a body's or cloth's name or id,
// or "joint:" and a joint's.
func FindObject(frame *world.Frame, name string) (world.Ref, error) {
	if name == "world" {
		return world.Ref{Kind: world.KindWorld}, nil
	}
	jointName, isJoint := strings.CutPrefix(name, "joint:")
	ref, err := frame.FindBody(name)
	if err == nil {
		return ref, nil
	}
	for i := range frame.Joints {
		if joint := &frame.Joints[i]; joint.Label() == jointName || isJoint && strconv.FormatInt(int64(joint.ID), 10) == jointName {
			return world.Ref{Kind: world.KindJoint, ID: joint.ID}, nil
		}
	}
	if isJoint {
		err = fmt.Errorf("no joint has the name or id %.60q; `physbed dump` lists them", jointName)
	}
	return world.Ref{}, err
}
