package memory

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/physbed/physbed/snoopclient/debuginfo"
)

// attachModules marks the memory that belongs to the program and its libraries,
// and adds what the dump left out of them. The program is the first module.
func (c *Core) attachModules(d minidump, modules []minidumpModule, exe, beside string) error {
	finder := moduleFinder{core: c, beside: beside, opened: map[string]*peFile{}}
	var parts []coreSegment
	for i, module := range modules {
		path, isExe := d.text(module.Name), i == 0
		if isExe {
			c.Name = cmp.Or(baseName(path), c.Name)
		} else if systemPath.MatchString(path) {
			continue // it holds no physics
		}
		headers, dumped := readPEHeaders(From(c, module.Base))
		var file *peFile
		var problem error
		if !isExe || exe == "" {
			file, problem = finder.find(path, module.Build)
		} else if file, problem = finder.open(exe, module.Build); problem != nil {
			return fmt.Errorf("--exe %s %w", exe, problem)
		}
		if file != nil {
			headers = file.peHeaders
		}
		if isExe && headers.narrow {
			return errNot64Bit
		}
		found := headers.mappings(module.Base, cmp.Or(path, "a module"), "")
		if problem != nil && !(dumped && c.holdsAll(found)) {
			c.warnOfModule(path, isExe, problem)
		}
		symbols := d.findPDB(module, beside)
		for _, mapping := range found {
			mapping.PDB = symbols
			part := coreSegment{Mapping: mapping}
			if file != nil && mapping.PE {
				part.File, part.file = file.Name(), relocated{file, module.Base}
			}
			parts = append(parts, part)
		}
	}
	c.segments = overlay(c.segments, inOrder(parts))
	return nil
}

// findPDB returns "" unless the module's own is at hand.
func (d minidump) findPDB(module minidumpModule, folder string) (path string) {
	data, _ := readList[byte](d, uint64(module.CodeView.Offset), uint64(module.CodeView.Size), 4096)
	if record, ok := debuginfo.ParseCodeView(data); ok {
		path, _ = record.Find(folder) // the built-in layouts may do without it
	}
	return path
}

func (c *Core) holdsAll(mappings []Mapping) bool {
	return !slices.ContainsFunc(mappings, func(m Mapping) bool { return !Fill(c, m.Start, make([]byte, 1)) })
}

var (
	systemPath = regexp.MustCompile(`(?i)^[a-z]:\\windows\\(system32|syswow64|winsxs)\\`)
	// Opening a path on another machine would send the user's credentials there.
	localPath = regexp.MustCompile(`^[A-Za-z]:\\`)
)

// baseName is for a path of Windows's, whichever system we are on.
func baseName(path string) string { return path[strings.LastIndexAny(path, `\/`)+1:] }

// moduleFinder opens each file once, however many modules name it.
type moduleFinder struct {
	core   *Core
	beside string
	opened map[string]*peFile
}

func (f moduleFinder) find(path string, build peBuild) (file *peFile, problem error) {
	var places []string
	if localPath.MatchString(path) && filepath.IsAbs(path) {
		places = append(places, path)
	}
	if name := baseName(path); filepath.IsLocal(name) {
		places = append(places, filepath.Join(f.beside, name))
	}
	problem = errNotThere
	for _, place := range places {
		file, err := f.open(place, build)
		if err == nil {
			return file, nil
		} else if !errors.Is(err, errNotThere) {
			problem = err
		}
	}
	return nil, problem
}

func (f moduleFinder) open(path string, build peBuild) (file *peFile, err error) {
	if file = f.opened[path]; file == nil {
		if len(f.core.files) >= maxFiles {
			return nil, errors.New("is one file too many")
		}
		if file, err = openPE(path); err != nil {
			return nil, err
		}
		f.opened[path], f.core.files = file, append(f.core.files, file.File)
	}
	if file.build != build {
		return nil, errOtherBuild
	}
	return file, nil
}

// inOrder sorts segments, and trims from each what those before it cover.
func inOrder(segments []coreSegment) []coreSegment {
	slices.SortStableFunc(segments, func(a, b coreSegment) int { return cmp.Compare(a.Start, b.Start) })
	kept, end := segments[:0], uint64(0)
	for _, s := range segments {
		if s.End > end {
			kept, end = append(kept, s.cut(max(s.Start, end), s.End)), s.End
		}
	}
	return kept
}

// cut returns a part of a segment that is dumped whole, or not at all.
func (s coreSegment) cut(start, end uint64) coreSegment {
	if s.dumped > 0 {
		s.dumpOffset, s.dumped = s.dumpOffset+start-s.Start, end-start
	}
	if s.PE {
		s.Offset += start - s.Start
	}
	s.Start, s.End = start, end
	return s
}

// overlay joins two lists that are in order. Where they meet, the bytes are the dump's and the rest is the module's.
func overlay(dumped, parts []coreSegment) (joined []coreSegment) {
	take := func(list *[]coreSegment, end uint64) coreSegment {
		first := (*list)[0]
		if end >= first.End {
			*list = (*list)[1:]
			return first
		}
		(*list)[0] = first.cut(end, first.End)
		return first.cut(first.Start, end)
	}
	for len(dumped) > 0 && len(parts) > 0 {
		switch d, p := dumped[0], parts[0]; {
		case d.Start < p.Start:
			joined = append(joined, take(&dumped, p.Start))
		case p.Start < d.Start:
			joined = append(joined, take(&parts, d.Start))
		default:
			bytes, both := take(&dumped, p.End), take(&parts, d.End)
			both.dumpOffset, both.dumped = bytes.dumpOffset, bytes.dumped
			joined = append(joined, both)
		}
	}
	return slices.Concat(joined, dumped, parts)
}
