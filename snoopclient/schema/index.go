package schema

import (
	"cmp"
	"debug/dwarf"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sort"

	"github.com/samber/lo/parallel"

	"github.com/physbed/physbed/snoopclient/debuginfo"
	"github.com/physbed/physbed/world/prop"
)

// unit is one compilation unit. Only those that types are taken from keep their names.
type unit struct {
	data        *dwarf.Data
	entry       *dwarf.Entry
	pointerSize int
	microsoft   bool // it follows Microsoft's C++ ABI
	names       map[dwarf.Offset]*named
	files       []string
	siblings    []*unit // all of the file's units, in order
}

// named is a class, enum or typedef outside any function.
type named struct {
	offset  dwarf.Offset
	name    string // qualified, as the compiler spelled it
	defined bool
	alias   bool
	bases   []dwarf.Offset
}

func (d *DebugInfo) index(parts []*dwarf.Data, microsoft bool) error {
	var units []*unit
	for _, data := range parts {
		siblings, err := listUnits(data)
		if err != nil {
			return err
		}
		for _, u := range siblings {
			u.siblings, u.microsoft = siblings, microsoft
		}
		units = append(units, siblings...)
	}
	if len(units) == 0 {
		return fmt.Errorf("%w; build it with -g", ErrNoDebugInfo)
	}
	d.pointerSize = cmp.Or(d.pointerSize, units[0].pointerSize)
	// Units repeat each other, and normalising a name costs more than finding it.
	seen := map[string]bool{}
	for batch := range slices.Chunk(units, runtime.GOMAXPROCS(0)*4) {
		scans := make([]scan, len(batch))
		for i, err := range parallel.Map(batch, func(u *unit, i int) error { return scans[i].read(u) }) {
			if err != nil {
				return err
			}
			d.merge(batch[i], &scans[i], seen)
		}
	}
	return nil
}

func (d *DebugInfo) merge(u *unit, s *scan, seen map[string]bool) {
	for _, n := range s.ordered {
		wasDefined, wasSeen := seen[n.name]
		if wasDefined || wasSeen && !n.defined {
			continue
		}
		seen[n.name] = n.defined && !n.alias
		name := Normalize(n.name)
		if !n.defined {
			d.declared[name] = true
			continue
		}
		found := definition{unit: u, offset: n.offset, alias: n.alias}
		for _, offset := range n.bases {
			if base, ok := s.names[offset]; ok {
				found.bases = append(found.bases, Normalize(base.name))
			}
		}
		d.define(name, found)
	}
}

func listUnits(data *dwarf.Data) ([]*unit, error) {
	// The reader gives empty entries for ever at a number that a unit's end cuts off.
	const maxPadding = 1 << 20
	var units []*unit
	padding := 0
	for reader := data.Reader(); ; reader.SkipChildren() {
		entry, err := reader.Next()
		if entry == nil || err != nil {
			return units, err
		}
		if entry.Tag != 0 {
			padding = 0
		} else if padding++; padding > maxPadding {
			return nil, errors.New("one of its units is cut short")
		}
		if entry.Children {
			units = append(units, &unit{data: data, entry: entry, pointerSize: reader.AddressSize()})
		}
	}
}

// scan collects the named types of one unit.
type scan struct {
	reader  *dwarf.Reader
	names   map[dwarf.Offset]*named
	ordered []*named
}

func (s *scan) read(u *unit) (err error) {
	defer debuginfo.RecoverDamaged(&err)
	s.reader, s.names = u.data.Reader(), map[dwarf.Offset]*named{}
	s.reader.Seek(u.entry.Offset)
	if _, err := s.reader.Next(); err != nil {
		return err
	}
	return s.scope("", &named{}, 0)
}

func (s *scan) scope(prefix string, owner *named, depth int) error {
	if depth > prop.MaxDepth {
		return errors.New("its scopes nest too deeply")
	}
	for {
		entry, err := s.reader.Next()
		if entry == nil || entry.Tag == 0 || err != nil {
			return err
		}
		inner := s.note(entry, prefix, owner)
		if inner == nil || !entry.Children {
			s.reader.SkipChildren()
		} else if err := s.scope(inner.name+"::", inner, depth+1); err != nil {
			return err
		}
	}
}

// note records an entry, and returns the scope that it opens, if any.
func (s *scan) note(entry *dwarf.Entry, prefix string, owner *named) *named {
	name := nameOf(entry)
	switch entry.Tag {
	case dwarf.TagNamespace:
		return &named{name: prefix + cmp.Or(name, "(anonymous namespace)")}
	case dwarf.TagInheritance:
		if base, ok := entry.Val(dwarf.AttrType).(dwarf.Offset); ok {
			owner.bases = append(owner.bases, base)
		}
	case dwarf.TagClassType, dwarf.TagStructType, dwarf.TagUnionType, dwarf.TagEnumerationType, dwarf.TagTypedef:
		n := &named{offset: entry.Offset, name: prefix + name, defined: !isDeclaration(entry), alias: entry.Tag == dwarf.TagTypedef}
		if first, ok := entry.Val(dwarf.AttrSpecification).(dwarf.Offset); ok && s.names[first] != nil {
			n.name = s.names[first].name
		} else if name == "" {
			return nil
		}
		s.names[entry.Offset] = n
		s.ordered = append(s.ordered, n)
		if entry.Tag != dwarf.TagEnumerationType {
			return n
		}
	}
	return nil
}

// holding returns the unit that an offset lies in. Link-time optimisation makes
// units refer to each other.
func (u *unit) holding(offset dwarf.Offset) *unit {
	after := sort.Search(len(u.siblings), func(i int) bool { return u.siblings[i].entry.Offset > offset })
	return u.siblings[max(after-1, 0)]
}

// qualifiedName is empty for a type that has no name, or is local to a function.
func (u *unit) qualifiedName(offset dwarf.Offset) string {
	if u.names == nil {
		var s scan
		_ = s.read(u) // it succeeded when the unit was indexed
		u.names = s.names
	}
	if n, ok := u.names[offset]; ok {
		return Normalize(n.name)
	}
	return ""
}

func nameOf(entry *dwarf.Entry) string {
	name, _ := entry.Val(dwarf.AttrName).(string)
	return name
}

func isDeclaration(entry *dwarf.Entry) bool { return entry.Val(dwarf.AttrDeclaration) == true }

func number(entry *dwarf.Entry, attr dwarf.Attr) (int, bool) {
	v, ok := entry.Val(attr).(int64)
	return int(v), ok
}
