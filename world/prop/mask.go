package prop

import (
	"bytes"
	"encoding/binary"
	"slices"
	"sync"

	"github.com/samber/lo"
)

// Mask tells a type's own values from the bytes between and beyond them, which
// can hold anything that the game once had in memory. It is safe for concurrent use.
type Mask struct {
	of   *Type
	once sync.Once
	sieve
}

// sieve is the mask of one type.
type sieve struct {
	declared   []byte             // has a bit set for each bit of a field
	blankSpare func(value []byte) // zeroes the declared bytes that this value doesn't use; nil if there are never any
}

// MaskOf returns a type's mask. Keep the result: it is not cached.
func MaskOf(t *Type) *Mask { return &Mask{of: t} }

// Append adds data, one or more values of the mask's type, to dst. It zeroes
// padding, text after its end, idle members of tagged unions, and spare items.
func (m *Mask) Append(dst, data []byte) []byte {
	start := len(dst)
	dst = m.appendDeclared(dst, data)
	if size := m.of.Size; len(data) >= size && size > 0 && m.blankSpare != nil {
		for rest := dst[start:]; len(rest) >= size; rest = rest[size:] {
			m.blankSpare(rest[:size])
		}
	}
	return dst
}

func (m *Mask) appendDeclared(dst, data []byte) []byte {
	size := m.of.Size
	// A file's types can claim any size, so nothing is worked out until that many bytes are at hand.
	if size == 0 || len(data) < size {
		return append(dst, make([]byte, len(data))...)
	}
	m.once.Do(func() {
		maker := sieveMaker{known: map[*Type]sieve{}, budget: min(1<<20+4*MaxDepth*size, 32*MaxTypeSize)}
		m.sieve = maker.of(m.of)
	})
	start := len(dst)
	dst = slices.Grow(dst, len(data))[:start+len(data)]
	for at := 0; at < len(data); at += size {
		copyKept(dst[start+at:], data[at:min(at+size, len(data))], m.declared)
	}
	return dst
}

// copyKept copies the bits of src that keep has. Every raw byte that is recorded comes through here.
func copyKept(dst, src, keep []byte) {
	le, at := binary.LittleEndian, 0
	for ; at+8 <= len(src); at += 8 {
		le.PutUint64(dst[at:], le.Uint64(src[at:])&le.Uint64(keep[at:]))
	}
	for ; at < len(src); at++ {
		dst[at] = src[at] & keep[at]
	}
}

type sieveMaker struct {
	known  map[*Type]sieve
	budget int // of bytes, which only members that overlap by the hundred use up. They then count as padding
}

func (k *sieveMaker) of(t *Type) sieve {
	s, ok := k.known[t]
	if ok || k.budget < 0 {
		return s
	}
	k.budget -= t.Size
	s.declared = make([]byte, t.Size)
	switch t.Kind {
	case Opaque:
	case Array:
		s.blankSpare = k.includeItems(s, 0, t.Size, t.Elem)
		if t.Elem.Kind == Char && t.Elem.Size == 1 {
			s.blankSpare = blankAfterText
		}
	case Struct, Union:
		s.blankSpare = k.includeMembers(s, t)
	default:
		for i := range s.declared {
			s.declared[i] = 0xff
		}
	}
	k.known[t] = s
	return s
}

func (k *sieveMaker) include(s sieve, offset int, part []byte) {
	if k.budget -= len(part); k.budget < 0 {
		return
	}
	for i := 0; i < len(part) && offset+i < len(s.declared); i++ {
		s.declared[offset+i] |= part[i]
	}
}

// includeItems returns what blanks the spare bytes within the items.
func (k *sieveMaker) includeItems(s sieve, offset, size int, elem *Type) func([]byte) {
	item := k.of(elem)
	for at := 0; len(item.declared) > 0 && at < size; at += elem.Size {
		k.include(s, offset+at, item.declared)
	}
	if item.blankSpare == nil || elem.Size == 0 {
		return nil
	}
	return func(value []byte) {
		for rest := value[offset:][:size]; len(rest) >= elem.Size; rest = rest[elem.Size:] {
			item.blankSpare(rest[:elem.Size])
		}
	}
}

func (k *sieveMaker) includeMembers(s sieve, t *Type) func([]byte) {
	var steps []func([]byte)
	if t.Container != nil {
		steps = k.includeContainer(s, t)
	}
	end := 0
	for class, field := range t.AllFields() {
		for bit := field.BitOffset; bit < field.BitOffset+field.BitSize; bit++ {
			k.include(s, field.Offset+bit/8, []byte{1 << (bit % 8)})
		}
		if field.BitSize > 0 {
			continue
		}
		k.include(s, field.Offset, k.of(field.Type).declared)
		// What is spare in one of two fields that overlap may be in use in the other.
		if t.Kind == Union || t.Container != nil || field.Offset < end || field.End() > t.Size || field.Type.Size == 0 {
			continue
		}
		if step := k.blankField(t, class, field); step != nil {
			steps, end = append(steps, step), field.End()
		}
	}
	if steps == nil {
		return nil
	}
	return func(value []byte) {
		for _, step := range steps {
			step(value)
		}
	}
}

func (k *sieveMaker) includeContainer(s sieve, t *Type) (steps []func([]byte)) {
	c := t.Container
	slots := c.slots()
	if c.Inline() {
		slots = slots[1:]
		if within := k.includeItems(s, c.Data.Offset, c.Data.Size, t.Elem); within != nil {
			steps = append(steps, within)
		}
		steps = append(steps, func(value []byte) {
			extent, _ := t.Extent(value) // with an absurd count, no item is shown
			clear(from(value[c.Data.Offset:][:c.Data.Size], extent.Count*t.Elem.Size))
		})
		if c.Count.Size == 0 && t.Elem.Kind == Char && t.Elem.Size == 1 { // std::array<char, N>
			steps = append(steps, func(value []byte) { blankAfterText(value[c.Data.Offset:][:c.Data.Size]) })
		}
	}
	if c.Terminated && c.Capacity.Size > 0 {
		steps = append(steps, func(value []byte) {
			if c.Capacity.Read(value) > MaxItems { // it is a short string's text, and what lies after that
				clear(value[c.Capacity.Offset:][:c.Capacity.Size])
			}
		})
	}
	for _, slot := range slots {
		k.include(s, slot.Offset, bytes.Repeat([]byte{0xff}, min(slot.Size, 8)))
	}
	return steps
}

// blankField returns what blanks a field's spare bytes, given those of the whole object, or nil.
func (k *sieveMaker) blankField(whole, class *Type, field Field) func([]byte) {
	classAt, _ := whole.BaseOffset(class.Name)
	within := k.of(field.Type).blankSpare
	switch {
	case field.TagField != "" && field.Type.Kind == Union:
		return bySibling(class, classAt, field, field.TagField, k.keepCase(field.Type))
	case field.TagField != "" && field.Cases != nil:
		return bySibling(class, classAt, field, field.TagField, func(own []byte, tag int64) {
			if !slices.Contains(field.Cases, tag) {
				clear(own)
			} else if within != nil {
				within(own)
			}
		})
	case field.LengthField != "" && field.Type.Kind == Array:
		return bySibling(class, classAt, field, field.LengthField, func(own []byte, length int64) {
			if clear(from(own, int(min(max(length, 0), MaxTypeSize))*field.Type.Elem.Size)); within != nil {
				within(own)
			}
		})
	case within != nil:
		return func(value []byte) { within(value[field.Offset:field.End()]) }
	}
	return nil
}

func bySibling(class *Type, classAt int, field Field, name string, blank func(own []byte, sibling int64)) func([]byte) {
	sibling, err := class.Lookup(name)
	if err != nil {
		return nil
	}
	return func(value []byte) {
		number, _ := sibling.Read(from(value, classAt))
		blank(value[field.Offset:field.End()], number)
	}
}

func (k *sieveMaker) keepCase(union *Type) func([]byte, int64) {
	members := lo.Map(union.Fields, func(member Field, _ int) sieve { return k.of(member.Type) })
	return func(own []byte, tag int64) {
		i := slices.IndexFunc(union.Fields, func(member Field) bool { return slices.Contains(member.Cases, tag) })
		if i < 0 || union.Fields[i].Offset != 0 || len(members[i].declared) > len(own) {
			clear(own)
			return
		}
		member := members[i]
		for at, keep := range member.declared {
			own[at] &= keep
		}
		if clear(own[len(member.declared):]); member.blankSpare != nil {
			member.blankSpare(own[:len(member.declared)])
		}
	}
}

func blankAfterText(text []byte) {
	if end := bytes.IndexByte(text, 0); end >= 0 {
		clear(text[end:])
	}
}
