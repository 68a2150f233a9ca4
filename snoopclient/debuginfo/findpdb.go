package debuginfo

import (
	"bytes"
	"debug/pe"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/physbed/physbed/snoopclient/debuginfo/pdb"
	"github.com/samber/lo"
)

// CodeView is the record in a program, and in a dump of it, that names its PDB.
type CodeView struct {
	ID   pdb.ID
	Path string // on the machine that linked it
}

// ParseCodeView reads the record.
func ParseCodeView(data []byte) (record CodeView, ok bool) {
	data, ok = bytes.CutPrefix(data, []byte("RSDS"))
	size, err := binary.Decode(data, binary.LittleEndian, &record.ID)
	path, _, _ := bytes.Cut(data[size:], []byte{0})
	record.Path = string(path)
	return record, ok && err == nil && record.Path != ""
}

func codeViewOf(program *pe.File) (CodeView, bool) {
	var directory pe.DataDirectory
	switch header := program.OptionalHeader.(type) {
	case *pe.OptionalHeader64:
		directory = header.DataDirectory[pe.IMAGE_DIRECTORY_ENTRY_DEBUG]
	case *pe.OptionalHeader32:
		directory = header.DataDirectory[pe.IMAGE_DIRECTORY_ENTRY_DEBUG]
	}
	const entrySize, maxSize = 28, 4096
	read := func(address, size uint32) []byte {
		for _, section := range program.Sections {
			if within := address - section.VirtualAddress; within < section.Size {
				data, _ := io.ReadAll(io.NewSectionReader(section, int64(within), int64(min(size, maxSize))))
				return data
			}
		}
		return nil
	}
	for entries := read(directory.VirtualAddress, directory.Size); len(entries) >= entrySize; entries = entries[entrySize:] {
		size, address := binary.LittleEndian.Uint32(entries[16:]), binary.LittleEndian.Uint32(entries[20:])
		if record, ok := ParseCodeView(read(address, size)); ok {
			return record, true
		}
	}
	return CodeView{}, false
}

// Find returns the path of the PDB that the record names. It looks in a program's or a dump's folder, in the
// folders there, where the linker wrote it, and in the local folders of _NT_SYMBOL_PATH.
func (record CodeView) Find(home string) (string, error) {
	name := record.Path[strings.LastIndexAny(record.Path, `\/`)+1:]
	if !filepath.IsLocal(name) {
		return "", ErrNone
	}
	var places []string
	for _, folder := range slices.Concat(withSubfolders(home), symbolFolders(os.Getenv("_NT_SYMBOL_PATH"))) {
		places = append(places, filepath.Join(folder, name), filepath.Join(folder, name, record.ID.String(), name))
	}
	if isLocal(record.Path) {
		places = append(places, record.Path)
	}
	problem := fmt.Errorf("%w, as %s was not found; put that beside it, or name its folder in _NT_SYMBOL_PATH", ErrNone, name)
	var opened Info
	defer opened.Close()
	for _, place := range places {
		file, err := opened.open(place)
		if err != nil {
			continue
		}
		switch found, err := openPDB(file); {
		case err != nil:
			problem = fmt.Errorf("%w, as %s can't be read: %w", ErrNone, place, err)
		case found.ID != record.ID:
			problem = fmt.Errorf("%w, as %s is from another build; put this build's there", ErrNone, place)
		default:
			return place, nil
		}
	}
	return "", problem
}

func (info *Info) findPDB(record CodeView, program string) error {
	path, err := record.Find(folderOf(program))
	if err != nil {
		return err
	}
	file, err := info.open(path)
	if err != nil {
		return err
	}
	info.PDB, err = openPDB(file)
	return err
}

func openPDB(file *os.File) (*pdb.File, error) {
	stat, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return pdb.Open(file, stat.Size())
}

func withSubfolders(folder string) []string {
	entries, _ := os.ReadDir(folder) // one that can't be listed may still be read from
	return append([]string{folder}, lo.FilterMap(entries, func(e os.DirEntry, _ int) (string, bool) { return filepath.Join(folder, e.Name()), e.IsDir() })...)
}

// symbolFolders takes the local folders from a path such as `srv*C:\cache*https://server;D:\symbols`.
func symbolFolders(path string) []string {
	parts := strings.FieldsFunc(path, func(r rune) bool { return r == ';' || r == '*' })
	return slices.DeleteFunc(parts, func(part string) bool { return !isLocal(part) })
}

// isLocal refuses a path on another machine, since opening it would send the user's credentials there.
func isLocal(path string) bool {
	return filepath.IsAbs(path) && (runtime.GOOS != "windows" || len(filepath.VolumeName(path)) == len("C:"))
}
