package world

import "slices"

// Keep returns the items that are wanted. A nil list stays nil, and no other becomes so, since nil means unknown.
func Keep[T any](items []T, wanted func(*T) bool) []T {
	kept := slices.Clone(items[:0]) // an empty slice of the list would keep all of it in memory
	for i := range items {
		if wanted(&items[i]) {
			kept = append(kept, items[i])
		}
	}
	return kept
}

// Only returns a copy with only some bodies and cloths, and with what lies among them and the fixed world. Casts and lines stay whole.
func (f *Frame) Only(kept func(ID) bool) *Frame {
	there := func(id ID) bool { return id == NoBody || kept(id) }
	among := func(a, b ID) bool { return there(a) && there(b) && (a != NoBody || b != NoBody) }
	out := f.Copy()
	out.Bodies = Keep(f.Bodies, func(b *Body) bool { return kept(b.ID) })
	out.Cloths = Keep(f.Cloths, func(c *Cloth) bool { return kept(c.ID) })
	out.Characters = Keep(f.Characters, func(c *Character) bool { return kept(c.Body) })
	out.Vehicles = Keep(f.Vehicles, func(v *Vehicle) bool { return kept(v.Body) })
	out.Forces = Keep(f.Forces, func(force *Force) bool { return kept(force.Body) })
	out.Events = Keep(f.Events, func(e *Event) bool { return there(e.Body) })
	out.Joints = Keep(f.Joints, func(j *Joint) bool { return among(j.A, j.B) })
	out.Pairs = Keep(f.Pairs, func(p *Pair) bool { return among(p.A, p.B) })
	out.Verdicts = Keep(f.Verdicts, func(v *Verdict) bool { return among(v.A, v.B) })
	out.KeepContacts(func(c *Contact) bool { return among(c.A, c.B) })
	return out
}

// Find returns a pointer to the first item that is wanted, or nil.
func Find[T any](items []T, wanted func(*T) bool) *T {
	for i := range items {
		if wanted(&items[i]) {
			return &items[i]
		}
	}
	return nil
}
