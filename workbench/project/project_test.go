package project

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/physbed/physbed/analysis/check"
)

func TestASavedProjectIsFoundFromAFolderBelow(t *testing.T) {
	top := t.TempDir()
	below := filepath.Join(top, "levels", "one")
	want := Project{Path: filepath.Join(top, FileName), Checks: check.Config{Mute: []string{"top-heavy"}, Thresholds: map[string]float64{"mass-ratio": 50}}, GroupNames: []string{"Floor"}}
	if err := os.MkdirAll(below, 0o777); err != nil {
		t.Fatal(err)
	}
	if err := want.Save(); err != nil {
		t.Fatal(err)
	}
	if got, err := Find(below); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%+v, %v", got, err)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		`{"checks": {"mute": ["topheavy"]}}`:             `no check "topheavy"`,
		`{"check": {}}`:                                  `unknown field "check"`,
		`{"checks": {"thresholds": {"zero-mass": 1}}}`:   "has no threshold",
		`{"checks": {"thresholds": {"mass-ratio": -1}}}`: "above zero",
		"{\n\"checks\" {}}":                              "line 2",
		`{"groupNames": 3}`:                              "line 1, key groupNames: found a number",
		"{} {}":                                          "after the closing brace",
	} {
		if _, err := parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func FuzzAProjectThatLoadsCanBeUsed(f *testing.F) {
	f.Add("\ufeff" + `{"checks": {"mute": ["teleport"], "thresholds": {"top-heavy": 5}}, "groupNames": ["a"]}`)
	f.Fuzz(func(t *testing.T, text string) {
		if p, err := parse([]byte(text)); err == nil && p.Checks.Validate() != nil {
			t.Error("an invalid project was accepted")
		}
	})
}
