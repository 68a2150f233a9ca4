package ui

import (
	"math"
	"strconv"
	"strings"

	"github.com/physbed/physbed/world/prop"
)

// drawVector gives each lane a place of its own, so that numbers hold still as they change.
func drawVector(p *pen, at box, node prop.Node, look style) {
	width := laneWidth(at, node)
	for _, lane := range node.Floats[:min(len(node.Floats), 16)] {
		ink := look
		if math.IsNaN(lane) || math.IsInf(lane, 0) {
			ink.color = colorError
		}
		p.text(at.takeLeft(width), fitNumber(lane, width-8), ink)
	}
}

func laneWidth(at box, node prop.Node) float32 {
	return min(at.w/float32(max(len(node.Floats), 3)), 90)
}

// laneAt says which of a drawn vector's numbers is nearest to x.
func laneAt(at box, node prop.Node, x float32) int {
	return max(min(int((x-at.x)/max(laneWidth(at, node), 1)), len(node.Floats)-1), 0)
}

// fitNumber writes a number with as many digits as there is room for.
func fitNumber(value float64, room float32) string {
	text := prop.FormatFloat(value)
	for digits := 5; digits > 0 && (style{}).width(text) > room; digits-- {
		if size := math.Abs(value); size < 1 && size >= 1e-3 {
			text = strconv.FormatFloat(value, 'f', digits+1, 64)
		} else if size >= 1 && size < 1e5 {
			text = strconv.FormatFloat(value, 'f', max(0, digits-1-int(math.Log10(size))), 64)
		} else {
			text = strings.NewReplacer("e-0", "e-", "e+0", "e", "e+", "e").Replace(strconv.FormatFloat(value, 'e', digits-1, 64))
		}
	}
	return text
}

// exactText writes a value with every digit that it has.
func exactText(node prop.Node) string {
	lanes := node.Floats
	if node.Form == prop.Number {
		lanes = []float64{node.Float}
	} else if node.Form != prop.Vector {
		return node.String()
	}
	parts := make([]string, len(lanes))
	for i, lane := range lanes {
		size := 64
		if _, single := prop.Narrow(lane); single {
			size = 32
		}
		parts[i] = strconv.FormatFloat(lane, 'g', -1, size)
	}
	return strings.Join(parts, ", ")
}
