package layering

import (
	"bytes"
	"cmp"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/physbed/physbed/internal/testkit"
)

// listedPackage is a part of what `go list` prints.
type listedPackage struct {
	ImportPath, Dir, ForTest string
	GoFiles, CgoFiles        []string
	ImportMap                map[string]string
	Error                    *struct{ Err string }
}

// listPackages gives every package and test of a system, each after those that it imports.
func listPackages(t *testing.T, system, processor string) (all []listedPackage) {
	list := exec.CommandContext(t.Context(), "go", "list", "-e", "-deps", "-test", "-json=ImportPath,Dir,ForTest,GoFiles,CgoFiles,ImportMap,Error", "./...")
	list.Dir, list.Env = testkit.Root(t), append(os.Environ(), "GOOS="+system, "GOARCH="+processor, "CGO_ENABLED=1")
	out, err := list.Output()
	if err != nil {
		t.Fatalf("go list: %v", err)
	}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p listedPackage
		if err := decoder.Decode(&p); err != nil {
			t.Fatal(err)
		}
		if p.Error != nil {
			t.Errorf("%s: %s", p.ImportPath, p.Error.Err)
		} else if !strings.HasSuffix(p.ImportPath, ".test") {
			all = append(all, p)
		}
	}
	return all
}

// sources parses each file once.
type sources struct {
	positions *token.FileSet
	parsed    map[string]*ast.File
}

func (s sources) of(t *testing.T, p listedPackage) (files []*ast.File) {
	for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
		path := filepath.Join(p.Dir, name)
		if s.parsed[path] == nil {
			file, err := parser.ParseFile(s.positions, path, nil, parser.SkipObjectResolution)
			if err != nil {
				t.Fatal(err)
			}
			s.parsed[path] = file
		}
		files = append(files, s.parsed[path])
	}
	return files
}

type importer func(path string) *types.Package

func (f importer) Import(path string) (*types.Package, error) { return f(path), nil }

// It checks types from source, which needs no compiler or SDK of either system and
// takes seconds. It can't see into C: scripts/wine builds that for Windows.
func TestTheCodeForWindowsAndMacOSCompiles(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(400)) // nearly all that it allocates stays in use
	code := sources{token.NewFileSet(), map[string]*ast.File{}}
	for system, processor := range map[string]string{"windows": "amd64", "darwin": "arm64"} {
		checked := map[string]*types.Package{"unsafe": types.Unsafe}
		faults := map[string]bool{}
		for _, p := range listPackages(t, system, processor) {
			if checked[p.ImportPath] != nil {
				continue
			}
			path, _, _ := strings.Cut(p.ImportPath, " ") // a test's copy of a package has a suffix
			ours := strings.HasPrefix(path+"/", module)
			if ours {
				_, _ = os.ReadDir(p.Dir) // so that go test runs this again when a file is added
			}
			config := types.Config{
				FakeImportC: true, Sizes: types.SizesFor("gc", processor),
				IgnoreFuncBodies: !ours || p.ForTest != "" && p.ForTest != strings.TrimSuffix(path, "_test"),
				Importer:         importer(func(path string) *types.Package { return checked[cmp.Or(p.ImportMap[path], path)] }),
				Error: func(err error) {
					if ours {
						faults[err.Error()] = true
					}
				},
			}
			checked[p.ImportPath], _ = config.Check(path, code.positions, code.of(t, p), nil)
		}
		if checked[module+"ui"] == nil {
			t.Errorf("on %s the window was not checked", system)
		}
		for fault := range faults {
			t.Errorf("on %s: %s", system, fault)
		}
	}
}
