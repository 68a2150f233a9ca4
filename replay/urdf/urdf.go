// Package urdf reads URDF robots, with their STL, OBJ and COLLADA meshes and
// Bullet's additions to the format. It imports world.
package urdf

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/physbed/physbed/internal/textfile"
	"github.com/physbed/physbed/replay/internal/asset"
	"github.com/physbed/physbed/world"
)

// Matches reports whether a file's first bytes look like XML.
func Matches(head []byte) bool { return bytes.HasPrefix(textfile.Start(head), []byte("<")) }

// Read reads a robot at rest. Its meshes are looked for from folder.
func Read(in io.Reader, folder string) (*world.Clip, error) {
	data, err := asset.ReadAll(in)
	if err != nil {
		return nil, err
	}
	root, err := parseXML(data)
	if err != nil {
		return nil, err
	}
	if root.name != "robot" {
		return nil, fmt.Errorf("this XML is not URDF: it starts with <%.40s>, not <robot>", root.name)
	}
	r := &robot{
		frame: world.NewFrame(), folder: folder, links: map[string]*world.Body{}, meshes: map[string]meshFile{},
		packages: map[string][]string{}, packageNames: map[string]bool{},
	}
	for _, match := range packageURL.FindAllSubmatch(data, -1) {
		r.packageNames[string(match[1])] = true
	}
	settings := r.frame.Settings
	settings.Engine, settings.Up, settings.Gravity = "URDF", world.AxisZ, world.Some(world.Vec3{0, 0, -9.81})
	r.readLinks(root.all("link"))
	r.readJoints(root.all("joint"))
	if r.err != nil {
		return nil, r.err
	}
	return &world.Clip{About: world.Info{Warnings: r.warnings}, Frames: []*world.Frame{r.frame}}, nil
}

// robot is a file that is being turned into a frame.
type robot struct {
	frame    *world.Frame
	folder   string
	links    map[string]*world.Body
	meshes   map[string]meshFile
	vertices int
	warnings asset.Warnings
	err      error

	packages     map[string][]string // the folders where each may be
	packageNames map[string]bool     // all that the file names
}

var packageURL = regexp.MustCompile(`package:/+([^/"']+)`)

func (r *robot) fail(at *element, format string, args ...any) {
	r.err = cmp.Or(r.err, fmt.Errorf("line %d, <%s>: %w", at.line, at.name, fmt.Errorf(format, args...)))
}

var optenv = regexp.MustCompile(`\$\(optenv\s+[^\s)]+([^)]*)\)`)

// numbers fills values, which hold the defaults, from an attribute.
func (r *robot) numbers(e *element, name string, values []float64) (given bool) {
	text := e.attribute(name)
	if optenv.MatchString(text) {
		r.warnings.Add("line %d: %s has an unexpanded $(optenv), so its default is used", e.line, name)
		text = optenv.ReplaceAllString(text, "$1")
	}
	if strings.Contains(text, "${") || strings.Contains(text, "$(") {
		r.fail(e, "%w", errXacro)
	}
	words := strings.Fields(text)
	switch {
	case len(words) == 0:
		return false
	case len(words) < len(values):
		r.fail(e, "%s=%.60q needs %d numbers, with spaces between them", name, text, len(values))
		return false
	case len(words) > len(values):
		r.warnings.Add("line %d: %s has more than %d numbers; the rest are ignored", e.line, name, len(values))
	}
	for i := range values {
		var err error
		if values[i], err = strconv.ParseFloat(strings.TrimRight(words[i], ",."), 64); err != nil {
			r.fail(e, "%s has %.40q, which is not a number; write it as 0.5", name, words[i])
		}
	}
	return true
}

func (r *robot) number(e *element, name string) world.Opt[float64] {
	var value [1]float64
	given := r.numbers(e, name, value[:])
	return world.Opt[float64]{Value: value[0], Known: given}
}

func (r *robot) vector(e *element, name string, fallback world.Vec3) world.Vec3 {
	r.numbers(e, name, fallback[:])
	return fallback
}

func (r *robot) origin(of *element) world.Pose {
	origin := of.child("origin")
	rpy := r.vector(origin, "rpy", world.Vec3{})
	return world.Pose{
		Position: r.vector(origin, "xyz", world.Vec3{}),
		Rotation: mgl64.QuatRotate(rpy[2], world.Vec3{0, 0, 1}).
			Mul(mgl64.QuatRotate(rpy[1], world.Vec3{0, 1, 0})).Mul(mgl64.QuatRotate(rpy[0], world.Vec3{1, 0, 0})),
	}
}
