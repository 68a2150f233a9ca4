package bulletfile

import (
	"bytes"
	"encoding/binary"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/physbed/physbed/internal/testkit"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

// save has Bullet's serializer write a file, and returns it with what Bullet printed.
func save(t testing.TB, bullet string) (*world.Clip, []byte, []string) {
	t.Helper()
	program := testkit.Compile(t, testkit.Build{Name: "save", Sources: []string{"testdata/save.cpp"}, Packages: []string{bullet}})
	path := filepath.Join(t.TempDir(), "world.bullet")
	printed := testkit.Output(t, program, path)
	clip, data := readFile(t, path)
	return clip, data, strings.Split(strings.TrimSpace(printed), "\n")
}

func TestBodiesAreWhatTheSerializerWasGiven(t *testing.T) {
	for _, bullet := range []string{"bullet", "bullet-float64"} {
		clip, _, lines := save(t, bullet)
		frame := clip.Frames[0]
		if warnings := clip.About.Warnings; len(warnings) != 1 || !strings.Contains(warnings[0], "TERRAIN_SHAPE") {
			t.Errorf("%s: warnings %q, want one about the heightfield", bullet, warnings)
		}
		if frame.Settings.Gravity.Value != (world.Vec3{0, 0, -3}) || frame.Settings.Up != world.AxisZ {
			t.Errorf("%s: settings %+v", bullet, frame.Settings)
		}
		for i, line := range lines {
			cells, body := strings.Fields(line), &frame.Bodies[i]
			if cells[0] == "link" {
				body = frame.Body(frame.Joints[0].B)
			} else if shape := body.Shapes[0]; body.Name != cells[0] || shape.Group != 4 || shape.Mask != 0x7ffffffd {
				t.Errorf("%s: body %d is %q with %+v, want %q", bullet, i, body.Name, shape, cells[0])
			}
			bounds := body.Bounds()
			got := slices.Concat([]float64{body.Mass.Value}, body.Position[:], body.LinearVelocity[:], body.AngularVelocity[:], bounds.Min[:], bounds.Max[:])
			if cells[0] == "terrain" {
				cells = cells[:11]
			}
			for j, cell := range cells[1:] {
				if want, _ := strconv.ParseFloat(cell, 64); math.Abs(got[j]-want) > 1e-4 {
					t.Errorf("%s: %s has %v, want %v", bullet, cells[0], got, cells[1:])
					break
				}
			}
		}
	}
}

func TestMotorsAndLimitsHaveTheSignsOfWhatBulletDid(t *testing.T) {
	clip, _, _ := save(t, "bullet")
	frame := clip.Frames[0]
	for i, joint := range frame.Joints[1:] {
		a, b, _ := frame.JointFrames(&joint)
		relative, body, back := a.Inverse().Mul(b), frame.Body(joint.B), a.Rotation.Conjugate()
		axis, position, speed := joint.JointAxis, 2*math.Asin(relative.Rotation.V[0]), back.Rotate(body.AngularVelocity)[0]
		switch i % 4 {
		case 2:
			axis, position, speed = joint.Axes[0], relative.Position[0], back.Rotate(body.LinearVelocity)[0]
		case 3:
			axis = joint.Axes[3]
		}
		limit := axis.Limits.Value[0]
		if axis.MotorSpeed.Value > 0 {
			limit = axis.Limits.Value[1]
		}
		if running := i < 4; running && math.Abs(speed-axis.MotorSpeed.Value) > 0.01 || !running && math.Abs(position-limit) > 0.01 {
			t.Errorf("joint %d is at %v with speed %v, but has %+v", i, position, speed, axis)
		}
		if !near(axis.MotorForce.Value, 60) {
			t.Errorf("joint %d has a motor force of %v, want 60", i, axis.MotorForce)
		}
	}
}

func TestRawFieldsShowFlagsByNameAndFollowPointers(t *testing.T) {
	clip, _, _ := save(t, "bullet")
	mesh, _ := clip.Frames[0].FindBody("mesh")
	root, _ := clip.Frames[0].Properties(mesh)
	for path, want := range map[string]string{
		"m_collisionFlags":                "CF_STATIC_OBJECT",
		"m_collisionFilterGroup":          "KinematicFilter",
		"m_name":                          "mesh",
		"m_collisionShape.m_localScaling": "2, 2, 4",
	} {
		if node, _ := root.Find("raw.m_collisionObjectData." + path); node.String() != want {
			t.Errorf("%s is %q, want %q", path, node, want)
		}
	}
}

// bigEndian rewrites a file as a console would have saved it.
func bigEndian(t *testing.T, little []byte) []byte {
	data := slices.Clone(little)
	h, _ := readHeader(data)
	chunks, description, _ := splitChunks(h, data)
	dna, err := readSDNA(h, description)
	if err != nil {
		t.Fatal(err)
	}
	var swap func(*prop.Type, []byte)
	swap = func(t *prop.Type, data []byte) {
		for ; len(data) >= t.Size; data = data[t.Size:] {
			for _, field := range t.Fields {
				swap(field.Type, data[field.Offset:][:field.Type.Size])
			}
			if t.Kind == prop.Array {
				swap(t.Elem, data[:t.Size])
			} else if t.Kind != prop.Struct {
				slices.Reverse(data[:t.Size])
			}
		}
	}
	for _, c := range chunks {
		layout, _, _ := dna.typeOf(c)
		swap(layout, c.Data)
		for _, span := range [][2]uint64{{20, 16}, {16, 8}, {8, 4}, {4, 0}} {
			slices.Reverse(data[c.Address-span[0] : c.Address-span[1]])
		}
	}
	after := func(tag string) []byte { return description[bytes.Index(description, []byte(tag))+4:] }
	short := &prop.Type{Kind: prop.Int, Size: 2}
	swap(short, after("TLEN")[:2*len(dna.typeNames)])
	swap(short, after("STRC")[4:])
	for _, tag := range []string{"NAME", "TYPE", "STRC"} {
		slices.Reverse(after(tag)[:4])
	}
	data[8] = 'V'
	return data
}

func TestABigEndianFileReadsTheSame(t *testing.T) {
	clip, data, _ := save(t, "bullet")
	swapped, err := Read(bytes.NewReader(bigEndian(t, data)))
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range clip.Frames[0].Bodies {
		if got := swapped.Frames[0].Bodies[i]; got.Name != want.Name || got.Pose != want.Pose || got.Bounds() != want.Bounds() {
			t.Errorf("got %s in %v, want %s in %v", got.Name, got.Bounds(), want.Name, want.Bounds())
		}
	}
}

func TestACutFileIsRefused(t *testing.T) {
	_, data, _ := save(t, "bullet")
	for length := 6; length < len(data)-8; length += 1 + length/20 {
		if _, err := Read(bytes.NewReader(data[:length])); err == nil || !strings.Contains(err.Error(), "cut short") {
			t.Fatalf("cut to %d bytes: %v", length, err)
		}
	}
}

func TestACompoundThatHoldsItselfIsRefused(t *testing.T) {
	_, data, _ := save(t, "bullet")
	f, _ := parse(slices.Clone(data))
	for _, c := range f.chunks {
		if shape := viewOf(c.Type, c.Data); c.code == "SHAP" && len(f.children(shape)) > 0 {
			field, _ := f.children(shape)[0].t.Lookup("m_childShape")
			binary.LittleEndian.PutUint64(data[int(shape.get("m_childShapePtr").unsigned())+field.Offset:], c.key)
		}
	}
	if _, err := Read(bytes.NewReader(data)); err == nil || !strings.Contains(err.Error(), "holds itself") {
		t.Fatal(err)
	}
}

func FuzzRead(f *testing.F) {
	_, data, _ := save(f, "bullet")
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		clip, err := Read(bytes.NewReader(data))
		if err != nil {
			return
		}
		frame := clip.Frames[0]
		for _, body := range frame.Bodies {
			body.Bounds()
			root, ok := frame.Properties(world.BodyRef(body.ID))
			if _, raw := root.Find("raw"); !ok || !raw {
				t.Fatalf("body %d has no raw fields", body.ID)
			}
		}
	})
}
