package app

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/physbed/physbed/internal/atomicfile"
	"github.com/physbed/physbed/internal/bounded"
	"github.com/physbed/physbed/internal/textfile"
	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

// Settings are remembered from one run to the next.
type Settings struct {
	// Theme is "dark" or "light".
	Theme  string   `json:"theme"`
	Recent []string `json:"recent"` // sources, newest first
	Folder string   `json:"folder"` // where a file was last opened or saved
	Layout Layout   `json:"layout"`
	// ColorBy and Show are by the keys of colour modes and overlays. Show has only those that were switched.
	ColorBy string          `json:"colorBy"`
	Show    map[string]bool `json:"show"`
	// HistoryMB is the memory that a live source's past frames may take.
	HistoryMB int `json:"historyMB"`
	// GroupNames are the user's names for collision groups, by source name and then by bit.
	GroupNames map[string][]string `json:"groupNames"`
	// GroupBy is the key of the outliner's grouping, and Views are the camera's bookmarks, by source name.
	GroupBy string                                    `json:"groupBy,omitempty"`
	Views   map[string][cameraBookmarks]*world.Camera `json:"views,omitempty"`
}

// Layout holds the sizes of the window and its panels, in the toolkit's units.
type Layout struct {
	Width       float32 `json:"width"`
	Height      float32 `json:"height"`
	Outliner    float32 `json:"outliner"`
	Inspector   float32 `json:"inspector"`
	PanelHeight float32 `json:"panelHeight"`
	Panel       string  `json:"panel"` // the open one; empty when they are folded away
}

const (
	maxSettingsSize = 16 << 20
	maxRecent       = 8
	minHistoryMB    = 16
	maxHistoryMB    = 1 << 20
)

// DefaultLayout fits a screen of 1280 by 720.
func DefaultLayout() Layout {
	return Layout{Width: 1280, Height: 720, Outliner: 210, Inspector: 350, PanelHeight: 170}
}

// SettingsPath is where this user's settings are kept, or "" if they have no such folder.
func SettingsPath() string {
	dir, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "physbed", "settings.json")
}

// loadSettings falls back to defaults for whatever is missing or damaged.
func loadSettings(path string) Settings {
	s := Settings{Theme: "dark", Layout: DefaultLayout(), HistoryMB: 256}
	if text, err := bounded.ReadFile(path, maxSettingsSize); err == nil {
		_ = json.Unmarshal(textfile.Transcode(text), &s) // what could be read is kept
	}
	s.GroupNames, s.Views, s.Show = lo.CoalesceMapOrEmpty(s.GroupNames), lo.CoalesceMapOrEmpty(s.Views), lo.CoalesceMapOrEmpty(s.Show)
	s.HistoryMB = min(max(s.HistoryMB, minHistoryMB), maxHistoryMB)
	s.Layout.Width, s.Layout.Height = min(max(s.Layout.Width, 640), 8192), min(max(s.Layout.Height, 400), 8192)
	s.Recent = s.Recent[:min(len(s.Recent), maxRecent)]
	return s
}

func (s *Settings) save(path string) error {
	if path == "" {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return atomicfile.Write(path, func(out io.Writer) error {
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		return encoder.Encode(s)
	})
}

func (s *Settings) remember(name string) {
	s.Recent = slices.Insert(slices.DeleteFunc(s.Recent, func(old string) bool { return old == name }), 0, name)
	s.Recent = s.Recent[:min(len(s.Recent), maxRecent)]
}
