package custom

import (
	"cmp"
	"encoding/binary"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/physbed/physbed/internal/frametest"
	"github.com/physbed/physbed/internal/testkit"
	"github.com/physbed/physbed/internal/testkit/tumble"
	"github.com/physbed/physbed/snoopclient/engine"
	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/physbed/physbed/snoopclient/objectfile"
	"github.com/physbed/physbed/snoopclient/schema"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/graph"
	"github.com/physbed/physbed/world/prop"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// snoop returns what reads one frame after another from memory that a test may change.
func snoop(w *customWorld, from memory.Reader) func() *world.Frame {
	snapshot := memory.NewSnapshot(from)
	snapshot.SpareCore = true
	return func() *world.Frame { return must(w.Read(snapshot, must[*engine.Labels](nil, snapshot.Begin()))) }
}

func savedTumble(t *testing.T, bodies string) *objectfile.File {
	path := filepath.Join(t.TempDir(), "world.physobj")
	testkit.Output(t, tumble.Game(t), "--bodies", bodies, "--steps", "2", "--save", path)
	return must(objectfile.Decode(must(os.ReadFile(path))))
}

func snoopTumble(t *testing.T, file *objectfile.File) func() *world.Frame {
	return snoop(must(savedWorld(file, "tumble.star", must(readAdapter(tumble.Adapter(t))))), file.Heap)
}

// decoded returns a frame without its raw objects, and those in a steady order.
func decoded(frame *world.Frame) (*world.Frame, []prop.Object) {
	objects := frame.RawObjects()
	slices.SortFunc(objects, func(a, b prop.Object) int {
		return cmp.Or(cmp.Compare(a.Address, b.Address), cmp.Compare(len(a.Data), len(b.Data)), cmp.Compare(a.Type.Name, b.Type.Name))
	})
	frame.Raw, frame.Owned, frame.Notes = prop.Object{}, prop.Objects{}, nil // a note on a definition comes only as it is built
	for i := range frame.Bodies {
		frame.Bodies[i].Raw = prop.Object{}
	}
	for i := range frame.Joints {
		frame.Joints[i].Raw = prop.Object{}
	}
	return frame, objects
}

func sameObject(a, b prop.Object) bool {
	return a.Type == b.Type && a.Address == b.Address && slices.Equal(a.Data, b.Data)
}

func TestWhatIsKeptBetweenFramesNeverHidesAChange(t *testing.T) {
	t.Parallel()
	file, random := savedTumble(t, "160"), rand.New(rand.NewPCG(3, 4))
	heap, next := file.Heap[0], snoopTumble(t, file)
	last := next()
	objects := slices.DeleteFunc(last.RawObjects(), func(o prop.Object) bool { return len(o.Data) < 8 || o.Address == file.Root })
	objects = slices.Concat(objects, slices.Repeat([]prop.Object{last.Joints[0].Raw, last.Joints[1].Raw, last.Joints[7].Raw}, 20))
	original, redefined := slices.Clone(heap.Data), 0
	for round := range 60 {
		copy(heap.Data, original)
		for range 40 {
			o := objects[random.IntN(len(objects))]
			heap.Data[o.Address-heap.Start+uint64(random.IntN(len(o.Data)))] ^= 1 << random.IntN(8)
		}
		got, gotObjects := decoded(next())
		want, wantObjects := decoded(snoopTumble(t, file)())
		if difference := frametest.Difference(want, got); difference != "" {
			t.Fatalf("in round %d, against a first frame: %s", round, difference)
		}
		for i, want := range wantObjects {
			if got := gotObjects[min(i, len(gotObjects)-1)]; !sameObject(got, want) || i == len(wantObjects)-1 && i < len(gotObjects)-1 {
				t.Fatalf("round %d has %d bytes of %s at %#x, and a first frame %d of %s at %#x",
					round, len(got.Data), got.Type.Name, got.Address, len(want.Data), want.Type.Name, want.Address)
			}
		}
		for i := range min(len(got.Bodies), len(last.Bodies)) {
			if got.Bodies[i].ID == last.Bodies[i].ID && got.Bodies[i].BodyDef != last.Bodies[i].BodyDef {
				redefined++
			}
		}
		last = got
	}
	if redefined < 200 {
		t.Errorf("only %d definitions changed", redefined)
	}
}

// longWay changes the example's adapter so that it says the same, but allows no shortcuts.
var longWay = strings.NewReplacer(
	"for b in w.bodies:", "for b in w.bodies:\n      for _ in when(b.slot | 1):",
	"for c in w.solver.contacts:", "for c in w.solver.contacts:\n      for _ in when(w.level.version | 1):",
	"pick(w.solver.solving,", "pick(w.solver.solving & (b.slot | -1),",
	"id = b.id", "id = b.id | 0",
	"b.velocity.linear", "pick(b.slot | 1, b.velocity.linear, b.force)",
	"b.velocity.angular", "pick(b.slot | 1, b.velocity.angular, b.force)",
	"b.rest.asleep", "b.rest.asleep | 0",
)

func TestShortcutsGiveTheSameFrameAsTheLongWay(t *testing.T) {
	t.Parallel()
	file, random := savedTumble(t, "1200"), rand.New(rand.NewPCG(5, 6))
	heap, short := file.Heap[0], snoopTumble(t, file)
	long := snoop(must(savedWorld(file, "long.star", []byte(longWay.Replace(string(must(readAdapter(tumble.Adapter(t)))))))), file.Heap)
	first, _ := short(), long()
	if len(first.Contacts) < 4096 {
		t.Fatalf("%d contacts are too few to be shared between cores", len(first.Contacts))
	}
	var contacts prop.Object
	for o := range first.Owned.All() {
		if o.Type.Name == "tumble::Contact" {
			contacts = o
		}
	}
	at := func(o prop.Object, path string) []byte {
		return heap.Data[o.Address-heap.Start+uint64(must(o.Type.Lookup(path)).Offset):]
	}
	const signallingNaN = 0x7f800123
	original := slices.Clone(heap.Data)
	for round := range 14 {
		copy(heap.Data, original)
		body, contact := first.Bodies[random.IntN(len(first.Bodies))].Raw, contacts
		contact.Address += uint64(random.IntN(len(first.Contacts)) * contacts.Type.Size)
		switch round % 7 {
		case 1:
			at(first.Raw, "solver.solving")[0], at(body, "pose.position")[3] = 1, 0x44
		case 2:
			binary.LittleEndian.PutUint32(at(body, "velocity.angular.y"), signallingNaN)
		case 3:
			binary.LittleEndian.PutUint32(at(contact, "normal.z"), signallingNaN)
		case 4:
			binary.LittleEndian.PutUint64(at(contact, "b"), 0)
			at(body, "rest.asleep")[0] = 1
		case 5:
			binary.LittleEndian.PutUint64(at(contact, "a"), first.Joints[0].Raw.Address+8)
		case 6:
			clear(heap.Data[body.Address-heap.Start:][:8])
		}
		got, gotObjects := decoded(short())
		want, wantObjects := decoded(long())
		if difference := frametest.Difference(want, got); difference != "" || !slices.EqualFunc(gotObjects, wantObjects, sameObject) {
			t.Errorf("round %d has %d objects, want %d: %s", round, len(gotObjects), len(wantObjects), difference)
		}
	}
}

func TestAFrameHoldsAllThatItsObjectsPointAtOnce(t *testing.T) {
	t.Parallel()
	next := snoopTumble(t, savedTumble(t, "160"))
	for range 3 { // the later ones are read on two cores
		frame, edges := next(), 0
		visitor := graph.Visitor{Visit: func(e *graph.Edge) {
			size := e.Target.Type.Size
			if e.Kind == graph.Many {
				size *= e.Count
			}
			if o, _ := frame.Resolve(e.Address, size); e.Count > 0 && len(o.Data) < size {
				t.Errorf("a %s leads to %d bytes at %#x, and the frame has %d", e.Holder.Name, size, e.Address, len(o.Data))
			}
			edges++
		}}
		var planner graph.Planner
		seen := map[[2]uint64]bool{}
		for _, o := range frame.RawObjects() {
			visitor.Walk(planner.Plan(o.Type), o.Data)
			if key := [2]uint64{o.Address, uint64(len(o.Data))}; seen[key] && o.Type.Kind != prop.Char {
				t.Errorf("the %s at %#x is there twice", o.Type.Name, o.Address)
			} else {
				seen[key] = true
			}
		}
		if edges < 2000 {
			t.Errorf("it has only %d edges", edges)
		}
	}
}

func TestAFrameAllocatesNothingForEachBody(t *testing.T) {
	allocations := func(bodies string) float64 {
		next := snoopTumble(t, savedTumble(t, bodies))
		next()
		return testing.AllocsPerRun(3, func() { next() })
	}
	if few, many := allocations("160"), allocations("600"); many > few+50 {
		t.Errorf("a frame of 160 bodies makes %v allocations, and one of 600 makes %v", few, many)
	}
}

// An engine in doubles, whose bodies are held by value and belong to islands.
type (
	doubleBody struct {
		Position [3]float64
		Rotation [4]float64
	}
	doubleIsland  struct{ Body, Mass uint64 }
	doubleContact struct {
		A, B   uint64
		Normal [3]float64
		Depth  float64
	}
	doubleWorld struct {
		Islands  [2]doubleIsland
		Contacts [3]doubleContact
		Bodies   [2]doubleBody
	}
)

func doubleSchema() *schema.Schema {
	class := func(name string, names []string, types ...*prop.Type) *prop.Type {
		t := &prop.Type{Name: name, Kind: prop.Struct}
		for i, field := range types {
			t.Fields, t.Size = append(t.Fields, prop.Field{Name: names[i], Type: field, Offset: t.Size}), t.Size+field.Size
		}
		return t
	}
	array := func(name string, of *prop.Type, length int) *prop.Type {
		return &prop.Type{Name: name, Kind: prop.Array, Elem: of, Len: length, Size: length * of.Size}
	}
	double, long := &prop.Type{Name: "double", Kind: prop.Float, Size: 8}, &prop.Type{Name: "long", Kind: prop.Int, Size: 8}
	vector := array("double[3]", double, 3)
	body := class("Body", []string{"position", "rotation"}, vector, array("double[4]", double, 4))
	pointer := &prop.Type{Name: "Body*", Kind: prop.Pointer, Size: 8, Elem: body}
	island := class("Island", []string{"body", "mass"}, pointer, long)
	contact := class("Contact", []string{"a", "b", "normal", "depth"}, pointer, pointer, vector, double)
	return schema.Of(8, class("World", []string{"islands", "contacts", "bodies"}, array("Island[2]", island, 2), array("Contact[3]", contact, 3), array("Body[2]", body, 2)))
}

func TestDoublesStrayPointersAndBodiesThatChangeIsland(t *testing.T) {
	const root, first, second = 0x10000, 0x10000 + 176, 0x10000 + 232
	game := doubleWorld{
		Islands:  [2]doubleIsland{{first, 10}, {second, 20}},
		Contacts: [3]doubleContact{{first, 0, [3]float64{0.1, 0.2, 0.3}, 0.4}, {second, first + 8, [3]float64{}, 0.5}, {second, first, [3]float64{}, 0.6}},
		Bodies:   [2]doubleBody{{}, {[3]float64{1.1, 1.2, 1.3}, [4]float64{0.1, 0.7, 0.5, -0.5}}},
	}
	image := memory.Image{{Mapping: memory.Mapping{Start: root, End: root + 4096}, Data: make([]byte, 4096)}}
	next := snoop(must(newWorld(doubleSchema(), engine.Root{Object: root, Type: "World"}, "a.star", []byte(`def adapt(w):
    for i in w.islands:
        body(i.body, position = i.body.position, rotation = i.body.rotation, mass = i.mass)
    for c in w.contacts:
        contact(a = c.a, b = c.b, normal = c.normal, depth = c.depth, impulse = c.depth * 2)
`), nil)), image)
	must(binary.Encode(image[0].Data, binary.LittleEndian, game))
	frame := next()
	want := []world.Contact{
		{A: 1, B: world.NoBody, Normal: world.Vec3{0.1, 0.2, 0.3}, Depth: world.Some(0.4), Impulse: world.Some(0.8)},
		{A: 2, B: world.NoBody, Depth: world.Some(0.5), Impulse: world.Some(1.0)},
		{A: 2, B: 1, Depth: world.Some(0.6), Impulse: world.Some(1.2)},
	}
	pose := world.Pose{Position: world.Vec3{1.1, 1.2, 1.3}, Rotation: world.QuatOf(0.1, 0.7, 0.5, -0.5)}
	if !slices.Equal(frame.Contacts, want) || frame.Bodies[1].Pose != pose || frame.Body(1).Mass.Value != 10 || frame.Settings.FloatBits != 64 {
		t.Errorf("%+v\n%+v", frame.Contacts, frame.Bodies)
	}
	game.Islands[0].Body, game.Islands[1].Body = second, first
	must(binary.Encode(image[0].Data, binary.LittleEndian, game))
	if frame = next(); frame.Body(1).Mass.Value != 20 || frame.Body(2).Mass.Value != 10 || !slices.Equal(frame.Contacts, want) {
		t.Errorf("after changing islands: %+v %+v", frame.Body(1).BodyDef, frame.Contacts)
	}
}

func TestWhatOnlyAContactPointsAtIsCaptured(t *testing.T) {
	const root, first, second, removed = 0x10000, 0x10000 + 176, 0x10000 + 232, 0x10000 + 1024
	image := memory.Image{{Mapping: memory.Mapping{Start: root, End: root + 4096}, Data: make([]byte, 4096)}}
	next := snoop(must(newWorld(doubleSchema(), engine.Root{Object: root, Type: "World"}, "a.star", []byte(`def adapt(w):
    for i in w.islands:
        body(i.body)
    for c in w.contacts:
        contact(a = c.a, b = c.b)
`), nil)), image)
	for _, other := range []uint64{second, removed, second} {
		game := doubleWorld{Islands: [2]doubleIsland{{Body: first}, {Body: second}}, Contacts: [3]doubleContact{1: {A: first, B: other}}}
		must(binary.Encode(image[0].Data, binary.LittleEndian, game))
		if _, captured := next().Resolve(removed, 56); captured != (other == removed) {
			t.Errorf("with a contact that points at %#x, the body that is in no island is captured: %v", other, captured)
		}
	}
}

func TestOfObjectsWithOneIDOnlyTheFirstIsShown(t *testing.T) {
	const root, first, second = 0x10000, 0x10000 + 176, 0x10000 + 232
	image := memory.Image{{Mapping: memory.Mapping{Start: root, End: root + 4096}, Data: make([]byte, 4096)}}
	next := snoop(must(newWorld(doubleSchema(), engine.Root{Object: root, Type: "World"}, "a.star", []byte(`def adapt(w):
    for i in w.islands:
        body(i.body, id = i.mass)
        joint(i, "ball", id = i.mass, a = i.body)
`), nil)), image)
	for _, id := range []uint64{7, 7, 3, 7} {
		must(binary.Encode(image[0].Data, binary.LittleEndian, doubleWorld{Islands: [2]doubleIsland{{first, 7}, {second, id}}}))
		frame, want := next(), 2
		if id == 7 {
			want = 1
		}
		if len(frame.Bodies) != want || len(frame.Joints) != want || frame.Bodies[0].Raw.Address != first || (len(frame.Notes) > 0) != (want == 1) {
			t.Errorf("with ids 7 and %d there are %d bodies and %d joints: %q", id, len(frame.Bodies), len(frame.Joints), frame.Notes)
		}
	}
}
