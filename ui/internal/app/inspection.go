package app

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"time"
	"weak"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
	"github.com/samber/lo"
)

const (
	pageSize = 50
	// A filter's walk is bounded, since engine fields lead to the whole world.
	filterBudget = 4000
	filterDepth  = 7
	filterItems  = 8 // of each list
	// highlightFor keeps a changed value lit long enough to be seen while frames go by.
	highlightFor = 700 * time.Millisecond
)

// LineKind says what a line of the inspector is.
type LineKind uint8

// The kinds of line.
const (
	ValueLine    LineKind = iota
	CategoryLine          // a heading
	BitLine               // one bit of the flags in Node
	PageLine              // turns the pages of the list in Node
)

// Line is one row of the inspector.
type Line struct {
	Kind LineKind
	// Key stays the same from frame to frame and from object to object.
	Key   string
	Path  string // of Node
	Label string
	Depth int
	Node  prop.Node // without its Child
	Bit   int

	Opens, Open bool
	Changed     bool
	rotation    bool // Node has it as three angles
}

// Inspection flattens a property tree into lines. It holds what is open, which
// page each list is on, and what the values were.
type Inspection struct {
	Filter string
	// Within, if set, is the path of a pointer, whose target is listed in place of the object.
	Within string
	// Game, if set, is the game's own object, which is listed after the properties.
	Game *prop.Node

	target string
	open   map[string]bool
	pages  map[string]int
	lines  []Line

	object   world.Ref
	frame    frameMark
	previous map[string]shownValue

	owners   map[uint64]world.Ref
	ownersIn frameMark
}

// NewInspection has nothing opened or closed yet.
func NewInspection() Inspection { return Inspection{open: map[string]bool{}, pages: map[string]int{}} }

// frameMark tells frames apart without keeping them, since one can take tens of megabytes.
type frameMark = weak.Pointer[world.Frame]

type shownValue struct {
	text      string
	changedAt time.Time
	changedIn frameMark
}

// IsOpen reports whether a branch is open, which until it is toggled is as given.
func (in *Inspection) IsOpen(key string, atFirst bool) bool {
	if open, toggled := in.open[key]; toggled {
		return open
	}
	return atFirst
}

// SetOpen opens or closes a branch, for every object.
func (in *Inspection) SetOpen(key string, open bool) {

	in.open[key] = open
}

// TurnPage moves some pages through the list of a [PageLine], going round at the ends.
func (in *Inspection) TurnPage(line Line, by int) {

	count := (line.Node.Len + pageSize - 1) / pageSize
	in.pages[line.Path] = ((min(in.pages[line.Path], count-1)+by)%count + count) % count
}

// Lines returns what to show of an object, and false when the frame lacks it.
func (in *Inspection) Lines(frame *world.Frame, object world.Ref, now time.Time) ([]Line, bool) {
	root, ok := frame.Properties(object)
	if !ok {
		in.previous = nil
		return nil, false
	}
	if own := root; in.Game != nil {
		root = prop.Parent("", append(lo.Times(own.Len, own.Child), *in.Game))
	}
	if in.lines = nil; in.Within != "" {
		root, _ = root.Find(in.Within)
		in.target = root.String()
	}
	if filter := strings.ToLower(strings.TrimSpace(in.Filter)); filter != "" {
		in.addMatches(root, filter)
	} else {
		in.addChildren(root, in.Within, 0)
	}
	for i := range in.lines {
		in.lines[i].Node.Child = nil // it would keep the frame alive
	}
	in.markChanges(weak.Make(frame), object, now)
	return in.lines, true
}

// Reached describes the target of Within, and the last field on the way to it. Both are "" without one.
func (in *Inspection) Reached() (target, field string) {
	if in.Within == "" {
		return "", ""
	}
	return in.target, in.Within[strings.LastIndex(in.Within, ".")+1:]
}

// addChildren lists a class's bases one after another, since indenting each would leave no room for names.
func (in *Inspection) addChildren(parent prop.Node, path string, depth int) {
	if parent.Form == prop.List {
		in.addPage(parent, path, depth)
		return
	}
	var own []prop.Node
	derived := false
	for i := range parent.Len {
		child := parent.Child(i)
		switch {
		case child.Hidden, path == "" && (child.Name == "id" || child.Name == "name"): // the inspector's heading has those
		case isBaseClass(child):
			derived = true
			in.addChildren(child, prop.JoinPath(path, child.Name), depth)
		default:
			own = append(own, child)
		}
	}
	if (derived || isBaseClass(parent)) && len(own) > 0 {
		heading := Line{Key: path + "#class", Path: path, Label: className(parent), Depth: depth, Node: prop.Node{Base: true}, Opens: true}
		heading.Open = in.IsOpen(heading.Key, true)
		if in.lines = append(in.lines, heading); !heading.Open {
			return
		}
	}
	in.addFields(own, path, depth)
}

// isBaseClass tells a base from an anonymous member, whose name is in brackets.
func isBaseClass(node prop.Node) bool {
	return node.Base && node.Form == prop.Group && !strings.HasPrefix(node.Name, "(")
}

// className is the real class for a pointer, whose text starts with it.
func className(node prop.Node) string {
	if node.Form != prop.Link {
		return prop.ShortName(node.TypeName)
	}
	name, _, _ := strings.Cut(node.Text, ": ")
	name, _, _ = strings.Cut(name, " at 0x")
	return name
}

func (in *Inspection) addFields(fields []prop.Node, path string, depth int) {
	categories := lo.PartitionBy(fields, func(field prop.Node) string { return field.Category })
	place := func(name string) int {
		return slices.IndexFunc(categories, func(members []prop.Node) bool { return members[0].Category == name })
	}
	// What a body collides with is asked far more often than what it weighs.
	if mass, collision := place(world.CategoryMass), place(world.CategoryCollision); mass >= 0 && collision > mass {
		categories[mass], categories[collision] = categories[collision], categories[mass]
	}
	for _, members := range categories {
		in.addCategory(members[0].Category, members, path, depth)
	}
}

func (in *Inspection) addCategory(name string, members []prop.Node, path string, depth int) {
	if name != "" {
		heading := Line{Kind: CategoryLine, Key: path + "#" + name, Label: name, Depth: depth, Opens: true}
		// A category that is one branch, such as Shapes, stands for that branch.
		only := members[0]
		branch := len(members) == 1 && only.Title() == name && (only.Form == prop.List || only.Form == prop.Group)
		if branch {
			heading.Node, heading.Path, heading.Opens = only, prop.JoinPath(path, only.Name), only.Len > 0
		}
		heading.Open = in.IsOpen(heading.Key, !branch || name == world.CategoryEvents)
		in.lines = append(in.lines, heading)
		if !heading.Open {
			return
		}
		if branch {
			in.addChildren(only, heading.Path, depth)
			return
		}
	}
	for _, member := range members {
		in.addValue(member, prop.JoinPath(path, member.Name), member.Title(), depth, len(members) == 1)
	}
}

func (in *Inspection) addPage(list prop.Node, path string, depth int) {
	from := min(in.pages[path], max(list.Len-1, 0)/pageSize) * pageSize
	to := min(from+pageSize, list.Len)
	if list.Len > pageSize {
		label := fmt.Sprintf("%s to %s of %s", Thousands(from), Thousands(to-1), Thousands(list.Len))
		in.lines = append(in.lines, Line{Kind: PageLine, Key: path + "#page", Path: path, Label: label, Depth: depth, Node: list})
	}
	for i := from; i < to; i++ {
		item := list.Child(i)
		in.addValue(item, prop.JoinPath(path, item.Name), item.Title(), depth, list.Len == 1)
	}
}

func (in *Inspection) addValue(node prop.Node, path, label string, depth int, alone bool) {
	flags := node.Flags && (node.Form == prop.Integer || node.Form == prop.Unsigned)
	line := Line{Key: path, Path: path, Label: label, Depth: depth, Node: node, Opens: (node.Len > 0 || flags) && depth < prop.MaxDepth}
	if !strings.HasPrefix(path, "raw") && !strings.HasPrefix(path, GameField) {
		line.Node, line.rotation = inDegrees(node), isRotation(node)
	}
	line.Open = line.Opens && in.IsOpen(path, node.Base || alone && node.Form == prop.Group && node.Len > 0)
	in.lines = append(in.lines, line)
	switch {
	case line.Open && flags:
		in.addBits(node, path, depth+1)
	case line.Open:
		in.addChildren(node, path, depth+1)
	}
}

// addBits lists the bits that are named or set, and for collision groups the first eight anyway.
func (in *Inspection) addBits(node prop.Node, path string, depth int) {
	names := map[int]string{}
	for _, name := range node.Names {
		if bit := bits.TrailingZeros64(uint64(name.Value)); bits.OnesCount64(uint64(name.Value)) == 1 && names[bit] == "" {
			names[bit] = name.Name
		}
	}
	for bit := range 64 {
		label := names[bit]
		if label == "" && node.Int>>bit&1 == 0 && !(IsCollisionFilter(path) && bit < max(8, bits.Len64(uint64(node.Int)))) {
			continue
		}
		if label == "" {
			label = fmt.Sprintf("bit %d", bit)
		}
		in.lines = append(in.lines, Line{Kind: BitLine, Key: fmt.Sprintf("%s#%d", path, bit), Path: path, Label: label, Depth: depth, Node: node, Bit: bit})
	}
}

// IsCollisionFilter reports whether a property's bits are collision groups, which users can name.
func IsCollisionFilter(path string) bool {
	name := path[strings.LastIndex(path, ".")+1:]
	return (name == "group" || name == "mask") && !strings.HasPrefix(path, "raw")
}

// addMatches lists the fields whose name has the filter in it, nearest first.
func (in *Inspection) addMatches(root prop.Node, filter string) {
	type branch struct {
		node         prop.Node
		path, within string
		depth, links int
	}
	budget, lastWithin := filterBudget, ""
	for queue := []branch{{node: root, path: in.Within}}; len(queue) > 0 && budget > 0; queue = queue[1:] {
		parent := queue[0]
		count := parent.node.Len
		if parent.node.Form == prop.List {
			count = min(count, filterItems)
		}
		for i := 0; i < count && budget > 0; i, budget = i+1, budget-1 {
			node := parent.node.Child(i)
			next := branch{node, prop.JoinPath(parent.path, node.Name), parent.within, parent.depth + 1, parent.links}
			if node.Form == prop.Link {
				next.links++
			}
			switch matches := strings.Contains(strings.ToLower(node.Name+"\n"+node.Label), filter); {
			case node.Hidden:
			case matches && !node.Base:
				if parent.within != lastWithin {
					lastWithin = parent.within
					in.lines = append(in.lines, Line{Kind: CategoryLine, Key: parent.path + "#found", Label: parent.within})
				}
				in.addValue(node, next.path, node.Title(), 0, false)
			case node.Len > 0 && next.depth < filterDepth && next.links <= 1:
				if !node.Base {
					next.within = strings.TrimPrefix(parent.within+" › "+node.Title(), " › ")
				}
				queue = append(queue, next)
			}
		}
	}
}

// markChanges lights what changed on coming to this frame, or a moment ago.
func (in *Inspection) markChanges(frame frameMark, object world.Ref, now time.Time) {
	if object != in.object {
		in.previous = nil
	}
	shown := make(map[string]shownValue, len(in.lines))
	for i := range in.lines {
		line := &in.lines[i]
		text := line.Node.String()
		if line.Kind == BitLine {
			text = fmt.Sprint(line.Node.Int >> line.Bit & 1)
		}
		value, seen := in.previous[line.Key]
		if seen && value.text != text && frame != in.frame {
			value.changedAt, value.changedIn = now, frame
		}
		value.text = text
		shown[line.Key] = value
		line.Changed = value.changedIn == frame || now.Sub(value.changedAt) < highlightFor
	}
	in.object, in.frame, in.previous = object, frame, shown
}

// Owner finds the body, joint or cloth whose engine object lies at an address, or returns the zero Ref.
func (in *Inspection) Owner(frame *world.Frame, address uint64) world.Ref {
	if mark := weak.Make(frame); in.ownersIn != mark {
		in.owners, in.ownersIn = map[uint64]world.Ref{}, mark
	}
	owner, known := in.owners[address]
	if !known {
		frame.EachRaw(func(ref world.Ref, raw *prop.Object) {
			if raw.Address == address {
				owner = cmp.Or(owner, ref)
			}
		})
		in.owners[address] = owner
	}
	return owner
}

// TurnTo turns to the page that holds the list item that a path ends in, if it ends in one.
func (in *Inspection) TurnTo(path string) {
	at := strings.LastIndexByte(path, '[')
	if index, err := strconv.Atoi(strings.TrimSuffix(path[at+1:], "]")); err == nil && at > 0 {

		in.pages[path[:at]] = index / pageSize
	}
}
