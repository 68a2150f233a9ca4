package world

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

func randomRotation(random *rand.Rand) Quat {
	return QuatOf(random.NormFloat64(), random.NormFloat64(), random.NormFloat64(), random.NormFloat64()).Normalize()
}

func TestAQuaternionFromAMatrixTurnsAsTheMatrixDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		want := randomRotation(random)
		m := want.Mat4().Mat3()
		if got := QuatFromRows(m.Row(0), m.Row(1), m.Row(2)); math.Abs(math.Abs(got.Dot(want))-1) > 1e-12 {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

func TestRotationFromXReachesAnyDirection(t *testing.T) {
	for _, direction := range []Vec3{{1, 0, 0}, {-2, 0, 0}, {0, 3, 0}, {0, 0, -1}, {-1, 2, 3}} {
		if got := RotationFromX(direction).Rotate(Vec3{1, 0, 0}); got.Sub(direction.Normalize()).Len() > 1e-12 {
			t.Errorf("X goes to %v, want %v", got, direction)
		}
	}
}

func TestBoundsFollowScaleMarginAndBothPoses(t *testing.T) {
	hull := NewShape(Hull)
	hull.Mesh = &Mesh{Vertices: []Vec3{{0, 0, 0}, {1, 2, 3}, {math.NaN(), 0, 0}}}
	hull.Scale, hull.Margin, hull.Position = Vec3{-2, 1, 1}, Some(0.5), Vec3{10, 0, 0}
	quarterAboutZ := QuatOf(0, 0, math.Sqrt2/2, math.Sqrt2/2)
	body := Body{Pose: Pose{Vec3{0, 0, 100}, quarterAboutZ}, BodyDef: &BodyDef{Shapes: []Shape{hull}}}
	got, want := body.Bounds(), Bounds{Vec3{-2.5, 7.5, 99.5}, Vec3{0.5, 10.5, 103.5}}
	if got.Min.Sub(want.Min).Len()+got.Max.Sub(want.Max).Len() > 1e-9 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAHeightfieldFacesUpWithEveryDiagonal(t *testing.T) {
	for _, diagonal := range []Diagonal{DiagonalPlain, DiagonalFlipped, DiagonalDiamond, DiagonalZigzag} {
		mesh, err := NewHeightfield(Grid{3, 4, diagonal}, make([]float64, 12))
		if err != nil {
			t.Fatal(err)
		}
		area := 0.0
		for _, corners := range mesh.Triangles {
			a, b, c := mesh.Vertices[corners[0]], mesh.Vertices[corners[1]], mesh.Vertices[corners[2]]
			area += b.Sub(a).Cross(c.Sub(a))[1] / 2
		}
		if area != 6 || mesh.Bounds().Max != (Vec3{1, 0, 1.5}) {
			t.Errorf("%q: area %v in %v", diagonal, area, mesh.Bounds())
		}
	}
}

func lampAndFloors() *Frame {
	frame := NewFrame()
	frame.Settings.GroupNames, frame.Settings.MetersPerUnit = []string{"Default", "Floor"}, 0.01
	shape := NewShape(Sphere)
	shape.Mask = 0b11110
	frame.Bodies = []Body{
		{ID: 40, LinearVelocity: Vec3{3, 4, 0}, BodyDef: &BodyDef{Name: "lamp", Shapes: []Shape{shape}, Extra: Extra{{"tint", []byte(`{"rgb": [1, 0.5, 0]}`)}}}},
		{ID: 7, BodyDef: &BodyDef{Name: "floor"}},
		{ID: 9, BodyDef: &BodyDef{Name: "floor"}},
	}
	frame.Contacts = []Contact{{A: 7, B: 40, Normal: Vec3{0, -1, 0}}}
	return frame
}

func TestABodyIsFoundByNameOrID(t *testing.T) {
	frame := lampAndFloors()
	for typed, want := range map[string]ID{"lamp": 40, "9": 9} {
		if ref, err := frame.FindBody(typed); ref != BodyRef(want) {
			t.Errorf("%q: %v, %v", typed, ref, err)
		}
	}
	for typed, want := range map[string]string{"floor": `give an id instead: "floor" (id 7)`, "LAM": `did you mean "lamp"`, "8": "no body"} {
		if _, err := frame.FindBody(typed); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", typed, err)
		}
	}
}

func TestPropertiesShowNamesUnitsAndUnknownKeys(t *testing.T) {
	frame := lampAndFloors()
	for range 2 * scansBeforeIndex { // contacts are found in two ways
		root, _ := frame.Properties(BodyRef(40))
		for path, want := range map[string]string{
			"mask": "Floor | bits 2-4", "shapes[0].group": "Default", "motion": "dynamic", "speed": "5cm/s", "linearVelocity.y": "4cm/s",
			"contacts[0].with": "floor", "contacts[0].normal": "0, 1, 0", "tint.rgb": "1, 0.5, 0",
		} {
			if node, _ := root.Find(path); node.String()+node.Unit != want {
				t.Fatalf("%s is %q in %q, want %q", path, node, node.Unit, want)
			}
		}
		if _, found := root.Find("mass"); found {
			t.Fatal("an unknown mass is shown")
		}
	}
}

func TestACutReproKeepsTheBookmarksInItsRange(t *testing.T) {
	got := Repro{Position: 12, Bookmarks: []Bookmark{{9, "before"}, {10, "first"}, {20, "after"}}}.Within(10, Some(20))
	if got.Position != 2 || len(got.Bookmarks) != 1 || got.Bookmarks[0] != (Bookmark{0, "first"}) {
		t.Errorf("%+v", got)
	}
}

func TestKeptContactsKeepTheirUnknownKeys(t *testing.T) {
	whole := NewFrame()
	whole.Contacts = []Contact{{A: 1}, {A: 2}, {A: 3}}
	whole.SetContactExtra(0, Extra{{Key: "first"}})
	whole.SetContactExtra(2, Extra{{Key: "third"}})
	cut := whole.Copy()
	cut.KeepContacts(func(c *Contact) bool { return c.A > 1 })
	if len(cut.Contacts) != 2 || len(cut.ContactExtras) != 1 || cut.ContactExtras[1][0].Key != "third" {
		t.Errorf("the cut has %v with %v", cut.Contacts, cut.ContactExtras)
	}
	if whole.Contacts[0].A != 1 || whole.ContactExtras[0][0].Key != "first" {
		t.Errorf("the whole frame changed to %v with %v", whole.Contacts, whole.ContactExtras)
	}
}
