// Package csvfile writes numbers for spreadsheets: every body of every frame, or
// plotted series. Of physbed it imports only world.
package csvfile

import (
	"encoding/csv"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/physbed/physbed/internal/plain"
	"github.com/physbed/physbed/world"
)

// text makes a name safe in a cell. A spreadsheet would run one that starts like a formula.
func text(name string) string {
	const longest = 1000
	name = strings.Map(func(r rune) rune {
		if plain.Controls(r) {
			return ' '
		}
		return r
	}, name[:min(len(name), longest)])
	if start := strings.TrimLeft(name, ` "'`); start != "" && strings.ContainsAny(start[:1], "=+-@") {
		return "'" + name
	}
	return name
}

// number writes all the digits, and nothing for an unknown.
func number(v world.Opt[float64]) string {
	switch {
	case !v.Known:
		return ""
	case math.IsInf(v.Value, 0):
		return strings.TrimPrefix(strconv.FormatFloat(v.Value, 'g', -1, 64), "+") + "inity"
	}
	return strconv.FormatFloat(v.Value, 'g', -1, 64)
}

// Bodies writes a row for each body of each frame.
type Bodies struct {
	out *csv.Writer
	row []string
}

// NewBodies writes the heading.
func NewBodies(w io.Writer) *Bodies {
	t := &Bodies{out: csv.NewWriter(w)}
	_ = t.out.Write(strings.Fields(`frame time id name motion asleep mass position.x position.y position.z
		rotation.x rotation.y rotation.z rotation.w linearVelocity.x linearVelocity.y linearVelocity.z
		angularVelocity.x angularVelocity.y angularVelocity.z speed contacts`)) // Close reports a failure
	return t
}

// Write adds the frame at a position.
func (t *Bodies) Write(position int, frame *world.Frame) error {
	for i := range frame.Bodies {
		b := &frame.Bodies[i]
		t.row = append(t.row[:0], strconv.Itoa(position), number(frame.Time), strconv.FormatInt(int64(b.ID), 10),
			text(b.Name), b.Motion.String(), strconv.FormatBool(b.Asleep), number(b.Mass))
		for _, values := range [][]float64{b.Position[:], b.Rotation.V[:], {b.Rotation.W}, b.LinearVelocity[:], b.AngularVelocity[:], {b.LinearVelocity.Len()}} {
			for _, v := range values {
				t.row = append(t.row, number(world.Some(v)))
			}
		}
		t.row = append(t.row, number(world.Opt[float64]{Value: float64(len(frame.ContactsOf(b.ID))), Known: frame.Contacts != nil}))
		if err := t.out.Write(t.row); err != nil {
			return err
		}
	}
	return nil
}

// Close writes what is buffered.
func (t *Bodies) Close() error {
	t.out.Flush()
	return t.out.Error()
}

// Column is a series of values, one for each frame.
type Column struct {
	Name   string
	Values []world.Opt[float64]
}

// WriteColumns writes a row for each frame, starting at the position first.
func WriteColumns(w io.Writer, first int, columns []Column) error {
	out, row, rows := csv.NewWriter(w), []string{"frame"}, 0
	for _, column := range columns {
		row, rows = append(row, text(column.Name)), max(rows, len(column.Values))
	}
	for i := 0; out.Write(row) == nil && i < rows; i++ {
		row = append(row[:0], strconv.Itoa(first+i))
		for _, column := range columns {
			if row = append(row, ""); i < len(column.Values) {
				row[len(row)-1] = number(column.Values[i])
			}
		}
	}
	out.Flush()
	return out.Error()
}
