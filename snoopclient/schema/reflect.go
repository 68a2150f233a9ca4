package schema

import (
	"cmp"
	"debug/dwarf"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/physbed/physbed/snoopclient/debuginfo"
	"github.com/physbed/physbed/world/prop"
	"github.com/samber/lo"
)

// site is where a class, or one of its fields, is declared.
type site struct {
	Position
	name  string
	class *prop.Type
	field int // -1 for the class itself
}

// Reflect is like [DebugInfo.Extract], but applies annotations, describes
// containers, and leaves out what only skipped fields and the insides of the
// standard library reach. Classes with PHYSBED_SERIALIZE are roots too.
func (d *DebugInfo) Reflect(roots []string, notes []Note) (s *Schema, err error) {
	defer debuginfo.RecoverDamaged(&err)
	b := newBuilder(d)
	b.methods = map[*prop.Type][]string{}
	for _, root := range lo.UniqBy(slices.Concat(roots, b.markedRoots(notes)), Normalize) {
		if err := b.addRoot(root); err != nil {
			return nil, err
		}
	}
	if s, err = b.finish(); err != nil {
		return nil, err
	}
	if err := b.annotate(notes); err != nil {
		return nil, err
	}
	if len(s.Roots) == 0 {
		return nil, errors.New("there is no root; give --root TYPE, or mark a class with PHYSBED_SERIALIZE")
	}
	for _, root := range s.Roots {
		if t, _ := s.Type(root); t == nil {
			return nil, fmt.Errorf("the debug info is damaged: it names %s and doesn't describe it", root)
		}
	}
	s.DescribeContainers()
	b.tidy()
	return s, prop.Validate(s.Types()...)
}

func (b *builder) markedRoots(notes []Note) []string {
	var roots []string
	names := b.info.Names()
	for _, note := range notes {
		if note.Macro != "SERIALIZE" {
			continue
		}
		for _, name := range names {
			found := b.info.defined[name]
			_, last := splitScope(name)
			last, _, _ = strings.Cut(last, "<")
			if found.unit != nil && slices.Contains(note.Names, last) {
				entry, _ := b.read(place{found.unit, found.offset}, false)
				if note.covers(site{Position: found.unit.position(entry), name: last}) {
					roots = append(roots, name)
				}
			} else if note.Target != "" && isCalled(&prop.Type{Name: name}, note.Target) {
				roots = append(roots, name)
			}
		}
	}
	return roots
}

func (n Note) covers(s site) bool {
	return s.File == n.File && s.Line >= n.FirstLine && s.Line <= n.LastLine && slices.Contains(n.Names, s.name)
}

func (u *unit) position(entry *dwarf.Entry) Position {
	if u.files == nil {
		u.files = []string{}
		if lines, _ := u.data.LineReader(u.entry); lines != nil { // without a line table, nothing has a position
			folder, _ := u.entry.Val(dwarf.AttrCompDir).(string)
			for _, file := range lines.Files() {
				name := ""
				if file != nil {
					if name = filepath.Clean(file.Name); !filepath.IsAbs(name) {
						name = filepath.Join(folder, name)
					}
				}
				u.files = append(u.files, name)
			}
		}
	}
	file, ok := number(entry, dwarf.AttrDeclFile)
	if !ok || file < 0 || file >= len(u.files) {
		return Position{}
	}
	line, _ := number(entry, dwarf.AttrDeclLine)
	return Position{u.files[file], line}
}

// noteSite remembers a declaration when annotations are to be applied.
func (b *builder) noteSite(u *unit, entry *dwarf.Entry, class *prop.Type, field int) {
	if b.methods == nil || isStandard(class) {
		return
	}
	name, _, _ := strings.Cut(nameOf(entry), "<")
	here := site{u.position(entry), name, class, field}
	if field < 0 {
		b.classSites[class] = here.Position
	} else if t := class.Fields[field].Type; t.Kind == prop.Union || name == "" {
		// The macro stands before the keyword, and the field's name may come many lines later.
		b.sites = append(b.sites, site{b.classSites[t], string(t.Kind), class, field})
	}
	b.sites = append(b.sites, here)
}

func isStandard(t *prop.Type) bool {
	return strings.HasPrefix(t.Name, "std::") || strings.HasPrefix(t.Name, "__gnu_cxx::")
}

func (b *builder) annotate(notes []Note) error {
	// Cases need their union's tag, and nothing can be said of a field once it is skipped.
	late := map[string]int{"CASE": 1, "CONTAINER": 1, "SKIP": 2}
	notes = slices.Clone(notes)
	slices.SortStableFunc(notes, func(a, b Note) int { return cmp.Compare(late[a.Macro], late[b.Macro]) })
	var mistakes []error
	for _, note := range notes {
		if err := b.apply(note); err != nil {
			mistakes = append(mistakes, note.errorf("%w", err))
		}
	}
	return errors.Join(mistakes...)
}

func (b *builder) apply(note Note) error {
	sites, err := b.sitesOf(note)
	for _, s := range sites {
		switch {
		case err != nil:
		case note.ForClass():
			err = classMacros[note.Macro](b, s.class, note)
		case fieldMacros[note.Macro] == nil:
			err = errors.New("this physbed has no such macro; update it")
		default:
			err = fieldMacros[note.Macro](annotated{&s.class.Fields[s.field], s.class, note, b})
		}
	}
	return err
}

// sitesOf finds what a note is about. There is nothing if the roots don't reach it.
func (b *builder) sitesOf(note Note) ([]site, error) {
	if note.Target == "" {
		return lo.Filter(b.sites, func(s site, _ int) bool { return note.covers(s) && (s.field < 0) == note.ForClass() }), nil
	}
	var sites []site
	class, path := note.Target, ""
	if !note.ForClass() {
		class, path = splitScope(note.Target)
	}
	for _, t := range b.queue {
		if !isCalled(t, class) {
			continue
		}
		found, ok := site{class: t, field: -1}, true
		if !note.ForClass() {
			found, ok = fieldSite(t, path, note.Macro == "UNION_TAG")
		}
		if !ok {
			return nil, fmt.Errorf("%s declares no field %q", t.Name, path)
		}
		sites = append(sites, found)
	}
	known := func(name string) bool { return isCalled(&prop.Type{Name: name}, class) }
	if len(sites) == 0 && !slices.ContainsFunc(b.info.Names(), known) {
		return nil, fmt.Errorf("there is no class %q; a field is written Class::field", cmp.Or(class, note.Target))
	}
	return sites, nil
}

// fieldSite finds "field" or "field.member". An anonymous union is named by any of its members.
func fieldSite(t *prop.Type, path string, wantUnion bool) (site, bool) {
	name, rest, nested := strings.Cut(path, ".")
	for i, field := range t.Fields {
		switch {
		case field.Name == name && nested:
			return fieldSite(field.Type, rest, wantUnion)
		case field.Name == name:
			return site{class: t, field: i}, true
		case field.Name == "":
			if inner, ok := fieldSite(field.Type, path, wantUnion); ok {
				if wantUnion && inner.class.Fields[inner.field].Type.Kind != prop.Union {
					inner = site{class: t, field: i}
				}
				return inner, true
			}
		}
	}
	return site{}, false
}
