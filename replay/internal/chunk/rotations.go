package chunk

import (
	"math"
	"slices"
)

// findRegisters looks for rotations among the columns, and offers what follows from them.
func (s *searcher) findRegisters() {
	for _, column := range s.columns {
		at, width := column.out, column.width
		for _, pitch := range []int{4 * width, 3 * width} {
			if at+2*pitch+3*width <= s.stride && s.mostly(func(scratch []byte) bool { return isRotation(scratch, at, pitch, width) }) {
				s.deriveFromMatrix(step{width: width, pitch: pitch, a: at})
			}
		}
		if at+4*width <= s.stride && s.mostly(func(scratch []byte) bool { return isUnit(scratch, at, 4, width) }) &&
			!s.mostly(func(scratch []byte) bool { return isUnit(scratch, at, 3, width) || isUnit(scratch, at+width, 3, width) }) {
			s.deriveSpin(step{op: opSpinQuat, width: width, a: at})
		}
	}
}

func (s *searcher) mostly(holds func(scratch []byte) bool) bool {
	misses := 0
	for _, scratch := range s.samples {
		if !holds(scratch) {
			if misses++; misses > len(s.samples)/4 {
				return false
			}
		}
	}
	return true
}

func innerProduct(scratch []byte, a, b, count, width int) (sum float64) {
	for lane := range count {
		sum += realOfWidth(scratch, a+lane*width, width) * realOfWidth(scratch, b+lane*width, width)
	}
	return sum
}

func isUnit(scratch []byte, at, count, width int) bool {
	return math.Abs(innerProduct(scratch, at, at, count, width)-1) < 1e-4
}

func isRotation(scratch []byte, at, pitch, width int) bool {
	return isUnit(scratch, at, 3, width) && isUnit(scratch, at+pitch, 3, width) && isUnit(scratch, at+2*pitch, 3, width) &&
		math.Abs(innerProduct(scratch, at, at+pitch, 3, width)) < 1e-4
}

func (s *searcher) deriveFromMatrix(matrix step) {
	for _, op := range []op{opQuat, opWideQuat} {
		matrix.op = op
		s.addRegister(matrix)
	}
	matrix.op = opSpinMatrix
	s.deriveSpin(matrix)

	// A tensor's trace survives turning, which tells which diagonal made it.
	matrix.op = opTensor
	for at := 0; at+3*matrix.width <= s.stride; at += matrix.width {
		if slices.ContainsFunc(s.columns, func(tensor step) bool { return s.sameTrace(tensor.out, at, matrix) }) {
			matrix.b = at
			s.addRegister(matrix)
		}
	}
}

func (s *searcher) sameTrace(tensor, diagonal int, matrix step) bool {
	width, down := matrix.width, matrix.pitch+matrix.width
	return tensor != diagonal && tensor+2*down+width <= s.stride && s.mostly(func(scratch []byte) bool {
		var whole, turned float64
		for lane := range 3 {
			value := realOfWidth(scratch, diagonal+lane*width, width)
			if !(value > 1e-20) {
				return false
			}
			whole, turned = whole+value, turned+realOfWidth(scratch, tensor+lane*down, width)
		}
		return math.Abs(turned/whole-1) < 1e-5
	})
}

// deriveSpin offers the old rotation, turned by each vector that brings it near the new one.
func (s *searcher) deriveSpin(spin step) {
	if s.timeStep == 0 {
		return
	}
	rotation := spin.a
	spin.a, spin.constant, spin.out = s.stride+rotation, math.Float64bits(s.timeStep), s.nextRegister()
	for _, velocity := range s.columns {
		if spin.b = velocity.out; velocity.width != spin.width || spin.b+3*spin.width > s.stride {
			continue
		}
		if s.mostly(func(scratch []byte) bool {
			spin.derive(scratch)
			var before, after float64
			for lane := range 3 {
				value := realOfWidth(scratch, rotation+lane*spin.width, spin.width)
				before += math.Abs(value - realOfWidth(scratch, spin.a+lane*spin.width, spin.width))
				after += math.Abs(value - realOfWidth(scratch, spin.out+lane*spin.width, spin.width))
			}
			return after < before/8+1e-6
		}) {
			s.addRegister(spin)
			spin.out = s.nextRegister()
		}
	}
}

func (s *searcher) nextRegister() int { return 2*s.stride + len(s.registers)*registerSize }

func (s *searcher) addRegister(register step) {
	if len(s.registers) == maxRegisters {
		return
	}
	register.out = s.nextRegister()
	s.registers = append(s.registers, register)
	for _, scratch := range s.samples {
		register.derive(scratch)
	}
}
