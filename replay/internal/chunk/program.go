package chunk

import "encoding/binary"

// A row is coded in a scratch area: the row itself, then the row that it
// follows, then registers. Every operand is an offset in that area.
const (
	maxStride    = 8192
	registerSize = 9 * 8
	maxRegisters = 96
	maxSteps     = maxStride/4 + maxRegisters
)

func scratchSize(stride int) int { return 2*stride + (maxRegisters+8)*registerSize }

// program codes the rows of one class in a table.
type program struct {
	steps   []step
	symbols map[int]*stream // by column, for the chunk in hand
}

// bind gives each column its stream, asking for those that are new.
func (p *program) bind(next func() *stream) {
	if p.symbols == nil {
		p.symbols = map[int]*stream{}
	}
	for i := range p.steps {
		if s := &p.steps[i]; s.codes() {
			if p.symbols[s.out] == nil {
				p.symbols[s.out] = next()
			}
			s.stream = p.symbols[s.out]
		}
	}
}

// reserve gives each column room for that many rows' symbols.
func (p *program) reserve(rows int) {
	for i := range p.steps {
		if s := &p.steps[i]; s.codes() && rows > 0 {
			s.stream.data = append(s.stream.data, make([]byte, rows)...)
			s.symbols = s.stream.data[len(s.stream.data)-rows:]
		}
	}
}

// fetch gives each column that many rows' symbols, and reports whether it has them.
func (p *program) fetch(rows int) bool {
	for i := range p.steps {
		if s := &p.steps[i]; s.codes() && rows > 0 {
			if s.symbols = s.stream.take(rows); s.symbols == nil {
				return false
			}
		}
	}
	return true
}

// encode and decode both start with the old row in the first two parts of the
// scratch area, and end with the new one in the first. So they see the same bytes
// at each step, whatever the program. The row is the program's nth in this frame.
func (p *program) encode(scratch, row []byte, n int, out *bitStream) {
	for i := range p.steps {
		s := &p.steps[i]
		if !s.codes() {
			s.derive(scratch)
			continue
		}
		value := load(row, s.out, s.width)
		var predicted uint64
		if s.op == opCopy && s.constant == 0 {
			predicted = load(scratch, s.a, s.width)
		} else {
			predicted = s.predict(scratch)
		}
		if value != predicted {
			s.symbols[n] = out.put(value, predicted, load(scratch, s.out, s.width), s.width)
		}
		store(scratch, s.out, s.width, value)
	}
}

func (p *program) decode(scratch []byte, n int, in *bitStream) {
	for i := range p.steps {
		s := &p.steps[i]
		var value uint64
		switch {
		case s.op == opCopy && s.constant == 0:
			value = load(scratch, s.a, s.width)
		case s.codes():
			value = s.predict(scratch)
		default:
			s.derive(scratch)
			continue
		}
		if symbol := s.symbols[n]; symbol != 0 {
			value = in.get(symbol, value, load(scratch, s.out, s.width))
		}
		store(scratch, s.out, s.width, value)
	}
}

func (p *program) write(out *stream) {
	out.put(len(p.steps))
	for _, s := range p.steps {
		out.put(int(s.op)<<1 | s.width/8)
		for _, offset := range [...]int{s.pitch, s.out, s.a, s.b} {
			out.put(offset / 4)
		}
		out.data = binary.AppendUvarint(out.data, s.constant)
	}
}

// read checks that no step reaches outside the scratch area or spoils the old row.
func (p *program) read(in *stream, stride int) {
	p.steps = make([]step, in.get(min(maxSteps, len(in.data))))
	last, derived := 2*stride+maxRegisters*registerSize, 0
	for i := range p.steps {
		kind := in.get(int(opCount)<<1 - 1)
		s := step{op: op(kind >> 1), width: 4 << (kind & 1), pitch: 4 * in.get(31)}
		s.out, s.a, s.b, s.constant = 4*in.get(last/4), 4*in.get(last/4), 4*in.get(last/4), in.uint64()
		if !s.codes() {
			derived++
		}
		if s.codes() && s.out+s.width > stride || !s.codes() && s.out < 2*stride {
			in.spoilt = true
		}
		p.steps[i] = s
	}
	// Columns use up symbols, so this bounds the work that a chunk can ask for.
	if derived > len(p.steps)-derived {
		in.spoilt = true
	}
}
