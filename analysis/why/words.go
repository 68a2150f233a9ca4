package why

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

// Name quotes an object's label for a sentence. It is short and printable, whatever the label holds.
func Name(label string) string {
	const longest = 60
	short := fmt.Sprintf("%.*s", longest, label)
	if len(short) < len(label) {
		short += "…"
	}
	return strconv.Quote(short)
}

// Number writes a value for a sentence, to three significant digits.
func Number(v float64) string {
	if size := math.Abs(v); size >= 999.5 && size < 1e9 {
		return strconv.FormatFloat(v, 'f', 0, 64)
	} else if size > 0 && !math.IsInf(v, 0) {
		return strconv.FormatFloat(v, 'g', 3, 64)
	}
	return prop.FormatFloat(v)
}

// Length writes a length with the world's unit.
func Length(settings *world.Settings, v float64) string {
	return Number(v) + " " + settings.LengthUnit()
}

// Count writes "no contacts", "1 contact" or "2 contacts".
func Count(n int, noun string) string {
	plural := noun + "s"
	if stem, ok := strings.CutSuffix(noun, "dy"); ok {
		plural = stem + "dies"
	}
	switch n {
	case 0:
		return "no " + plural
	case 1:
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + plural
}

// Groups names the bits of a group or a mask.
func Groups(settings *world.Settings, bits uint64) string {
	all, flags := settings.AllGroups(), settings.GroupFlags()
	text := prop.FlagsText(bits&all, flags)
	if missing := all &^ bits; missing == 0 {
		text = "everything"
	} else if rest := "everything but " + prop.FlagsText(missing, flags); len(rest) < len(text) || bits&all > all/2 && missing < 1<<16 {
		text = rest
	}
	quoted := strconv.Quote(fmt.Sprintf("%.200s", text))
	return quoted[1 : len(quoted)-1]
}

// Sentence is like [fmt.Sprintf], but rounds floats for reading, and names bodies and joints.
func Sentence(format string, args ...any) string {
	args = slices.Clone(args)
	for i, arg := range args {
		switch arg := arg.(type) {
		case float64:
			args[i] = Number(arg)
		case interface{ Label() string }:
			args[i] = Name(arg.Label())
		}
	}
	return fmt.Sprintf(format, args...)
}
