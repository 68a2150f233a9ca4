package app

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/physbed/physbed/analysis/diff"
	"github.com/physbed/physbed/workbench/work"
	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

// BodyColumn is one column of the table of bodies. It has a Text or a Number, which is NaN when unknown.
type BodyColumn struct {
	Title  string
	Text   func(*world.Body) string
	Number func(t *BodyTable, i int) float64
	// Compared columns are there only during a comparison. A body that has not parted has infinity in the first.
	Compared bool
}

// BodyColumns are the table's columns, in order.
var BodyColumns = []BodyColumn{
	{Title: "Body", Text: (*world.Body).Label},
	{Title: "State", Text: func(b *world.Body) string {
		if b.Asleep && b.Motion == world.Dynamic {
			return "asleep"
		}
		return b.Motion.String()
	}},
	{Title: "Id", Number: func(t *BodyTable, i int) float64 { return float64(t.Frame.Bodies[i].ID) }},
	{Title: "Mass", Number: func(t *BodyTable, i int) float64 { return t.Frame.Bodies[i].Mass.Or(math.NaN()) }},
	{Title: "Speed", Number: func(t *BodyTable, i int) float64 { return t.Frame.Bodies[i].LinearVelocity.Len() }},
	{Title: "Spin", Number: func(t *BodyTable, i int) float64 { return t.Frame.Bodies[i].AngularVelocity.Len() }},
	{Title: "Height", Number: func(t *BodyTable, i int) float64 { return t.Frame.Bodies[i].Position.Dot(t.Frame.Settings.UpVector()) }},
	{Title: "Shapes", Number: func(t *BodyTable, i int) float64 { return float64(len(t.Frame.Bodies[i].Shapes)) }},
	{Title: "Contacts", Number: func(t *BodyTable, i int) float64 {
		if t.Frame.Contacts == nil {
			return math.NaN()
		}
		return float64(t.contacts[i])
	}},
	{Title: "Parts at", Compared: true, Number: func(t *BodyTable, i int) float64 {
		if drift, parted := t.drifts[t.Frame.Bodies[i].ID]; parted {
			return float64(drift.FirstFrame) + 0.5/(1+drift.Distance) // of those that part together, the furthest first
		}
		return math.Inf(1)
	}},
	{Title: "Drift", Compared: true, Number: func(t *BodyTable, i int) float64 { return t.drifts[t.Frame.Bodies[i].ID].Distance }},
}

// BodyTable is a frame's bodies in some order.
type BodyTable struct {
	Frame *world.Frame
	// Rows are positions in the frame's Bodies.
	Rows     []int32
	contacts []int32
	drifts   map[world.ID]diff.Drift
}

type tableQuestion struct {
	frame      *world.Frame
	column     int
	descending bool
	searching  bool
	compared   *Comparison
	found      *world.Ref // tells one result of the search from the next
}

// Table keeps the bodies that the search finds, or with no search all of them, in order.
type Table struct {
	*core
	// Sorted may lag a little behind the frame.
	Sorted BodyTable

	search  *Search
	compare *Compare
	asked   tableQuestion
	worker  work.Latest
}

func (t *Table) reset() { t.Sorted, t.asked = BodyTable{}, tableQuestion{} }

// Sort starts to sort the frame on show, unless that is done.
func (t *Table) Sort(column int, descending bool) {
	found := t.search.Found()
	q := tableQuestion{frame: t.Frame(), column: column, descending: descending, searching: t.search.Active(), compared: t.compare.Result()}
	if len(found) > 0 {
		q.found = &found[0]
	}
	if q.frame == nil || q == t.asked {
		return
	}
	t.asked = q
	t.worker.Run(t.Player.Scope(), func() func() {
		sorted := q.sort(found)
		return func() {
			t.Sorted = sorted
			t.changed(ResultsChanged)
		}
	})
}

func (q tableQuestion) sort(found []world.Ref) BodyTable {
	t := BodyTable{Frame: q.frame, contacts: make([]int32, len(q.frame.Bodies))}
	if q.compared != nil {
		t.drifts = lo.KeyBy(q.compared.Drifts, func(drift diff.Drift) world.ID { return drift.Body })
	}
	for i := range q.frame.Contacts {
		for _, id := range [2]world.ID{q.frame.Contacts[i].A, q.frame.Contacts[i].B} {
			if at := q.frame.BodyIndex(id); at >= 0 {
				t.contacts[at]++
			}
		}
	}
	for i := 0; i < len(q.frame.Bodies) && !q.searching; i++ {
		t.Rows = append(t.Rows, int32(i))
	}
	for _, ref := range found {
		if at := q.frame.BodyIndex(ref.ID); at >= 0 && ref.Kind == world.KindBody {
			t.Rows = append(t.Rows, int32(at))
		}
	}
	if column := BodyColumns[q.column]; column.Text != nil {
		sortRows(t.Rows, q.descending, func(i int) string { return strings.ToLower(column.Text(&q.frame.Bodies[i])) })
	} else {
		sortRows(t.Rows, q.descending, func(i int) float64 { return column.Number(&t, i) })
	}
	return t
}

// sortRows keeps equal rows in the frame's order, so that they hold still.
func sortRows[Key cmp.Ordered](rows []int32, descending bool, keyOf func(i int) Key) {
	type keyed struct {
		key Key
		row int32
	}
	all := lo.Map(rows, func(row int32, _ int) keyed { return keyed{keyOf(int(row)), row} })
	slices.SortFunc(all, func(a, b keyed) int {
		order := cmp.Compare(a.key, b.key)
		if descending {
			order = -order
		}
		return cmp.Or(order, int(a.row-b.row))
	})
	for i := range all {
		rows[i] = all[i].row
	}
}
