package chunk

import "math/bits"

// A value's symbol is the bit length of its zigzagged residual, or one of these.
const (
	symbolZero = 65 // the value is zero
	symbolSame = 66 // the value is what it was
)

// residual returns the symbol for a value of that width in bytes, and its zigzagged residual.
func residual(value, predicted, old uint64, width int) (symbol byte, zigzag uint64) {
	switch value {
	case predicted:
		return 0, 0
	case old:
		return symbolSame, 0
	case 0:
		return symbolZero, 0
	}
	difference := int64(value - predicted)
	if width == 4 {
		difference = int64(int32(difference))
	}
	zigzag = uint64(difference<<1 ^ difference>>63)
	return byte(bits.Len64(zigzag)), zigzag
}

// bitStream holds the bits of residuals below their leading one, which no coder would shrink.
type bitStream struct {
	data    []byte
	pending uint64 // when writing
	at      uint   // bits pending, or bits read
}

// put writes what a value needs beyond its symbol, which it returns.
func (b *bitStream) put(value, predicted, old uint64, width int) byte {
	symbol, zigzag := residual(value, predicted, old, width)
	if zigzag > 1 {
		count := uint(symbol-1) & 63
		b.write(zigzag&^(1<<count), count)
	}
	return symbol
}

// write adds fewer than 64 bits.
func (b *bitStream) write(value uint64, count uint) {
	b.pending |= value << (b.at & 63)
	if b.at += count; b.at >= 64 {
		b.data = le.AppendUint64(b.data, b.pending)
		b.at -= 64
		b.pending = value >> ((count - b.at) & 63)
	}
}

// moveTo empties b onto the end of another stream.
func (b *bitStream) moveTo(other *bitStream) {
	for at := 0; at < len(b.data); at += 4 {
		other.write(uint64(le.Uint32(b.data[at:])), 32)
	}
	other.write(b.pending, b.at)
	*b = bitStream{data: b.data[:0]}
}

// get undoes put. It reads ahead, so the data ends with spare bytes.
func (b *bitStream) get(symbol byte, predicted, old uint64) uint64 {
	index, shift := b.at>>3, b.at&7
	if symbol >= symbolZero || index+9 > uint(len(b.data)) {
		if symbol == symbolZero {
			return 0
		}
		return old
	}
	// No branch here depends on the residual's size, which no processor could foresee.
	leading, window := leadingBits[symbol], b.data[index:index+9]
	below := leading - min(leading, 1)
	zigzag := leading | (le.Uint64(window)>>shift|uint64(window[8])<<1<<(63-shift))&below
	b.at += uint(max(symbol, 1) - 1)
	return predicted + (zigzag>>1 ^ -(zigzag & 1))
}

var leadingBits = func() (table [256]uint64) {
	for symbol := 1; symbol < symbolZero; symbol++ {
		table[symbol] = 1 << (symbol - 1)
	}
	return table
}()
