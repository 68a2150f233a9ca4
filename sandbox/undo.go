package sandbox

import (
	"errors"
	"fmt"
	"slices"

	"github.com/physbed/physbed/internal/plain"
	"github.com/physbed/physbed/world"
)

// edit is one thing that the user did.
type edit struct {
	do, undo func(*draft)
	// lasting edits hold at all times. The others happened at the frame with this index.
	lasting bool
	index   int64
	path    string
	change  world.Change // with no Field, it is mere play and isn't listed
	// from and to are set for a point, so that the list can say how far it moved.
	from, to world.Opt[world.Vec3]
	// joined edits are undone and redone with the one before.
	joined bool
}

type edits struct {
	done, undone []*edit
	// journal has all that lasting edits did and undid. Played over any earlier frame, it brings that up to date.
	journal []journalEntry
}

type journalEntry struct {
	of     *edit
	change func(*draft)
}

func (s *Sim) make(e *edit) {
	s.undone = nil
	s.redo(e)
}

func (s *Sim) redo(e *edit) {
	e.index, s.done = s.frame.Index, append(s.done, e)
	s.apply(e, e.do)
}

func (s *Sim) apply(e *edit, change func(*draft)) {
	if e.lasting {
		s.journal = append(s.journal, journalEntry{e, change})
	} else if e.index == s.start.Index {
		start := newDraft(s.start)
		change(start)
		s.start = start.done()
	}
	d := newDraft(s.frame)
	change(d)
	s.show(s.engine.Update(d.done()))
	s.frame.Gap, s.jumped = true, true
}

func pop(stack *[]*edit) *edit {
	last := len(*stack) - 1
	e := (*stack)[last]
	*stack = (*stack)[:last]
	return e
}

// Undo takes back the last edit. Time goes on from where it is.
func (s *Sim) Undo() error {
	if len(s.done) == 0 {
		return errors.New("there is nothing to undo")
	}
	for more := true; more; {
		e := pop(&s.done)
		s.undone, more = append(s.undone, e), e.joined
		s.apply(e, e.undo)
	}
	return nil
}

// Redo makes the edit that was last undone again.
func (s *Sim) Redo() error {
	if len(s.undone) == 0 {
		return errors.New("there is nothing to redo")
	}
	for more := true; more; more = len(s.undone) > 0 && s.undone[len(s.undone)-1].joined {
		s.redo(pop(&s.undone))
	}
	return nil
}

// MergeEdits makes the last two edits one, if they set the same property, so that a whole drag is undone at once.
func (s *Sim) MergeEdits() {
	n, count := len(s.done), 1
	for count < n && s.done[n-count].joined {
		count++
	}
	if n < 2*count {
		return
	}
	earlier, later := slices.Clone(s.done[n-2*count:n-count]), s.done[n-count:]
	if later[0].path == "" || earlier[0].joined || !slices.EqualFunc(earlier, later, (*edit).setsSameAs) {
		return
	}
	for i, e := range earlier {
		later[i].undo, later[i].change.Old, later[i].from = e.undo, e.change.Old, e.from
	}
	s.done = slices.Delete(s.done, n-2*count, n-count)
	s.journal = slices.DeleteFunc(s.journal, func(entry journalEntry) bool { return slices.Contains(earlier, entry.of) })
}

func (e *edit) setsSameAs(other *edit) bool {
	return e.change.Object == other.change.Object && e.path == other.path
}

// Changes lists what differs from the source, with each property once, from its first value to its last.
func (s *Sim) Changes() []world.Change {
	type property struct {
		object world.Ref
		field  string
	}
	var merged []edit
	places := map[property]int{}
	for _, e := range s.done {
		key := property{e.change.Object, e.change.Field}
		if i, ok := places[key]; ok {
			merged[i].change.New, merged[i].to = e.change.New, e.to
		} else if key.field != "" {
			places[key], merged = len(merged), append(merged, *e)
		}
	}
	var changes []world.Change
	for _, e := range merged {
		if e.change.Old == e.change.New {
			continue
		}
		if e.from.Known {
			e.change.New += s.howFar(e.to.Value.Sub(e.from.Value))
		}
		changes = append(changes, e.change)
	}
	return changes
}

// howFar puts a move straight up or down into words.
func (s *Sim) howFar(move world.Vec3) string {
	settings := s.frame.Settings
	rise := move.Dot(settings.UpVector())
	if !(move.Sub(settings.UpVector().Mul(rise)).Len() < 1e-3*move.Len()) {
		return ""
	}
	meters, way := rise*settings.MetersPerUnit, "higher"
	if meters < 0 {
		meters, way = -meters, "lower"
	}
	if meters < 1 {
		return fmt.Sprintf(" (%.3g cm %s)", meters*100, way)
	}
	return fmt.Sprintf(" (%.4g m %s)", meters, way)
}

// DescribeChange puts a change on one line that is safe to show or paste.
func DescribeChange(change world.Change) string {
	safe := func(text string) string { return plain.Line(text, 200) }
	name := safe(change.Name)
	if change.Asset != "" {
		name += " (" + safe(change.Asset) + ")"
	}
	return fmt.Sprintf("%s: %s: %s -> %s", name, safe(change.Field), safe(change.Old), safe(change.New))
}

func changeOf(frame *world.Frame, object world.Ref, field, old, now string) world.Change {
	change := world.Change{Object: object, Name: frame.Label(object), Field: field, Old: old, New: now}
	if body := frame.Body(object.ID); object.Kind == world.KindBody && body != nil {
		change.Asset = body.Asset
	} else if cloth := frame.Cloth(object.ID); object.Kind == world.KindCloth && cloth != nil {
		change.Asset = cloth.Asset
	}
	return change
}
