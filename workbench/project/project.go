// Package project reads and writes physbed.json, the file of settings that a
// team keeps with its game. Of physbed it imports only check and the file helpers.
package project

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/physbed/physbed/analysis/check"
	"github.com/physbed/physbed/internal/atomicfile"
	"github.com/physbed/physbed/internal/textfile"
	"github.com/physbed/physbed/world"
)

// FileName is what [Find] looks for.
const FileName = "physbed.json"

// Project is the settings, and where they are kept.
type Project struct {
	Path   string       `json:"-"`
	Checks check.Config `json:"checks,omitzero"`
	// GroupNames names the collision groups, by bit, over any names that the source gives.
	GroupNames []string `json:"groupNames,omitempty"`
	// Names says which fields of a snooped game's own objects its bodies show.
	Names world.Naming `json:"names,omitzero"`
}

// Find loads the nearest project file in a folder or above it. With none, it
// returns an empty project that would be saved in that folder.
func Find(folder string) (Project, error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return Project{}, err
	}
	for dir := folder; ; dir = filepath.Dir(dir) {
		if stat, err := os.Stat(filepath.Join(dir, FileName)); err == nil && stat.Mode().IsRegular() {
			return Load(filepath.Join(dir, FileName))
		}
		if dir == filepath.Dir(dir) {
			return Project{Path: filepath.Join(folder, FileName)}, nil
		}
	}
}

// Load reads a project file.
func Load(path string) (Project, error) {
	const largest = 1 << 20
	data, err := textfile.ReadFile(path, largest)
	if err != nil {
		return Project{}, fmt.Errorf("read the project file: %w", err)
	}
	project, err := parse(data)
	if err != nil {
		return Project{}, fmt.Errorf("project file %s: %w", path, err)
	}
	project.Path = path
	return project, nil
}

// Reload reads the project's file again. One that doesn't exist yet is empty.
func (p Project) Reload() (Project, error) {
	loaded, err := Load(p.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return Project{Path: p.Path}, nil
	}
	return loaded, err
}

func parse(data []byte) (project Project, err error) {
	if len(bytes.TrimSpace(data)) == 0 {
		return project, nil
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields() // a misspelt key would otherwise do nothing, silently
	if err = decoder.Decode(&project); err == nil && len(bytes.TrimSpace(data[decoder.InputOffset():])) > 0 {
		err = errors.New("there is text after the closing brace")
	}
	if err != nil {
		return project, fmt.Errorf(`%w; it should look like {"checks": {"mute": ["top-heavy"], "thresholds": {"mass-ratio": 50}}, "groupNames": ["Floor"]}`,
			textfile.ExplainJSON(data, err))
	}
	return project, project.Checks.Validate()
}

// Save writes the project to its path.
func (p Project) Save() error {
	return atomicfile.Write(p.Path, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(p)
	})
}

// Naming is the project's, with the name's path replaced by one that the user gave, if any.
func (p Project) Naming(namePath string) world.Naming {
	p.Names.Name = cmp.Or(namePath, p.Names.Name)
	return p.Names
}

// Namer returns a function that gives frames the project's group names. It is for one goroutine.
func (p Project) Namer() func(*world.Frame) *world.Frame {
	var from, named *world.Settings
	return func(frame *world.Frame) *world.Frame {
		if len(p.GroupNames) == 0 {
			return frame
		}
		if frame.Settings != from {
			from, named = frame.Settings, new(*frame.Settings)
			named.GroupNames = make([]string, max(len(from.GroupNames), len(p.GroupNames)))
			copy(named.GroupNames, from.GroupNames)
			for bit, name := range p.GroupNames {
				if name != "" {
					named.GroupNames[bit] = name
				}
			}
		}
		frame = frame.Copy()
		frame.Settings = named
		return frame
	}
}
