package binding

import (
	"fmt"
	"slices"

	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/physbed/physbed/world/prop"
)

// place is where a value lies in the game.
type place struct {
	base  func() uint64 // zero when the value is missing, as behind a null pointer
	field prop.Field    // its Offset counts from the base
	// length is the sibling that makes a pointer an array.
	length *place
}

func (p *place) address() uint64 {
	if base := p.base(); base != 0 {
		return base + uint64(p.field.Offset)
	}
	return 0
}

// holding is a place for a value of a type that lies at a computed address, with p's names for its values.
func (p place) holding(t *prop.Type, base func() uint64) place {
	return place{base: base, field: prop.Field{Type: t, Attrs: prop.Attrs{Names: p.field.Names}}}
}

// isIndirect reports whether the place only leads to one other value, if to any.
func (p *place) isIndirect() bool {
	t := p.field.Type
	if t.Container != nil {
		return t.Container.Form == prop.SmartPointer || t.Container.Form == prop.Optional
	}
	return t.Kind == prop.Pointer && p.length == nil && t.Elem != nil && t.Elem.Kind != prop.Char
}

// target follows pointers and opens optionals.
func (b *binder) target(p place) place {
	for depth := 0; p.isIndirect() && depth < prop.MaxDepth; depth++ {
		p = p.holding(p.field.Type.Elem, b.follow(p))
	}
	return p
}

func (b *binder) follow(p place) func() uint64 {
	r, t := &b.program.reader, p.field.Type
	slot, tagBits := prop.Slot{Size: t.Size}, p.field.TagBits
	if c := t.Container; c != nil && c.Form == prop.Optional {
		return func() uint64 {
			if at := p.address(); at != 0 && r.word(at+uint64(c.Count.Offset), c.Count.Size) != 0 {
				return at + uint64(c.Data.Offset)
			}
			return 0
		}
	} else if c != nil {
		slot, tagBits = c.Data, c.TagBits
	}
	p.field.Offset += slot.Offset
	return func() uint64 { return r.word(p.address(), slot.Size) &^ tagBits }
}

func (b *binder) member(p place, name string) (place, error) {
	p = b.target(p)
	t := p.field.Type
	field, err := t.Lookup(name)
	if err != nil {
		return place{}, fmt.Errorf("%w; it has %s", err, fieldList(t))
	}
	// Only the object's real class knows where a virtual base lies.
	for _, base := range t.Bases {
		if inner, err := base.Type.Lookup(name); base.Virtual && err == nil && base.Offset+inner.Offset == field.Offset {
			return b.member(b.narrow(p, base.Type), name)
		}
	}
	found := place{base: p.base, field: field}
	found.field.Offset += p.field.Offset
	if field.LengthField != "" {
		length, err := b.member(p, field.LengthField)
		if err != nil {
			return place{}, err
		}
		found.length = &length
	}
	return found, nil
}

func fieldNames(t *prop.Type) []string {
	var names []string
	for _, field := range t.AllFields() {
		if field.Name == "" {
			names = append(names, fieldNames(field.Type)...)
		} else {
			names = append(names, field.Name)
		}
	}
	return names
}

func fieldList(t *prop.Type) string {
	if names := fieldNames(t); len(names) > 0 {
		return fmt.Sprintf("%.400s", fmt.Sprint(names))
	}
	return "none"
}

// narrow gives an object as another class, which is missing if it isn't one.
// Without a vtable nothing can tell, so it is taken on trust.
func (b *binder) narrow(p place, to *prop.Type) place {
	r, from, pointerSize := &b.program.reader, p.field.Type, b.schema.PointerSize
	if !from.HasVtable {
		down, _ := to.BaseOffset(from.Name)
		up, _ := from.BaseOffset(to.Name)
		p.field = prop.Field{Type: to, Offset: p.field.Offset - down + up}
		return p
	}
	type known struct {
		class  *prop.Type
		offset int
		is     bool
	}
	var classes []known
	return p.holding(to, func() uint64 {
		whole, class := r.whole(p.address(), from, pointerSize)
		if class == nil || whole == 0 {
			return 0
		}
		i := slices.IndexFunc(classes, func(k known) bool { return k.class == class })
		if i < 0 {
			offset, is := class.BaseOffset(to.Name)
			i, classes = len(classes), append(classes, known{class, offset, is})
		}
		if !classes[i].is {
			return 0
		}
		return whole + uint64(classes[i].offset)
	})
}

// run is items that lie back to back.
type run struct {
	item *prop.Type
	// find returns no items when the container is missing or makes no sense.
	find func() (address uint64, count int)
}

func (b *binder) runOf(p place, label string) (run, bool) {
	p = b.target(p)
	r, t := &b.program.reader, p.field.Type
	switch {
	case t.Elem == nil || t.Elem.Size == 0:
	case t.Kind == prop.Array:
		return run{t.Elem, func() (uint64, int) { at := p.address(); return at, t.Len * int(min(at, 1)) }}, true
	case p.length != nil:
		data, length := b.follow(p), b.integerAt(*p.length)
		return run{t.Elem, func() (uint64, int) {
			count, _ := length()
			if at := data(); at != 0 && count >= 0 && count <= prop.MaxItems {
				return at, int(count)
			}
			return 0, 0
		}}, true
	case t.Container != nil && !t.Container.Linked():
		return run{t.Elem, func() (uint64, int) {
			at := p.address()
			extent := r.extent(t, at, label)
			if t.Container.Inline() {
				return at + uint64(t.Container.Data.Offset), extent.Count
			}
			return extent.Address, extent.Count
		}}, true
	}
	return run{}, false
}

func (r *reader) extent(t *prop.Type, address uint64, label string) prop.Extent {
	if address == 0 {
		return prop.Extent{}
	}
	extent, err := t.Extent(r.read(address, t.Size))
	if err != nil {
		r.notes.Add("%s is unreadable: %v", label, err)
	}
	return extent
}

// loopOver makes a loop over a container, or over the one value behind a pointer, and a place for its item.
func (b *binder) loopOver(p place, label string) (*loop, place, bool) {
	r, l, inner := &b.program.reader, &loop{}, b.target(p)
	current := func() uint64 { return l.item }
	if t := inner.field.Type; t.Container != nil && t.Container.Linked() {
		offset := uint64(t.Item().Offset)
		l.each = func(l *loop, visit func()) {
			extent := r.extent(t, inner.address(), label)
			if !r.spend(extent.Count) {
				return
			}
			read := func(node uint64) []byte { return r.read(node, t.Elem.Size) }
			if err := t.Nodes(extent, read, func(node uint64, _ []byte) { l.item = node + offset; visit() }); err != nil {
				r.notes.Add("%s is unreadable: %v", label, err)
			}
		}
		return l, inner.holding(t.Item().Type, current), true
	}
	items, ok := b.runOf(p, label)
	if !ok {
		return present(inner), inner, p.isIndirect()
	}
	l.each = func(l *loop, visit func()) {
		address, count := items.find()
		all := memory.Range{Address: address, Data: r.from.Keep(address, count*items.item.Size)}
		if count > 0 && all.Data == nil {
			r.notes.Add("%s is unreadable: %d items at %#x", label, count, address)
			return
		}
		if !r.spend(count) {
			return
		}
		for i := range count {
			l.item, r.near = address+uint64(i*items.item.Size), all
			visit()
		}
	}
	return l, inner.holding(items.item, current), true
}

// present goes round once unless a value is missing.
func present(p place) *loop {
	return &loop{each: func(l *loop, visit func()) {
		if l.item = p.address(); l.item != 0 {
			visit()
		}
	}}
}
