package snoopclient

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/physbed/physbed/internal/testkit"
	"github.com/physbed/physbed/world"
)

// zooProgram builds testdata/zoo.cpp against one of the shared libraries.
func zooProgram(t testing.TB, library string) string {
	return testkit.Compile(t, testkit.Build{Name: "zoo", Sources: []string{"testdata/zoo.cpp"}, Flags: []string{"-g"}, Packages: []string{library}})
}

// zooWithBullet builds the zoo with Bullet compiled in. A studio's own Bullet has
// a field added in the middle of btCollisionObject, and debug info.
func zooWithBullet(t *testing.T, studios bool) string {
	cache, _ := os.UserCacheDir()
	source := filepath.Join(cache, "physbed", "bullet-source")
	header, err := os.ReadFile(filepath.Join(source, "BulletCollision", "CollisionDispatch", "btCollisionObject.h"))
	if err != nil {
		t.Skip("Bullet's source is absent; scripts/test fetches it")
	}
	flags := []string{"-w", "-I", source, "-DNO_SOFT_BODIES"}
	if studios {
		changed := filepath.Join(cache, "physbed", "studio_collision_object.h")
		header = bytes.Replace(header, []byte("btScalar m_deactivationTime;"), []byte("btScalar m_deactivationTime; int m_studioTags[4] = {7, 7, 7, 7};"), 1)
		if old, _ := os.ReadFile(changed); !bytes.Equal(old, header) {
			if err := os.WriteFile(changed, header, 0o644); err != nil {
				t.Fatal(err)
			}
		}
		flags = append(flags, "-g", "-include", changed)
	}
	var objects []string
	for _, part := range []string{"btLinearMathAll", "btBulletCollisionAll", "btBulletDynamicsAll"} {
		objects = append(objects, testkit.Compile(t, testkit.Build{Name: part + ".o", Sources: []string{filepath.Join(source, part+".cpp")}, Flags: append([]string{"-c"}, flags...)}))
	}
	return testkit.Compile(t, testkit.Build{Name: "zoo", Sources: []string{"testdata/zoo.cpp"}, Flags: append(objects, flags...)})
}

// stripped copies a program, under a name that no other process has.
func stripped(t *testing.T, program string) string {
	folder := t.TempDir()
	copied := filepath.Join(folder, "zoo-"+filepath.Base(filepath.Dir(folder)))
	testkit.Output(t, testkit.Need(t, "strip"), "--strip-all", "-o", copied, program)
	return copied
}

// zoo is the running game, with what it last printed.
type zoo struct {
	*testkit.Process
	t     testing.TB
	truth *truth
}

func startZoo(t testing.TB, program string, args ...string) *zoo {
	z := &zoo{Process: testkit.Start(t, program, args...), t: t}
	z.listen()
	return z
}

func (z *zoo) listen() { z.truth = parseTruth(z.t, z.Line()) }

func (z *zoo) do(command string) {
	z.Send(command)
	z.listen()
}

func (z *zoo) attach(options Options) world.Live {
	z.t.Helper()
	source, err := Attach(z.t.Context(), z.Pid(), options)
	if err != nil {
		z.t.Fatal(err)
	}
	return source
}

func nextFrame(t testing.TB, source world.Live) *world.Frame {
	t.Helper()
	frame, err := source.Next(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return frame
}

func requireError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got the error %v, want one with %q", err, part)
		}
	}
}

// truth is what testdata/truth.h prints.
type truth struct {
	Gravity     world.Vec3
	FloatBits   int
	Dt          float64
	Objects     []trueObject
	Constraints []trueConstraint
	Manifolds   []struct {
		A, B   uint64
		Points []struct {
			Position, Normal  world.Vec3
			Distance, Impulse float64
		}
	}
	Pairs  []struct{ A, B uint64 }
	Solver []struct {
		Address uint64
		Linear  world.Vec3
	}
}

type trueObject struct {
	Address, Group, Mask                                     uint64
	Position, Low, High, Linear, Angular, Inertia, Gravity   world.Vec3
	LinearFactor, AngularFactor                              world.Vec3
	Axes, Points, Velocities                                 []world.Vec3
	Static, Kinematic, Sensor, Rigid, Link, CCD              bool
	Activation, Island, Anchors                              int
	Friction, RollingFriction, SpinningFriction, Restitution float64
	Mass, LinearDamping, AngularDamping                      float64
	SleepLinear, SleepAngular                                float64
	Passes                                                   []uint64
	Parts                                                    []truePart
	Masses                                                   []float64
	Links                                                    [][2]uint32
	Faces                                                    [][3]uint32
}

type truePart struct {
	Kind  string
	Reach []struct {
		Direction world.Vec3
		Distance  float64
	}
	Corners []world.Vec3
	Normal  world.Vec3
	Offset  float64
}

type trueConstraint struct {
	Address, A, B uint64
	Enabled       bool
	Impulse       float64
	Anchors       []world.Vec3
	Axis, Slack   *world.Vec3
}

func parseTruth(t testing.TB, line string) *truth {
	t.Helper()
	state := &truth{}
	if err := json.Unmarshal([]byte(line), state); err != nil {
		t.Fatal(err)
	}
	return state
}
