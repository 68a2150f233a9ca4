package chunk

import (
	"cmp"
	"math"
	"slices"
)

// searcher looks in sample rows for what predicts each column best. It goes by
// values alone, so it serves any engine, and a wrong guess only costs bytes.
type searcher struct {
	*tableEncoder
	samples [][]byte

	columns   []step // each with the best predictor accepted so far
	columnAt  []int  // for each 4 bytes of a row, or -1
	registers []step
	options   []option
	timeStep  float64
}

// option is a predictor that beats "no change".
type option struct {
	column int
	step   step
	saving int
}

// maxSearched bounds a search, whose time grows with the square of the columns.
const maxSearched = 400

func search(t *tableEncoder, samples [][]byte, columns []step) []step {
	if len(columns) > maxSearched || len(samples) < 4 {
		return columns
	}
	s := searcher{tableEncoder: t, samples: samples, columns: columns}
	s.columnAt = slices.Repeat([]int{-1}, t.stride/4)
	for i, column := range columns {
		s.columnAt[column.out/4], s.columnAt[(column.out+column.width-1)/4] = i, i
	}
	s.findLinear()
	s.findRegisters()
	s.deriveBounds()
	s.findCopies()
	s.choose()
	return s.ordered()
}

// cost estimates the bits that a step takes for the samples. It gives up at limit.
func (s *searcher) cost(candidate *step, limit int) (cost int) {
	for i, scratch := range s.samples {
		value, old := load(scratch, candidate.out, candidate.width), load(scratch, s.stride+candidate.out, candidate.width)
		switch symbol, _ := residual(value, candidate.predict(scratch), old, candidate.width); {
		case symbol >= symbolZero:
			cost++
		case symbol > 0:
			cost += int(symbol) + 2
		}
		// Most candidates are noise, and show it early.
		if cost >= limit || i == 7 && cost*len(s.samples) > 12*limit+64*len(s.samples) {
			return limit
		}
	}
	return cost
}

// consider keeps a candidate that costs less than the baseline, and returns its saving.
func (s *searcher) consider(column int, candidate step, baseline int) int {
	saving := baseline - s.cost(&candidate, baseline)
	if saving <= len(s.samples)/2+baseline/16 {
		return 0
	}
	s.options = append(s.options, option{column, candidate, saving})
	return saving
}

// findLinear looks for columns that move by a constant, or by another column
// times a constant. The best of those constants is taken for the time step.
func (s *searcher) findLinear() {
	best := 0
	for i, column := range s.columns {
		baseline := s.cost(&column, math.MaxInt32)
		for _, scratch := range s.samples[:3] {
			counting := column
			counting.constant = load(scratch, column.out, column.width) - load(scratch, column.a, column.width)
			s.consider(i, counting, baseline)
		}
		for _, rate := range s.columns {
			if rate.width != column.width || rate.out == column.out || baseline == 0 {
				continue
			}
			if factor, ok := s.commonFactor(column, rate.out); ok {
				candidate := column
				candidate.op, candidate.b, candidate.constant = opLinear, rate.out, math.Float64bits(factor)
				if saving := s.consider(i, candidate, baseline); saving > best && factor > 0 && factor < 1 {
					best, s.timeStep = saving, factor
				}
			}
		}
	}
	s.retryTimeStep()
}

// retryTimeStep tries the time step on every pair, since rounding hides it in slow columns.
func (s *searcher) retryTimeStep() {
	for i, column := range s.columns {
		baseline := s.cost(&column, math.MaxInt32)
		for _, rate := range s.columns {
			if s.timeStep != 0 && rate.width == column.width && rate.out != column.out && baseline > len(s.samples) {
				candidate := column
				candidate.op, candidate.b, candidate.constant = opLinear, rate.out, math.Float64bits(s.timeStep)
				s.consider(i, candidate, baseline)
			}
		}
	}
}

// commonFactor finds the ratio of a column's change to a rate, if most samples share one.
func (s *searcher) commonFactor(column step, rate int) (float64, bool) {
	ratios := make([]float64, 0, 9)
	for _, scratch := range s.samples {
		change := realOfWidth(scratch, column.out, column.width) - realOfWidth(scratch, column.a, column.width)
		if ratio := change / realOfWidth(scratch, rate, column.width); math.Abs(ratio) > 1e-9 && math.Abs(ratio) < 1e9 {
			if ratios = append(ratios, ratio); len(ratios) == cap(ratios) {
				break
			}
		}
	}
	if len(ratios) < 3 {
		return 0, false
	}
	slices.Sort(ratios)
	middle := len(ratios) / 2
	factor := ratios[middle]
	if ratios[middle+1]-ratios[middle-1] > 0.01*math.Abs(factor) {
		return 0, false
	}
	// Time steps are mostly one over a whole number, and an exact one predicts exactly.
	if rate := math.Round(1 / factor); math.Abs(rate*factor-1) < 0.003 {
		factor = 1 / rate
	}
	return factor, true
}

// findCopies tries every other column, old and new, and every register's values.
func (s *searcher) findCopies() {
	type source struct{ at, width int }
	var sources []source
	for _, column := range s.columns {
		sources = append(sources, source{column.out, column.width}, source{column.a, column.width})
	}
	for _, register := range s.registers {
		count, width := register.yields()
		for lane := range count {
			sources = append(sources, source{register.out + lane*width, width})
		}
	}
	for i, column := range s.columns {
		baseline := s.cost(&column, math.MaxInt32)
		for _, from := range sources {
			if from.at == column.out || baseline <= len(s.samples)/2 {
				continue
			}
			candidate := step{op: opCopy, width: column.width, out: column.out, a: from.at}
			if from.width < column.width {
				candidate.op = opWiden
			} else if from.width > column.width {
				candidate.op = opNarrow
			}
			s.consider(i, candidate, baseline)
		}
	}
}

// choose accepts the options that save most, as long as no column comes to depend on itself.
func (s *searcher) choose() {
	slices.SortStableFunc(s.options, func(a, b option) int { return cmp.Compare(b.saving, a.saving) })
	chosen, visited := make([]bool, len(s.columns)), make([]bool, len(s.columns))
	for _, o := range s.options {
		if chosen[o.column] {
			continue
		}
		clear(visited)
		if s.visitInputs(&o.step, visited, func(*step) {}); !visited[o.column] {
			s.columns[o.column], chosen[o.column] = o.step, true
		}
	}
}

// visitInputs visits what a step depends on, each after its own inputs. A column
// is visited once, and a register each time that it is read.
func (s *searcher) visitInputs(reader *step, visited []bool, visit func(*step)) {
	for _, span := range reader.reads() {
		for at := span[0]; at < span[0]+span[1]; at += 4 {
			var input *step
			if at >= 2*s.stride && at == span[0] {
				input = &s.registers[(at-2*s.stride)/registerSize]
			} else if at < s.stride && s.columnAt[at/4] >= 0 && !visited[s.columnAt[at/4]] {
				input, visited[s.columnAt[at/4]] = &s.columns[s.columnAt[at/4]], true
			}
			if input != nil {
				s.visitInputs(input, visited, visit)
				visit(input)
			}
		}
	}
}

// ordered lists the columns, and the registers that they use, with inputs first.
func (s *searcher) ordered() (steps []step) {
	visited, derived := make([]bool, len(s.columns)), map[int]bool{}
	add := func(next *step) {
		if next.codes() || !derived[next.out] {
			steps, derived[next.out] = append(steps, *next), true
		}
	}
	for i := range s.columns {
		if !visited[i] {
			visited[i] = true
			s.visitInputs(&s.columns[i], visited, add)
			add(&s.columns[i])
		}
	}
	return steps
}

// reads returns the offsets and sizes of a step's inputs.
func (s *step) reads() [2][2]int {
	matrix, vector := [2]int{s.a, 2*s.pitch + 3*s.width}, [2]int{s.b, 3 * s.width}
	switch s.op {
	case opLinear:
		return [2][2]int{{s.a, s.width}, {s.b, s.width}}
	case opQuat, opWideQuat:
		return [2][2]int{matrix}
	case opSpinMatrix, opTensor:
		return [2][2]int{matrix, vector}
	case opSpinQuat:
		return [2][2]int{{s.a, 4 * s.width}, vector}
	default:
		return [2][2]int{{s.a, 4}}
	}
}

// yields returns how many values a step puts in its register, and their width.
func (s *step) yields() (count, width int) {
	switch s.op {
	case opWideQuat:
		return 4, 8
	case opBounds:
		return 6, s.width
	case opQuat, opSpinQuat:
		return 4, s.width
	default:
		return 9, s.width
	}
}
