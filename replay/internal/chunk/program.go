package chunk

import (
	"encoding/binary"
	"math"
	"unsafe"
)

// A row is coded in a scratch area: the row itself, then the row that it
// follows, then registers. Every operand is an offset in that area.
const (
	maxStride    = 8192
	registerSize = 9 * 8
	maxRegisters = 96
	maxSteps     = maxStride/4 + maxRegisters
)

func scratchSize(stride int) int { return 2*stride + (maxRegisters+2)*registerSize }

// op says what a step does.
type op uint8

const (
	// These code the column at out, predicting it to be:
	opCopy   op = iota // a, plus the constant as an integer
	opLinear           // the real at a, plus that at b times the constant
	opWiden            // the float32 at a
	opNarrow           // the float64 at a

	// These fill the register at out, with:
	opQuat       // the quaternion of the matrix at a
	opWideQuat   // the same in float64, however narrow the matrix is
	opSpinMatrix // the matrix at a, turned by the angular velocity at b for the constant's time
	opSpinQuat   // the same for a quaternion
	opTensor     // the diagonal tensor at b, turned by the matrix at a
	opCount
)

// step is one instruction of a program, which codes the columns of a row in
// an order that lets later ones be predicted from earlier ones.
type step struct {
	op       op
	width    int // 4 or 8: of the column, or of a register's inputs
	pitch    int // bytes from one row of a matrix to the next
	out      int
	a, b     int
	constant uint64

	symbols *stream
}

func (s *step) codes() bool { return s.op < opQuat }

func load(data []byte, at, width int) uint64 {
	if width == 4 {
		return uint64(le.Uint32(data[at:]))
	}
	return le.Uint64(data[at:])
}

func store(data []byte, at, width int, v uint64) {
	if width == 4 {
		le.PutUint32(data[at:], uint32(v))
	} else {
		le.PutUint64(data[at:], v)
	}
}

func widthOf[F float]() int {
	var v F
	return int(unsafe.Sizeof(v))
}

func realAt[F float](data []byte, at int) F {
	if widthOf[F]() == 4 {
		return F(math.Float32frombits(le.Uint32(data[at:])))
	}
	return F(math.Float64frombits(le.Uint64(data[at:])))
}

// bitsOf gives zero for a NaN, whose bits depend on the processor that made it.
func bitsOf[F float](v F) uint64 {
	switch {
	case math.IsNaN(float64(v)):
		return 0
	case widthOf[F]() == 4:
		return uint64(math.Float32bits(float32(v)))
	}
	return math.Float64bits(float64(v))
}

func vectorAt[F float](data []byte, at int) [3]F {
	width := widthOf[F]()
	return [3]F{realAt[F](data, at), realAt[F](data, at+width), realAt[F](data, at+2*width)}
}

func quatAt[F float](data []byte, at int) [4]F {
	v := vectorAt[F](data, at)
	return [4]F{v[0], v[1], v[2], realAt[F](data, at+3*widthOf[F]())}
}

func matrixAt[F float](data []byte, at, pitch int) [3][3]F {
	return [3][3]F{vectorAt[F](data, at), vectorAt[F](data, at+pitch), vectorAt[F](data, at+2*pitch)}
}

func storeReals[F float](data []byte, at int, values []F) {
	for i, v := range values {
		store(data, at+i*widthOf[F](), widthOf[F](), bitsOf(v))
	}
}

func storeMatrix[F float](data []byte, at int, m [3][3]F) {
	for i := range m {
		storeReals(data, at+3*i*widthOf[F](), m[i][:])
	}
}

func linear[F float](s *step, scratch []byte) uint64 {
	return bitsOf(realAt[F](scratch, s.a) + mul(realAt[F](scratch, s.b), F(math.Float64frombits(s.constant))))
}

func (s *step) predict(scratch []byte) uint64 {
	switch {
	case s.op == opCopy && s.width == 4:
		return uint64(le.Uint32(scratch[s.a:]) + uint32(s.constant))
	case s.op == opCopy:
		return le.Uint64(scratch[s.a:]) + s.constant
	case s.op == opWiden:
		return bitsOf(float64(realAt[float32](scratch, s.a)))
	case s.op == opNarrow:
		return bitsOf(float32(realAt[float64](scratch, s.a)))
	case s.width == 4:
		return linear[float32](s, scratch)
	}
	return linear[float64](s, scratch)
}

func (s *step) derive(scratch []byte) {
	if s.width == 4 {
		derive[float32](s, scratch, 0x1p-23)
	} else {
		derive[float64](s, scratch, 0x1p-52)
	}
}

func derive[F float](s *step, scratch []byte, epsilon F) {
	dt := F(math.Float64frombits(s.constant))
	if s.op == opSpinQuat {
		q := quatAt[F](scratch, s.a)
		q = spin(&q, vectorAt[F](scratch, s.b), dt, epsilon)
		storeReals(scratch, s.out, q[:])
		return
	}
	m := matrixAt[F](scratch, s.a, s.pitch)
	switch s.op {
	case opQuat:
		q := quatOf(&m)
		storeReals(scratch, s.out, q[:])
	case opWideQuat:
		var wide [3][3]float64
		for i, row := range m {
			wide[i] = [3]float64{float64(row[0]), float64(row[1]), float64(row[2])}
		}
		q := wideQuatOf(&wide)
		storeReals(scratch, s.out, q[:])
	case opSpinMatrix:
		q := quatOf(&m)
		q = spin(&q, vectorAt[F](scratch, s.b), dt, epsilon)
		storeMatrix(scratch, s.out, matrixOf(&q))
	default:
		storeMatrix(scratch, s.out, tensorOf(&m, vectorAt[F](scratch, s.b)))
	}
}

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
			s.symbols = p.symbols[s.out]
		}
	}
}

// encode and decode both start with the old row in the first two parts of the
// scratch area, and end with the new one in the first. So they see the same bytes
// at each step, whatever the program.
func (p *program) encode(scratch, row []byte, out *bitStream) {
	for i := range p.steps {
		s := &p.steps[i]
		if !s.codes() {
			s.derive(scratch)
			continue
		}
		value := load(row, s.out, s.width)
		symbol, zigzag := residual(value, s.predict(scratch), load(scratch, s.out, s.width), s.width)
		s.symbols.data = append(s.symbols.data, symbol)
		if zigzag > 1 {
			out.put(zigzag&^(1<<(symbol-1)), int(symbol-1))
		}
		store(scratch, s.out, s.width, value)
	}
}

func (p *program) decode(scratch []byte, in *bitStream) bool {
	for i := range p.steps {
		s := &p.steps[i]
		if !s.codes() {
			s.derive(scratch)
			continue
		}
		if len(s.symbols.data) == 0 {
			return false
		}
		symbol := int(s.symbols.data[0])
		s.symbols.data = s.symbols.data[1:]
		switch {
		case symbol == 0:
			store(scratch, s.out, s.width, s.predict(scratch))
		case symbol < symbolZero:
			zigzag := 1<<(symbol-1) | in.get(symbol-1)
			store(scratch, s.out, s.width, s.predict(scratch)+(zigzag>>1^-(zigzag&1)))
		case symbol == symbolZero:
			store(scratch, s.out, s.width, 0)
		}
	}
	return true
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
		s := step{op: op(kind >> 1), width: 4 << (kind & 1), pitch: 4 * in.get(8)}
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
