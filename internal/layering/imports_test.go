// Package layering holds the tests that imports go one way, and that the code for other systems compiles.
package layering

import (
	"slices"
	"strings"
	"testing"

	"github.com/physbed/physbed/internal/testkit"
)

const module = "github.com/physbed/physbed/"

// mayImport lists, for each folder, the others that it and the packages below it may import.
// The longest folder that matches a package is its rule.
var mayImport = map[string][]string{
	"world/prop":                      {},
	"world":                           {"world/prop"},
	"assets":                          {},
	"internal/atomicfile":             {},
	"internal/roomy":                  {},
	"internal/bounded":                {},
	"internal/disjoint":               {},
	"internal/plain":                  {},
	"internal/starlimit":              {},
	"internal/textfile":               {},
	"internal/version":                {},
	"internal/command":                {"world"},
	"snoopclient/internal/enginetest": {"world", "replay", "snoopclient", "internal/testkit"},
	"internal/bulletrules":            {"world"},
	"internal/wire":                   {"world"},
	"internal/ring":                   {},
	"internal/broadcast":              {"world", "internal/wire", "internal/ring"},
	"viewport":                        {"world", "assets"},
	"replay":                          {"world", "internal/bulletrules", "internal/wire"},
	"sdk":                             {"world", "internal/wire", "internal/broadcast"},
	"snoopclient":                     {"world", "assets", "replay", "internal/bulletrules", "internal/wire", "internal/ring"},
	"sandbox":                         {"world", "replay", "snoopclient", "internal/bulletrules", "internal/command"},
	"internal":                        {"world", "assets", "viewport", "replay", "sdk", "snoopclient", "sandbox", "internal"},
	"ui":                              {"world", "assets", "viewport", "replay", "snoopclient", "sandbox", "internal"},
	"examples":                        {"world", "sdk"},
}

// leaves import nothing of physbed, so anything but prop may use them.
var leaves = []string{"internal/atomicfile", "internal/bounded", "internal/disjoint", "internal/plain", "internal/starlimit", "internal/textfile", "internal/version"}

func within(path, folder string) bool { return path == folder || strings.HasPrefix(path, folder+"/") }

func allowed(from, to string) bool {
	rule := ""
	for folder := range mayImport {
		if within(from, folder) && len(folder) > len(rule) {
			rule = folder
		}
	}
	return rule != "" && (within(to, rule) || rule != "world/prop" && slices.Contains(leaves, to) ||
		slices.ContainsFunc(mayImport[rule], func(folder string) bool { return within(to, folder) }))
}

func TestImportsGoOneWay(t *testing.T) {
	if allowed("world/check", "replay") || allowed("internal/app", "ui") || allowed("world/prop", "world") {
		t.Fatal("the rules allow an import that goes the wrong way")
	}
	for line := range strings.Lines(testkit.Output(t, "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...")) {
		paths := strings.Fields(line)
		from, below := strings.CutPrefix(paths[0], module)
		for _, path := range paths[1:] {
			to, ours := strings.CutPrefix(path, module)
			if below && ours && !allowed(from, to) || strings.HasPrefix(path, "fyne.io/") && !within(from, "ui") {
				t.Errorf("%s imports %s", from, to)
			}
		}
	}
}
