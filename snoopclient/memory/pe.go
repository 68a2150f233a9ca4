package memory

import (
	"cmp"
	"debug/pe"
	"encoding/binary"
	"io"
	"os"
	"slices"
	"sync"
)

// peHeaders describe a Windows program or library. They are the same in its file and in memory.
type peHeaders struct {
	build       peBuild
	narrow      bool // it is 32-bit
	linkedAt    uint64
	headerSize  uint32
	sections    []pe.SectionHeader32
	relocations pe.DataDirectory
}

// peBuild tells one build of a module from another, as Microsoft's debuggers do.
type peBuild struct{ Size, Checksum, Time uint32 }

func readPEHeaders(from io.ReaderAt) (h peHeaders, ok bool) {
	var dos struct {
		Magic [2]byte
		_     [58]byte
		Next  uint32
	}
	var nt struct {
		Magic    [4]byte
		File     pe.FileHeader
		Optional pe.OptionalHeader64 // the sizes and the checksum lie at the same places in a 32-bit one
	}
	const maxSections, wide = 96, 0x20b
	if !ReadRecord(from, 0, &dos) || string(dos.Magic[:]) != "MZ" || !ReadRecord(from, uint64(dos.Next), &nt) ||
		string(nt.Magic[:]) != "PE\x00\x00" || nt.File.NumberOfSections > maxSections {
		return h, false
	}
	h = peHeaders{
		build:    peBuild{nt.Optional.SizeOfImage, nt.Optional.CheckSum, nt.File.TimeDateStamp},
		narrow:   nt.Optional.Magic != wide,
		linkedAt: nt.Optional.ImageBase, headerSize: nt.Optional.SizeOfHeaders,
		sections:    make([]pe.SectionHeader32, nt.File.NumberOfSections),
		relocations: nt.Optional.DataDirectory[pe.IMAGE_DIRECTORY_ENTRY_BASERELOC],
	}
	return h, ReadRecord(from, uint64(dos.Next)+uint64(len(nt.Magic)+binary.Size(nt.File))+uint64(nt.File.SizeOfOptionalHeader), h.sections)
}

// mappings lists the parts of a module that is loaded at base, without its debug info.
// As on Linux, variables that start as zeros belong to no file.
func (h peHeaders) mappings(base uint64, path, file string) []Mapping {
	var list []Mapping
	add := func(m Mapping) {
		m.End, m.Narrow = min(m.End, base+uint64(h.build.Size)), h.narrow
		if base <= m.Start && m.Start < m.End && (list == nil || list[len(list)-1].End <= m.Start) {
			list = append(list, m)
		}
	}
	add(Mapping{Start: base, End: base + uint64(h.headerSize), PE: true, Path: path, File: file})
	for _, s := range h.sections {
		has := func(flag uint32) bool { return s.Characteristics&flag != 0 }
		if !has(pe.IMAGE_SCN_MEM_READ) || has(pe.IMAGE_SCN_MEM_DISCARDABLE) {
			continue
		}
		start, size := base+uint64(s.VirtualAddress), (uint64(s.VirtualSize)+pageSize-1)&^(pageSize-1)
		stored := start + min(size, uint64(s.SizeOfRawData))
		add(Mapping{
			Start: start, End: stored, Writable: has(pe.IMAGE_SCN_MEM_WRITE), Executable: has(pe.IMAGE_SCN_MEM_EXECUTE),
			PE: true, Path: path, File: file, Offset: uint64(s.PointerToRawData),
		})
		if has(pe.IMAGE_SCN_MEM_WRITE) {
			add(Mapping{Start: stored, End: start + size, Writable: true})
		}
	}
	return list
}

// fileOffset says where the file keeps what is loaded that far from the module's base.
func (h peHeaders) fileOffset(relative uint32) (uint32, bool) {
	for _, s := range h.sections {
		if within := relative - s.VirtualAddress; within < s.SizeOfRawData {
			return s.PointerToRawData + within, true
		}
	}
	return 0, false
}

// peFile is a module's file.
type peFile struct {
	*os.File
	peHeaders
	// pointers are the offsets, in order, of the words that the loader adjusts.
	pointers func() []uint32
}

func openPE(path string) (*peFile, error) {
	file, _, err := openPlainFile(path)
	if err != nil {
		return nil, err
	}
	headers, ok := readPEHeaders(file)
	if !ok {
		file.Close()
		return nil, errOtherBuild
	}
	f := &peFile{File: file, peHeaders: headers}
	f.pointers = sync.OnceValue(f.readRelocations)
	return f, nil
}

func (f *peFile) readRelocations() (pointers []uint32) {
	const maxBytes, blockHeader, wholePointer = 64 << 20, 8, 10 // the last is IMAGE_REL_BASED_DIR64
	start, ok := f.fileOffset(f.relocations.VirtualAddress)
	if !ok {
		return nil
	}
	table, _ := io.ReadAll(io.NewSectionReader(f, int64(start), int64(min(f.relocations.Size, maxBytes)))) // what can be read is used
	for le := binary.LittleEndian; len(table) >= blockHeader; {
		page, size := le.Uint32(table), le.Uint32(table[4:])
		if size < blockHeader || size > uint32(len(table)) {
			break
		}
		for entries := table[blockHeader:size]; len(entries) >= 2; entries = entries[2:] {
			entry := uint32(le.Uint16(entries))
			if offset, ok := f.fileOffset(page + entry%pageSize); ok && entry/pageSize == wholePointer {
				pointers = append(pointers, offset)
			}
		}
		table = table[size:]
	}
	slices.Sort(pointers)
	return slices.Compact(pointers)
}

// relocated reads a file with its pointers as they were once it was loaded at base.
type relocated struct {
	file *peFile
	base uint64
}

func (r relocated) ReadAt(data []byte, offset int64) (int, error) {
	const margin = 7 // a pointer may lie across either end
	start := max(offset-margin, 0)
	window := make([]byte, int(offset-start)+len(data)+margin)
	n, _ := r.file.ReadAt(window, start)
	pointers := r.file.pointers()
	first, _ := slices.BinarySearchFunc(pointers, start, func(pointer uint32, start int64) int { return cmp.Compare(int64(pointer), start) })
	for _, pointer := range pointers[first:] {
		at := int(int64(pointer) - start)
		if at+8 > n {
			break
		}
		binary.LittleEndian.PutUint64(window[at:], binary.LittleEndian.Uint64(window[at:])+r.base-r.file.linkedAt)
	}
	if n = copy(data, window[min(int(offset-start), n):n]); n < len(data) {
		return n, io.EOF
	}
	return n, nil
}
