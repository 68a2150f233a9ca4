package ring

import (
	"os"
	"strconv"
	"testing"
)

// The other process may write anything to the header, at any time.
func FuzzScribbledHeader(f *testing.F) {
	const capacity = 4096
	host, err := Listen("fuzz-"+strconv.Itoa(os.Getpid()), capacity)
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() { host.Close() })
	shared, err := openSegment("fuzz-" + strconv.Itoa(os.Getpid()))
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(shared.close)
	f.Add(uint64(magic), uint64(version), uint64(capacity), uint64(5000), uint64(4000), uint16(600))
	f.Add(uint64(magic), uint64(version), uint64(capacity+1), uint64(0), uint64(1<<64-1), uint16(9000))
	f.Fuzz(func(t *testing.T, mark, release, size, written, read uint64, wanted uint16) {
		for at, value := range map[int]uint64{atMagic: mark, atVersion: release, atCapacity: size} {
			shared.word(at).Store(value)
		}
		viewer := &conn{}
		if viewer.ask(shared) != nil {
			return
		}
		for _, l := range []lane{viewer.in, commandLane} {
			for _, writing := range []bool{false, true} {
				shared.word(l.written).Store(written)
				shared.word(l.read).Store(read)
				n, err := l.move(shared, make([]byte, wanted), writing)
				if held := shared.word(l.written).Load() - shared.word(l.read).Load(); err == nil && (n > int(wanted) || held > uint64(l.size)) {
					t.Fatalf("it moved %d bytes, and a ring of %d holds %d", n, l.size, held)
				}
			}
		}
	})
}
