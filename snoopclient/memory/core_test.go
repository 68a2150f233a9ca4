package memory

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"testing"
)

// smallCore has a heap page at 0x10000, and names a mapped file that isn't there.
func smallCore() []byte {
	var note, out bytes.Buffer
	write := func(to *bytes.Buffer, values ...any) {
		for _, value := range values {
			_ = binary.Write(to, binary.LittleEndian, value) // a buffer takes everything
		}
	}
	write(&note, []uint32{5, 48, noteFiles}, []byte("CORE\x00\x00\x00\x00"), []uint64{1, 4096, 0x20000, 0x21000, 2}, []byte("absent\x00\x00"))
	const headers = 64 + 2*56
	write(&out,
		elf.Header64{Ident: [16]byte{0x7f, 'E', 'L', 'F', 2, 1, 1}, Type: uint16(elf.ET_CORE), Phoff: 64, Phnum: 2},
		elf.Prog64{Type: uint32(elf.PT_NOTE), Off: headers, Filesz: uint64(note.Len())},
		elf.Prog64{Type: uint32(elf.PT_LOAD), Flags: uint32(elf.PF_R | elf.PF_W), Off: uint64(headers + note.Len()), Vaddr: 0x10000, Filesz: 5, Memsz: 4096},
		note.Bytes(), []byte("hello"))
	return out.Bytes()
}

func TestACoreGivesOnlyTheBytesThatItHas(t *testing.T) {
	dump := smallCore()
	core, err := OpenCore(bytes.NewReader(dump), int64(len(dump)), "", t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	ranges := []Range{{0x10001, make([]byte, 9)}, {0x20000, make([]byte, 9)}}
	mappings, _ := core.Mappings()
	if err := core.Read(ranges); err != nil || string(ranges[0].Data) != "ello" || len(ranges[1].Data) != 0 {
		t.Errorf("read %v, with the error %v", ranges, err)
	}
	if want := (Mapping{Start: 0x20000, End: 0x21000, Offset: 2 * 4096, Path: "absent"}); len(mappings) != 2 || mappings[1] != want {
		t.Errorf("the mappings are %+v", mappings)
	}
}

func FuzzCore(f *testing.F) {
	f.Add(smallCore())
	f.Fuzz(func(t *testing.T, dump []byte) {
		if bytes.ContainsAny(dump, "/") {
			t.Skip("it could name a file outside the test's folder")
		}
		core, err := OpenCore(bytes.NewReader(dump), int64(len(dump)), "", "testdata")
		if err != nil {
			return
		}
		defer core.Close()
		requireSaneCore(t, core, len(dump))
	})
}

func requireSaneCore(t *testing.T, core *Core, size int) {
	mappings, _ := core.Mappings()
	for i, m := range mappings {
		if m.Start >= m.End || i > 0 && m.Start < mappings[i-1].End {
			t.Fatalf("the mappings are out of order: %+v", mappings)
		}
		Fill(core, m.Start, make([]byte, 64))
	}
	scanned := 0
	if err := Scan(t.Context(), core, func(_ uint64, words []uint64) { scanned += 8 * len(words) }); err != nil || scanned > size {
		t.Fatalf("scanned %d bytes of a dump of %d, with the error %v", scanned, size, err)
	}
}
