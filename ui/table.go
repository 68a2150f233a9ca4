package ui

import (
	"cmp"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"github.com/samber/lo"
)

const (
	rowHeight = 21
	indent    = 12
	cellGap   = 8
)

// column describes one column of a table.
type column struct {
	title string
	// width is in the toolkit's units. Columns with none share the rest, by their weights.
	width, weight float32
	align         fyne.TextAlign
}

// cell is one column of a row.
type cell struct {
	text      string
	style     style
	icon      icon
	iconColor fyne.ThemeColorName
	fill      fyne.ThemeColorName
	tap       func() // in place of the row's
	// yields, if set, lets a long text run past its column, up to that far from the row's end.
	yields float32
	// draw, if set, draws the cell in place of its text and icon.
	draw func(p *pen, at box)
}

func (c cell) width() float32 {
	if c.icon != "" {
		return c.style.width(c.text) + iconSize + 4
	}
	return c.style.width(c.text)
}

// row is one line of a table. Its last cell runs to the right edge.
type row struct {
	key   string // optional: names it from one refresh to the next
	cells []cell
	depth int
	// toggle gives the row an arrow, which points down while it is open.
	toggle            func()
	open              bool
	selected, heading bool

	badges         []badge  // at the right edge
	buttons        []button // at the right edge, while the mouse is over the row
	tap, doubleTap func()
	menu           func() []*fyne.MenuItem
	hint           string
}

// badge is a small mark on a row.
type badge struct {
	icon  icon
	color fyne.ThemeColorName
	hint  string
}

// table is a list or a flattened tree of any length. It asks only for the rows on show.
type table struct {
	*sketch
	columns []column
	count   func() int
	row     func(i int) row
	// empty says why there are no rows.
	empty func() string
	// tree leaves room for an arrow on each row.
	tree bool
	// sort, if set, is called after a click on a title has changed sortBy and descending.
	sort       func()
	sortBy     int
	descending bool

	top float32 // the first row on show, and any part of a row that a trackpad has scrolled
}

// newTable makes a table. Put its sketch in a container, and call Refresh when its rows change.
func (w *window) newTable(columns []column, count func() int, row func(i int) row) *table {
	t := &table{columns: columns, count: count, row: row, sortBy: -1}
	t.sketch = w.newSketch(func(p *pen) { t.drawIn(p, p.box) })
	t.scroll = func(rows float32) { t.top += rows }
	return t
}

func (t *table) titled() bool { return len(t.columns) > 0 && t.columns[len(t.columns)-1].title != "" }

// visible counts the rows that fit whole.
func (t *table) visible() int {
	rows := int(t.Size().Height / rowHeight)
	if t.titled() {
		rows--
	}
	return max(rows, 1)
}

// reveal scrolls to a row that is out of sight, from the next refresh on.
func (t *table) reveal(i int) {
	switch top := int(t.top); {
	case i == top-1, i == top+t.visible():
		t.top += float32(cmp.Compare(i, top))
	case i >= 0 && (i < top || i >= top+t.visible()):
		t.top = float32(i - t.visible()/2)
	}
}

func (t *table) drawIn(p *pen, area box) {
	count, visible := t.count(), t.visible()
	t.top = max(0, min(t.top, float32(count-visible)))
	if count == 0 && t.empty != nil {
		area = area.inset(12, 10)
		p.paragraph(&area, t.empty(), dim)
		return
	}
	widths := t.widths(area.w - 2*cellGap)
	if t.titled() {
		t.drawTitles(p, area.takeTop(rowHeight), widths)
	}
	rows := area
	for i := int(t.top); i < count && rows.h > 0; i++ {
		t.drawRow(p, rows.takeTop(rowHeight), t.row(i), widths)
	}
	if count > visible {
		t.drawScrollBar(p, area.takeRight(10), count, visible)
	}
}

func (t *table) widths(room float32) []float32 {
	weights := float32(0)
	for _, c := range t.columns {
		if room -= c.width; c.width == 0 {
			weights += cmp.Or(c.weight, 1)
		}
	}
	widths := make([]float32, len(t.columns))
	for i, c := range t.columns {
		if widths[i] = c.width; c.width == 0 {
			widths[i] = max(room*cmp.Or(c.weight, 1)/weights, 40)
		}
	}
	return widths
}

func (t *table) drawTitles(p *pen, line box, widths []float32) {
	p.fill(box{line.x, line.bottom() - 1, line.w, 1}, colorRule)
	line.takeLeft(cellGap)
	for i, c := range t.columns {
		at := line.takeLeft(widths[i])
		if t.sort != nil {
			p.spot(spot{box: at, hint: "Click to sort", tap: func() {
				t.sortBy, t.descending = i, t.sortBy == i && !t.descending
				t.sort()
			}})
		}
		at.takeRight(cellGap)
		if i == t.sortBy {
			p.icon(at.takeRight(iconSize), map[bool]icon{true: iconOpen, false: iconUp}[t.descending], colorAccent)
		}
		p.text(at, c.title, style{color: colorDim, align: c.align})
	}
}

func (t *table) drawRow(p *pen, line box, r row, widths []float32) {
	hovering := p.hovering(line)
	if r.tap == nil {
		r.tap = r.toggle
	}
	switch {
	case r.selected:
		p.fill(line, colorSelected)
	case r.heading:
		p.fill(box{line.x, line.y, line.w, line.h - 1}, colorHeader)
	case hovering && (r.tap != nil || r.menu != nil):
		p.fill(line, colorHover)
	}
	whole := spot{box: line, tap: r.tap, doubleTap: r.doubleTap, menu: r.menu, hint: r.hint}
	wholeIndex := len(p.spots)
	p.spot(whole)
	rest := line.inset(cellGap, 0)
	end := rest.x // of the column being drawn
	rest.takeLeft(min(float32(r.depth)*indent, rest.w/3))
	if t.tree {
		rest.x, rest.w = rest.x-4, rest.w+4
		if arrow := rest.takeLeft(iconSize); r.toggle != nil {
			p.icon(arrow, map[bool]icon{true: iconOpen, false: iconClosed}[r.open], colorDim)
			p.spot(spot{box: arrow, tap: r.toggle})
		}
	}
	t.drawRightEdge(p, &rest, r, hovering)
	for i, c := range r.cells {
		width := rest.w
		if i < len(r.cells)-1 {
			end += widths[i]
			if width = min(end-rest.x, rest.w); c.yields > 0 {
				width = max(width, min(c.width()+cellGap, rest.w-c.yields))
			}
		}
		if i < len(t.columns) && t.columns[i].align != fyne.TextAlignLeading {
			c.style.align = t.columns[i].align
		}
		at := rest.takeLeft(width)
		if i < len(r.cells)-1 || c.style.align == fyne.TextAlignTrailing {
			at.takeRight(cellGap)
		}
		// The status line has room for what a cell cuts short.
		if cut := drawCell(p, at, c); cut && p.hovering(at) {
			p.spots[wholeIndex].hint = joined(" · ", c.text, whole.hint)
		}
	}
}

func (t *table) drawRightEdge(p *pen, rest *box, r row, hovering bool) {
	for _, mark := range r.badges {
		at := rest.takeRight(iconSize + 2)
		p.icon(at, mark.icon, mark.color)
		p.spot(spot{box: at, hint: mark.hint})
	}
	for _, b := range r.buttons {
		if hovering {
			p.button(rest.takeRight(b.width()-4), b)
		}
	}
}

// drawCell reports whether the text was too long.
func drawCell(p *pen, at box, c cell) (cut bool) {
	if c.fill != "" {
		p.rounded(box{at.x - 3, at.y + 1, at.w + 3, at.h - 2}, c.fill, 0)
	}
	if c.tap != nil {
		p.spot(spot{box: at, tap: c.tap, cursor: desktop.PointerCursor})
	}
	if c.draw != nil {
		c.draw(p, at)
		return false
	}
	if c.icon != "" {
		p.icon(at.takeLeft(iconSize), c.icon, c.iconColor)
		at.takeLeft(4)
	}
	p.text(at, c.text, c.style)
	return len(c.text) > longestText || c.style.width(c.text) > at.w+1
}

func (t *table) drawScrollBar(p *pen, track box, count, visible int) {
	length := min(max(track.h*float32(visible)/float32(count), 24), track.h-1)
	travel, hidden := track.h-length, float32(count-visible)
	thumb := box{track.x + 3, track.y + travel*t.top/hidden, track.w - 5, length}
	p.rounded(thumb, theme.ColorNameScrollBar, 2)
	grip := length / 2
	if p.mouse.Y >= thumb.y && p.mouse.Y < thumb.bottom() {
		grip = p.mouse.Y - thumb.y
	}
	p.spot(spot{box: track, drag: func(at fyne.Position) {
		t.top = (at.Y - grip - track.y) / travel * hidden
		t.Refresh()
	}})
}

// joined puts a separator between the parts that aren't empty.
func joined(separator string, parts ...string) string {
	return strings.Join(lo.Compact(parts), separator)
}
