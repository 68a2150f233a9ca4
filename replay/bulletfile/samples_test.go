package bulletfile

import (
	"bytes"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/physbed/physbed/internal/testkit"
	"github.com/physbed/physbed/world"
)

func readFile(t testing.TB, path string) (*world.Clip, []byte) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	clip, err := Read(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return clip, data
}

func sample(t testing.TB, name string) *world.Frame {
	t.Helper()
	clip, _ := readFile(t, testkit.SharedData(t, "bullet/"+name))
	if len(clip.About.Warnings) > 0 {
		t.Errorf("%s: warnings %q", name, clip.About.Warnings)
	}
	return clip.Frames[0]
}

func near(a, b float64) bool { return a == b || math.Abs(a-b) <= 1e-4*max(1, math.Abs(b)) }

func TestCountsAndMassesAgreeWithBulletsReader(t *testing.T) {
	for _, row := range testkit.Table(t, testkit.SharedData(t, "bullet/expected.tsv")) {
		frame := sample(t, row["file"])
		got := map[string]float64{"soft_bodies": float64(len(frame.Cloths))}
		for _, body := range frame.Bodies {
			switch class := body.Raw.Type.Name; {
			case strings.HasPrefix(class, "btCollisionObject"):
				got["collision_objects"]++
			case strings.HasPrefix(class, "btRigidBody"):
				got["rigid_bodies"]++
				if body.Motion == world.Dynamic {
					got["dynamic_bodies"]++
					got["total_mass"] += body.Mass.Value
				}
			}
		}
		for _, joint := range frame.Joints {
			if !joint.Articulated {
				got["constraints"]++
			}
		}
		for _, column := range []string{"rigid_bodies", "collision_objects", "soft_bodies", "constraints", "dynamic_bodies", "total_mass"} {
			if want := row.Number(t, column); !near(got[column], want) {
				t.Errorf("%s: %s is %v, want %v", row["file"], column, got[column], want)
			}
		}
	}
}

func TestBodiesAgreeWithBulletsReader(t *testing.T) {
	frames := map[string]*world.Frame{}
	for _, row := range testkit.Table(t, testkit.SharedData(t, "bullet/expected_bodies.tsv")) {
		if frames[row["file"]] == nil {
			frames[row["file"]] = sample(t, row["file"])
		}
		body := frames[row["file"]].Bodies[int(row.Number(t, "index"))]
		where := row["file"] + " " + row["index"] + " " + row["shape"]
		if row["name"] != "" && body.Name != row["name"] || !near(body.Mass.Value, row.Number(t, "mass")) {
			t.Errorf("%s: name %q and mass %v, want %v", where, body.Name, body.Mass, row)
		}
		bounds := body.Bounds()
		if row["shape"] == "convex_hull" { // Bullet adds a hull's margin twice
			bounds = body.Shapes[0].LocalBounds().Grow(body.Shapes[0].Margin.Value).Moved(body.Pose)
		}
		exact := strings.Contains("box sphere capsule cylinder convex_hull", row["shape"])
		for i, axis := range []string{"x", "y", "z"} {
			low, high := row.Number(t, "min_"+axis), row.Number(t, "max_"+axis)
			equal := near(bounds.Min[i], low) && near(bounds.Max[i], high)
			inside := bounds.Min[i] >= low-1e-3 && bounds.Max[i] <= high+1e-3 && bounds.Size()[i] >= (high-low)/2-0.1
			if !near(body.Position[i], row.Number(t, "pos_"+axis)) || !equal && (exact || !inside) {
				t.Errorf("%s: at %v in %v, want %v", where, body.Position, bounds, row)
			}
		}
	}
}

// These files were saved with their joints at rest or nearly so, which checks every frame convention.
func TestJointAnchorsMeet(t *testing.T) {
	for name, joints := range map[string]int{
		"v283_f32_spider.bullet": 24, "v288_d64_spider.bullet": 24, "v281_f32_fracture.bullet": 438,
		"v284_f64_r2d2_multibody.bullet": 15,
	} {
		frame := sample(t, name)
		if len(frame.Joints) != joints {
			t.Errorf("%s: %d joints, want %d", name, len(frame.Joints), joints)
		}
		for _, joint := range frame.Joints {
			a, b, ok := frame.JointFrames(&joint)
			x := world.Vec3{1, 0, 0}
			if !ok || joint.A == world.NoBody || a.Position.Sub(b.Position).Len() > 0.05 || a.Rotation.Rotate(x).Dot(b.Rotation.Rotate(x)) < 0.98 {
				t.Errorf("%s: %s has frames %v and %v", name, joint.Label(), a, b)
			}
		}
	}
}

func TestDoubleHingesAreReadPastTheCompilersGap(t *testing.T) {
	single, double := sample(t, "v283_f32_spider.bullet"), sample(t, "v288_d64_spider.bullet")
	for i, joint := range double.Joints {
		got, want := joint.Limits.Value, single.Joints[i].Limits.Value
		if !joint.Limits.Known || !near(got[0], want[0]) || !near(got[1], want[1]) {
			t.Errorf("hinge %d has limits %v, but %v in single precision", i, got, want)
		}
	}
}

func TestAMultibodyWeighsWhatItsRigidTwinDoes(t *testing.T) {
	total := 0.0
	frame := sample(t, "v284_f64_r2d2_multibody.bullet")
	for _, body := range frame.Bodies {
		total += body.Mass.Value
	}
	if !near(total, 65.25) || frame.Settings.Up != world.AxisZ {
		t.Errorf("mass %v and up %v, want 65.25 and z", total, frame.Settings.Up)
	}
}
