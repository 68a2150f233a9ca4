package world

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/samber/lo"
)

// Kind is a kind of object that can be selected.
type Kind string

// The kinds of object.
const (
	KindWorld Kind = "world"
	KindBody  Kind = "body"
	KindJoint Kind = "joint"
	KindCloth Kind = "cloth"
	KindCast  Kind = "cast" // casts have no ids: ID is a position in Casts
)

// Ref names an object in a frame. The zero Ref is nothing.
type Ref struct {
	Kind Kind `wire:"1" scene:"kind,always"`
	ID   ID   `wire:"2" scene:"id"`
}

// BodyRef names a body.
func BodyRef(id ID) Ref { return Ref{KindBody, id} }

// RefOf names the body or cloth with that id.
func (f *Frame) RefOf(id ID) Ref {
	if f.Body(id) == nil && f.Cloth(id) != nil {
		return Ref{KindCloth, id}
	}
	return BodyRef(id)
}

// Cast returns the cast at that position, or nil.
func (f *Frame) Cast(id ID) *Cast {
	if id < 0 || id >= ID(len(f.Casts)) {
		return nil
	}
	return &f.Casts[id]
}

// Label is an object's name for people, also when the frame lacks it.
func (f *Frame) Label(ref Ref) string {
	if ref.Kind == KindWorld || ref.ID == NoBody {
		return "the world"
	}
	switch ref.Kind {
	case KindBody:
		if body := f.Body(ref.ID); body != nil {
			return body.Label()
		}
	case KindJoint:
		if joint := f.Joint(ref.ID); joint != nil {
			return joint.Label()
		}
	case KindCloth:
		if cloth := f.Cloth(ref.ID); cloth != nil {
			return cloth.Label()
		}
	case KindCast:
		if cast := f.Cast(ref.ID); cast != nil && cast.Tag != "" {
			return labelOf("", cast.Tag, ref.ID)
		}
	default:
	}
	return labelOf("", string(ref.Kind), ref.ID)
}

// FindBody finds a body or cloth by the name or id that a user typed.
func (f *Frame) FindBody(nameOrID string) (Ref, error) {
	var exact, similar []Ref
	lower := strings.ToLower(nameOrID)
	consider := func(ref Ref, label string) {
		if label == nameOrID {
			exact = append(exact, ref)
		} else if len(similar) < suggestions && strings.Contains(strings.ToLower(label), lower) {
			similar = append(similar, ref)
		}
	}
	for i := range f.Bodies {
		consider(BodyRef(f.Bodies[i].ID), f.Bodies[i].Label())
	}
	for i := range f.Cloths {
		consider(Ref{KindCloth, f.Cloths[i].ID}, f.Cloths[i].Label())
	}
	if len(exact) == 1 {
		return exact[0], nil
	}
	if n, err := strconv.ParseInt(nameOrID, 10, 64); err == nil && (f.Body(ID(n)) != nil || f.Cloth(ID(n)) != nil) {
		return f.RefOf(ID(n)), nil
	}
	switch {
	case len(exact) > 1:
		return Ref{}, fmt.Errorf("%d bodies are named %q; give an id instead: %s", len(exact), nameOrID, f.list(exact))
	case len(similar) > 0:
		return Ref{}, fmt.Errorf("no body has the name or id %q; did you mean %s?", nameOrID, f.list(similar))
	}
	return Ref{}, fmt.Errorf("no body has the name or id %q; `physbed dump` lists them", nameOrID)
}

const suggestions = 5

func (f *Frame) list(refs []Ref) string {
	describe := func(ref Ref, _ int) string { return fmt.Sprintf("%.60q (id %d)", f.Label(ref), ref.ID) }
	return strings.Join(lo.Map(refs[:min(len(refs), suggestions)], describe), ", ")
}
