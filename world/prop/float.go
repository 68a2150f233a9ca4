package prop

import (
	"math"
	"strconv"
)

// Widen converts a float32's bits to a float64. Unlike the processor's own
// conversion it keeps a NaN's payload and its quiet bit.
func Widen(bits uint32) float64 {
	if bits&0x7fffffff <= 0x7f800000 {
		return float64(math.Float32frombits(bits))
	}
	return math.Float64frombits(uint64(bits>>31)<<63 | 0x7ff<<52 | uint64(bits&0x7fffff)<<29)
}

// Narrow undoes [Widen], and reports whether no bit was lost.
func Narrow(v float64) (bits uint32, exact bool) {
	wide := math.Float64bits(v)
	bits = math.Float32bits(float32(v))
	if payload := uint32(wide>>29) & 0x7fffff; math.IsNaN(v) && payload != 0 {
		bits = uint32(wide>>63)<<31 | 0xff<<23 | payload
	}
	return bits, math.Float64bits(Widen(bits)) == wide
}

// FormatFloat writes a number for people, to six significant digits.
func FormatFloat(v float64) string {
	switch {
	case math.IsInf(v, 1):
		return "Infinity"
	case math.IsInf(v, -1):
		return "-Infinity"
	case v == 0:
		return "0"
	}
	return strconv.FormatFloat(v, 'g', 6, 64)
}
