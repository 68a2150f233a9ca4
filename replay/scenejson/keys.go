package scenejson

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

// key is one member of the JSON object that stands for a struct. Its functions take a pointer to the struct.
type key struct {
	name     string
	read     func(d *decoder, owner any)
	write    func(e *encoder, owner any)
	omit     func(owner any) bool
	required bool
	// perFrame keys are not part of the definition that frames share.
	perFrame bool
}

var keysByType sync.Map

// keysOf returns a struct's keys in the order in which they are written.
func keysOf(owner any) []key {
	t := reflect.TypeOf(owner).Elem()
	if keys, ok := keysByType.Load(t); ok {
		return keys.([]key)
	}
	var first, rest []key
	for field := range t.Fields() {
		for _, k := range taggedKeys(field) {
			if k.required {
				first = append(first, k)
			} else {
				rest = append(rest, k)
			}
		}
	}
	keys := slices.Concat(first, untaggedKeys(owner), rest)
	if _, ok := t.FieldByName("Raw"); ok {
		keys = append(keys, rawKey())
	}
	keysByType.Store(t, keys)
	return keys
}

// taggedKeys reads a field's tag, `scene:"name,option,…"`. An empty name makes the keys of a struct those of its owner.
//
//	required  must be given
//	always    is written even when it is empty or false
//	omitzero  is left out when it is zero
//	rows      is a list with each item on a line
//	count     is never negative
func taggedKeys(field reflect.StructField) []key {
	tag, ok := field.Tag.Lookup("scene")
	if !ok {
		return nil
	}
	at := func(owner any) reflect.Value { return reflect.ValueOf(owner).Elem().Field(field.Index[0]) }
	if tag == "" {
		return inlineKeys(field.Type, func(owner any) any { return address(reflect.Indirect(at(owner))) })
	}
	words := strings.Split(tag, ",")
	has := func(option string) bool { return slices.Contains(words[1:], option) }
	optional := has("omitzero") || !has("always") && (isOpt(field.Type) || slices.Contains(
		[]reflect.Kind{reflect.String, reflect.Bool, reflect.Slice, reflect.Map, reflect.Pointer}, field.Type.Kind()))
	k := key{
		name: words[0], required: has("required"), perFrame: true,
		read:  func(d *decoder, owner any) { d.read(address(at(owner))) },
		write: func(e *encoder, owner any) { e.write(address(at(owner))) },
		omit:  func(owner any) bool { return optional && isEmpty(at(owner)) },
	}
	if has("rows") {
		k.write = func(e *encoder, owner any) { e.writeList(at(owner), true) }
	}
	if has("count") {
		k.read = func(d *decoder, owner any) { at(owner).SetInt(d.integer(0, math.MaxInt32)) }
	}
	if field.Type == reflect.TypeFor[[]world.Contact]() {
		k.read, k.write = readContacts, writeContacts
	}
	return []key{k}
}

func isEmpty(v reflect.Value) bool {
	if isOpt(v.Type()) {
		return !v.Field(1).Bool()
	}
	if properties, ok := address(v).(*[]world.Property); ok {
		return len(*properties) == 0
	}
	return v.IsZero()
}

// inlineKeys makes a part's keys those of its owner. A part behind a pointer is a shared definition.
func inlineKeys(part reflect.Type, at func(owner any) any) (keys []key) {
	shared := part.Kind() == reflect.Pointer
	if shared {
		part = part.Elem()
	}
	for _, k := range keysOf(reflect.New(part).Interface()) {
		keys = append(keys, key{
			name: k.name, required: k.required, perFrame: !shared,
			read:  func(d *decoder, owner any) { k.read(d, at(owner)) },
			write: func(e *encoder, owner any) { k.write(e, at(owner)) },
			omit:  func(owner any) bool { return k.omit(at(owner)) },
		})
	}
	return keys
}

const replacesKey = "replaces"

// untaggedKeys are those of the model's tables, and those that are read before or after the others, whatever their order.
func untaggedKeys(owner any) []key {
	switch owner.(type) {
	case *world.Pose:
		return tableKeys(world.PoseFields)
	case *world.Shape:
		return tableKeys(world.ShapeFields, "type")
	case *world.Body:
		return tableKeys(world.BodyFields)
	case *world.Cloth:
		return tableKeys(world.ClothFields)
	case *world.Joint:
		return tableKeys(world.JointFields, "type")
	case *world.JointAxis:
		return tableKeys(world.AxisFields)
	case *world.Character:
		return tableKeys(world.CharacterFields)
	case *world.Wheel:
		return tableKeys(world.WheelFields, "radius")
	case *world.Settings:
		return append(tableKeys(world.SettingsFields), handledApart(replacesKey)...)
	case *world.FrameData:
		return handledApart("world", "meshes", "update")
	case *world.Repro:
		return handledApart("physbed", "world", "meshes", "game", "frames")
	}
	return nil
}

func handledApart(names ...string) (keys []key) {
	for _, name := range names {
		keys = append(keys, key{name: name, read: func(d *decoder, _ any) { d.skip() }, omit: func(any) bool { return true }})
	}
	return keys
}

// contact has its unknown keys with it, which a frame keeps apart.
type contact struct {
	world.Contact `scene:""`
	Extra         world.Extra
}

func readContacts(d *decoder, owner any) {
	var contacts []contact
	d.read(&contacts)
	f := owner.(*world.FrameData)
	f.Contacts = make([]world.Contact, len(contacts))
	for i, c := range contacts {
		f.Contacts[i] = c.Contact
		f.SetContactExtra(i, c.Extra)
	}
}

func writeContacts(e *encoder, owner any) {
	f := owner.(*world.FrameData)
	contacts := lo.Map(f.Contacts, func(c world.Contact, i int) contact { return contact{c, f.ContactExtras[i]} })
	e.writeList(reflect.ValueOf(contacts), true)
}
