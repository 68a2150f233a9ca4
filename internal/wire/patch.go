package wire

import (
	"bytes"
	"encoding/binary"
	"errors"
)

// AppendPatch adds the patch that turns old into next.
func AppendPatch(dst, old, next []byte) []byte {
	dst = binary.AppendUvarint(dst, uint64(len(next)))
	const word = 8
	common := min(len(old), len(next))
	same := func(at int) bool { return at+word <= common && le.Uint64(old[at:]) == le.Uint64(next[at:]) }
	if len(next) > 0 && bytes.Equal(old, next) {
		return append(binary.AppendUvarint(dst, uint64(len(next))), 0)
	}
	for at := 0; at < len(next); {
		start := at
		for same(at) {
			at += word
		}
		changed := at
		for at < len(next) && !same(at) {
			at = min(at+word, len(next))
		}
		dst = binary.AppendUvarint(binary.AppendUvarint(dst, uint64(changed-start)), uint64(at-changed))
		dst = append(dst, next[changed:at]...)
	}
	return dst
}

var errPatch = errors.New("a patch doesn't fit the frame before it")

// ApplyPatch changes section, in place where it can, by the patch that data
// starts with. A section grows by no more than the bytes that it is sent.
func ApplyPatch(section, data []byte) (patched, rest []byte, err error) {
	next := func() int {
		v, n := binary.Uvarint(data)
		if n <= 0 || v > MaxPayload {
			err = errPatch
			return 0
		}
		data = data[n:]
		return int(v)
	}
	old, length := len(section), next()
	if err != nil || length > old+len(data) {
		return nil, nil, errPatch
	}
	section = append(section[:min(old, length)], make([]byte, max(0, length-old))...)
	for at := 0; at < length; {
		keep, count := next(), next()
		if err != nil || keep+count == 0 || keep > max(0, old-at) || count > len(data) || keep+count > length-at {
			return nil, nil, errPatch
		}
		at += keep + copy(section[at+keep:], data[:count])
		data = data[count:]
	}
	return section, data, nil
}
