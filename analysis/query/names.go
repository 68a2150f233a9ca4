package query

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hbollon/go-edlib"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

var operators = regexp.MustCompile(`[<>=!&|("]|\s(contains|startsWith|endsWith|matches|and|or|in)\s|^not\s`)

// IsExpression tells an expression from a name, for a box that takes either.
func IsExpression(text string) bool {
	return operators.MatchString(text) || commonFields[strings.TrimSpace(text)].flag != nil
}

// Verify returns a [*Mistake] for a field that nothing in the frame has, which is most likely misspelt.
func (q *Query) Verify(frame *world.Frame) error {
	count := len(frame.Bodies) + len(frame.Cloths)
	for _, f := range q.fields {
		if f.extended || f.common != nil || f.list || count == 0 {
			continue
		}
		// How long a list is changes from frame to frame, so only its first item is asked for.
		path, found := indexes.ReplaceAllString(f.path, "[0]"), false
		root, _, _ := strings.Cut(path, "[")
		if root = strings.TrimSuffix(root, "."); slices.Contains(otherFields, lanes.ReplaceAllString(root, "")) || root != path && root != "shapes" && commonFields[root].integer != nil {
			continue
		}
		for i := 0; i < count && !found; i++ {
			s := subjectAt(frame, i)
			_, found = s.find(path)
		}
		if !found {
			return &Mistake{q.text, f.from, f.to, fmt.Sprintf("no body has the field %.80q%s", f.path, suggestion(frame, path))}
		}
	}
	return nil
}

var (
	indexes  = regexp.MustCompile(`\[\d+\]`)
	lanes    = regexp.MustCompile(`\.[xyzw]$`)
	lastPath = regexp.MustCompile(`[A-Za-z_](\w|\.|\[\d+\])*$`)
)

func suggestion(frame *world.Frame, path string) string {
	parent, name := splitLast(path)
	var best []string
	nearest, name := 1+len(name)/4, strings.ToLower(name)
	for _, candidate := range children(frame, parent) {
		lower := strings.ToLower(candidate)
		distance := min(edlib.OSADamerauLevenshteinDistance(name, lower), edlib.OSADamerauLevenshteinDistance(name, strings.TrimPrefix(lower, "m_")))
		if distance < nearest {
			best, nearest = nil, distance
		}
		if distance == nearest && len(best) < 3 {
			best = append(best, parent+candidate)
		}
	}
	if best == nil {
		return "; `physbed dump` and the inspector show the fields"
	}
	return fmt.Sprintf("; did you mean %s?", strings.Join(best, " or "))
}

// splitLast leaves the dot with the parent.
func splitLast(path string) (parent, name string) {
	at := strings.LastIndexByte(path, '.') + 1
	return path[:at], path[at:]
}

// Complete returns the ways to finish the field name that text ends in, as whole texts.
func Complete(frame *world.Frame, text string) []string {
	path := lastPath.FindString(text)
	if path == "" || strings.Count(text, `"`)%2 == 1 {
		return nil
	}
	parent, start := splitLast(path)
	var first, second []string
	for _, name := range children(frame, parent) {
		whole := strings.TrimSuffix(text, start) + name
		if at := strings.Index(strings.ToLower(name), strings.ToLower(start)); name == start {
			continue
		} else if at == 0 {
			first = append(first, whole)
		} else if at > 0 && len(start) > 1 {
			second = append(second, whole)
		}
	}
	return append(first, second...)
}

// children names the fields under a path that is empty or ends in a dot, from a sample of the bodies.
func children(frame *world.Frame, parent string) []string {
	names := map[string]bool{}
	if parent == "" {
		for _, name := range slices.Concat(slices.Collect(maps.Keys(commonFields)), otherFields, functions) {
			if !strings.ContainsAny(name, ".[") {
				names[name] = true
			}
		}
	}
	const sample = 32
	count := len(frame.Bodies) + len(frame.Cloths)
	for i := count - 1; i >= 0; i -= 1 + count/sample {
		s := subjectAt(frame, i)
		if node, ok := s.find(strings.TrimSuffix(parent, ".")); ok {
			addNames(names, node)
		}
	}
	return slices.Sorted(maps.Keys(names))
}

func addNames(names map[string]bool, node prop.Node) {
	for lane := range min(len(node.Floats), 4) {
		names["xyzw"[lane:lane+1]] = true
	}
	for i := 0; i < node.Len && node.Form != prop.List; i++ {
		if child := node.Child(i); child.Base {
			addNames(names, child)
		} else if lastPath.FindString(child.Name) == child.Name && !child.Hidden {
			names[child.Name] = true
		}
	}
}
