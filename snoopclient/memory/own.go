package memory

import (
	"runtime/debug"
	"unsafe"
)

// Own reads our own process, such as what a C library has allocated.
type Own struct{}

// Read implements [Reader].
func (Own) Read(ranges []Range) error {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	for i, r := range ranges {
		if copyOwn(r.Data, r.Address) {
			continue
		}
		done := 0
		for done < len(r.Data) {
			at := r.Address + uint64(done)
			end := min(len(r.Data), done+int(pageSize-at%pageSize))
			if !copyOwn(r.Data[done:end], at) {
				break
			}
			done = end
		}
		ranges[i].Data = r.Data[:done]
	}
	return nil
}

//go:nocheckptr
func copyOwn(to []byte, address uint64) (ok bool) {
	defer func() { ok = recover() == nil }()
	copy(to, unsafe.Slice((*byte)(unsafe.Add(nil, address)), len(to)))
	return true
}
