package memory

import (
	"bytes"
	"debug/pe"
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/physbed/physbed/internal/testkit"
)

const linkedAt, loadedAt = 0x140000000, 0x7ff600000000

// smallProgram has constants at 0x1000, of which the second word points at the first, and variables at 0x2000.
func smallProgram() []byte {
	optional := pe.OptionalHeader64{Magic: 0x20b, ImageBase: linkedAt, SizeOfImage: 0x4000, SizeOfHeaders: 0x200}
	optional.DataDirectory[pe.IMAGE_DIRECTORY_ENTRY_BASERELOC] = pe.DataDirectory{VirtualAddress: 0x3000, Size: 10}
	section := func(number, size, flags uint32) pe.SectionHeader32 {
		return pe.SectionHeader32{VirtualAddress: number << 12, VirtualSize: size, PointerToRawData: 0x1f0 + number<<4, SizeOfRawData: 16, Characteristics: pe.IMAGE_SCN_MEM_READ | flags}
	}
	var file []byte
	for _, part := range []any{
		[]byte("MZ"), [58]byte{}, uint32(64), []byte("PE\x00\x00"),
		pe.FileHeader{NumberOfSections: 3, TimeDateStamp: 1, SizeOfOptionalHeader: uint16(binary.Size(optional))}, optional,
		section(1, 16, 0), section(2, 100, pe.IMAGE_SCN_MEM_WRITE), section(3, 10, pe.IMAGE_SCN_MEM_DISCARDABLE), [64]byte{},
		[]byte("constant"), uint64(linkedAt + 0x1000), []byte("initial values.."), []uint32{0x1000, 10}, uint16(0xa008),
	} {
		file, _ = binary.Append(file, binary.LittleEndian, part)
	}
	return file
}

func smallMinidump(path string, memory map[uint64][]byte) []byte {
	return testkit.Minidump{Path: path, Base: loadedAt, Size: 0x4000, Time: 1, Memory: memory}.Bytes()
}

func openBeside(t *testing.T, dump, program []byte) (*Core, error) {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "game.exe"), program, 0o600); err != nil {
		t.Fatal(err)
	}
	core, err := OpenCore(bytes.NewReader(dump), int64(len(dump)), "", folder)
	if err == nil {
		t.Cleanup(func() { core.Close() })
	}
	return core, err
}

func TestAMinidumpTakesOnlyConstantsFromTheProgramsFile(t *testing.T) {
	core, err := openBeside(t, smallMinidump(`\\builds\share\game.exe`, map[uint64][]byte{
		0x10000: []byte("over"), 0x10002: []byte("erlap"), loadedAt + 0x1002: []byte("NS"), loadedAt + 0x200c: []byte("variables"),
	}), smallProgram())
	if err != nil {
		t.Fatal(err)
	}
	pointer := string(binary.LittleEndian.AppendUint64(nil, loadedAt+0x1000))
	for address, want := range map[uint64]string{
		0x10000: "overlap", loadedAt + 0x1000: "coNStant" + pointer, loadedAt + 0x100d: pointer[5:], loadedAt + 0x2000: "", loadedAt + 0x200c: "variables",
	} {
		ranges := []Range{{address, make([]byte, 32)}}
		if err := core.Read(ranges); err != nil || string(ranges[0].Data) != want {
			t.Errorf("at %#x is %q (%v), want %q", address, ranges[0].Data, err, want)
		}
	}
	if core.Name != "game.exe" || core.Warnings != nil {
		t.Errorf("it is of %q, with the warnings %q", core.Name, core.Warnings)
	}
}

func TestABadMinidumpIsExplained(t *testing.T) {
	dump := smallMinidump(`C:\absent\game.exe`, nil)
	narrow := bytes.Replace(smallProgram(), []byte{0x0b, 0x02}, []byte{0x0b, 0x01}, 1)
	if _, err := openBeside(t, dump, narrow); err == nil || !strings.Contains(err.Error(), "32-bit") {
		t.Errorf("a 32-bit game gave %v", err)
	}
	if _, err := openBeside(t, dump[:100], smallProgram()); err == nil || !strings.Contains(err.Error(), "cut short") {
		t.Errorf("the first 100 bytes gave %v", err)
	}
}

func FuzzMinidump(f *testing.F) {
	f.Add(smallMinidump(`C:\game.exe`, map[uint64][]byte{0x10000: []byte("a heap.."), loadedAt + 0x2008: []byte("a variable")}), smallProgram())
	f.Add(smallMinidump("game.exe", map[uint64][]byte{loadedAt: smallProgram()}), []byte{})
	// The same ranges, as a full dump lists them.
	full, _ := binary.Append([]byte(MinidumpMagic+"\x00\x00"), binary.LittleEndian, []uint32{1, 32, 0, 0, 2, 0, streamLargeMemory, 32, 44, 1, 0, 76, 0, 0x10000, 0, 8, 0, 1, 2})
	f.Add(full, []byte{})
	f.Fuzz(func(t *testing.T, dump, program []byte) {
		if !bytes.HasPrefix(dump, []byte(MinidumpMagic)) {
			t.Skip("FuzzCore has the other kind")
		}
		if core, err := openBeside(t, dump, program); err == nil {
			requireSaneCore(t, core, len(dump))
		}
	})
}
