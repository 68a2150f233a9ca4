package unzeroed

import (
	"math"
	"runtime/debug"
	"unsafe"

	"golang.org/x/sys/unix"
)

const hugePage = 2 << 20

// wantHugePages spares a big frame thousands of page faults and walks of the page table. Debian's
// kernel gives huge pages unasked, and Ubuntu's only like this. The heap is mapped in whole ones.
func wantHugePages(data []byte) {
	if len(data) < hugePage || memoryIsLimited() {
		return
	}
	at := uintptr(unsafe.Pointer(&data[0]))
	start, end := at&^(hugePage-1), (at+uintptr(len(data))+hugePage-1)&^(hugePage-1)
	_, _, _ = unix.Syscall(unix.SYS_MADVISE, start, end-start, unix.MADV_HUGEPAGE) // it is only advice
}

// memoryIsLimited holds in the window and under GOMEMLIMIT. Huge pages would keep
// the holes that frames leave from being given back.
func memoryIsLimited() bool {
	return debug.SetMemoryLimit(-1) < math.MaxInt64
}
