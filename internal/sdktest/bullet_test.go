//go:build linux

package sdktest

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/physbed/physbed/internal/testkit"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

func zoo(t *testing.T) string {
	return testkit.Compile(t, testkit.Build{Name: "zoo", Sources: []string{"testdata/zoo.cpp"}, Packages: []string{"bullet"}})
}

func (g *game) snoop() world.Live { return open(g.t, "pid:"+strconv.Itoa(g.Pid())).(world.Live) }

// onlyOneHas are the fields that a stream has and snooping can't, or that are compared apart.
var onlyOneHas = []string{
	"Index", "Time", "WallTime", "Gap", "Consistency", "Cost", "Events", "Timers", "Counters", "Properties", "Asset", "Owner", "Raw", "Owned", "Forces",
}

// compare reports where two values differ by more than the rounding of what is derived.
func compare(t *testing.T, path string, streamed, snooped reflect.Value) {
	switch streamed.Kind() {
	case reflect.Pointer:
		if streamed.IsNil() != snooped.IsNil() {
			t.Errorf("%s: streamed %v, snooped %v", path, streamed, snooped)
		} else if !streamed.IsNil() {
			compare(t, path, streamed.Elem(), snooped.Elem())
		}
	case reflect.Struct:
		for i := range streamed.NumField() {
			if field := streamed.Type().Field(i); field.IsExported() && !slices.Contains(onlyOneHas, field.Name) {
				compare(t, path+"."+field.Name, streamed.Field(i), snooped.Field(i))
			}
		}
	case reflect.Slice, reflect.Array, reflect.Map:
		if streamed.Len() != snooped.Len() {
			t.Errorf("%s: streamed %d, snooped %d", path, streamed.Len(), snooped.Len())
			return
		}
		for i := range streamed.Len() {
			compare(t, fmt.Sprintf("%s[%d]", path, i), streamed.Index(i), snooped.Index(i))
		}
	case reflect.Float64:
		// A link's velocity, and its pose if it has no collider, are summed down its chain, in floats on one side.
		tolerance := 1e-6
		if strings.Contains(path, "Velocity") || strings.Contains(path, "Bodies") && !strings.Contains(path, "BodyDef") {
			tolerance = 1e-4
		}
		if a, b := streamed.Float(), snooped.Float(); a != b && !(math.Abs(a-b) <= tolerance*max(1, math.Abs(b))) { //nolint:staticcheck // NaN differs too
			t.Errorf("%s: streamed %v, snooped %v", path, a, b)
		}
	default:
		if !streamed.Equal(snooped) {
			t.Errorf("%s: streamed %v, snooped %v", path, streamed, snooped)
		}
	}
}

// compareRaw checks that each streamed raw field reads as the snooped one of that name. It returns how many there are.
func compareRaw(t *testing.T, path string, streamed, snooped prop.Node) (count int) {
	if streamed.Form != prop.Group && streamed.Form != prop.List {
		// Bullet clears forces after the step, and a pointer's text names a class that only snooping can know.
		if streamed.String() != snooped.String() && streamed.Form != prop.Link && !strings.Contains(path, "m_total") {
			t.Errorf("%s: streamed %s, snooped %s", path, streamed, snooped)
		}
		return 1
	}
	for i := range streamed.Len {
		child, other := streamed.Child(i), snooped
		if !child.Base {
			other, _ = snooped.Find(child.Name)
		}
		count += compareRaw(t, path+"."+child.Name, child, other)
	}
	return count
}

func compareFrames(t *testing.T, when string, streamed, snooped *world.Frame) {
	t.Helper()
	if compare(t, when+": frame", reflect.ValueOf(streamed), reflect.ValueOf(snooped)); t.Failed() {
		t.FailNow()
	}
}

func TestAStreamedFrameEqualsASnoopedOneThroughEveryKindOfChange(t *testing.T) {
	t.Run("float, g++", func(t *testing.T) { testStreamedEqualsSnooped(t, zoo(t)) })
	t.Run("double, clang++", func(t *testing.T) {
		testStreamedEqualsSnooped(t, testkit.Compile(t, testkit.Build{
			Name: "zoo", Compiler: "clang++", Sources: []string{"testdata/zoo.cpp"}, Packages: []string{"bullet-float64"},
		}))
	})
}

func testStreamedEqualsSnooped(t *testing.T, program string) {
	g := start(t, program, anyPort)
	viewer, snooper := g.watch(), g.snoop()
	g.ask("step")
	streamed, snooped := next(t, viewer), next(t, snooper)
	compareFrames(t, "at first", streamed, snooped)
	if snooped.Consistency != world.Clean || len(streamed.Bodies) < 60 || len(streamed.Joints) < 20 || len(streamed.Contacts) == 0 {
		t.Fatalf("a %s frame of %d bodies, %d joints and %d contacts", snooped.Consistency, len(streamed.Bodies), len(streamed.Joints), len(streamed.Contacts))
	}

	fields := 0
	for i, body := range streamed.Bodies {
		if body.Raw.Captured() {
			fields += compareRaw(t, body.Name, body.Raw.Node("", streamed), snooped.Bodies[i].Raw.Node("", snooped))
		}
	}
	for i, joint := range streamed.Joints {
		if joint.Raw.Captured() {
			fields += compareRaw(t, joint.Label(), joint.Raw.Node("", streamed), snooped.Joints[i].Raw.Node("", snooped))
		}
	}
	for _, owned := range streamed.Owned {
		if other, ok := snooped.Resolve(owned.Address, 1); ok && other.Type != nil {
			fields += compareRaw(t, owned.Type.Name, owned.Node("", streamed), other.Node("", snooped))
		}
	}
	if fields < 4000 {
		t.Errorf("only %d raw fields were compared", fields)
	}

	for change := g.ask("change"); change != ""; change = g.ask("change") {
		g.ask("step")
		compareFrames(t, "after change "+change, next(t, viewer), next(t, snooper))
	}
	g.quit()
}

func TestStreamedContactsAreThoseThatTheStepEndsWith(t *testing.T) {
	program := testkit.Compile(t, testkit.Build{Name: "meddler", Sources: []string{"testdata/meddler.cpp"}, Packages: []string{"bullet"}})
	g := start(t, program, anyPort)
	viewer, snooper := g.watch(), g.snoop()
	for meddling := "none"; meddling != ""; meddling = g.ask("meddle") {
		for range 2 {
			g.ask("step")
			streamed := next(t, viewer)
			compareFrames(t, "after meddling "+meddling, streamed, next(t, snooper))
			if len(streamed.Contacts) < 1000 {
				t.Fatalf("%d contacts", len(streamed.Contacts))
			}
		}
	}
	g.quit()
}

func TestTheDemoGamesClothAndCharacterAreStreamedAsTheyAreSnooped(t *testing.T) {
	g := testkit.StartDemoGame(t, testkit.DemoGameWithSDK(t), "--frames", "1", "--wait", "--viewers", "1", "--stream", anyPort)
	viewer := open(t, g.Line()).(world.Live)
	g.Send("")
	streamed := next(t, viewer)
	snooped := next(t, open(t, "pid:"+strconv.Itoa(g.Pid())).(world.Live))
	streamed.Log, streamed.Camera = nil, nil
	walker := streamed.Characters[0].Body // one snooped frame can only estimate its velocity
	snooped.Body(walker).LinearVelocity = streamed.Body(walker).LinearVelocity
	for _, cast := range streamed.Casts {
		if cast.Shape != nil {
			cast.Shape.Margin = world.Opt[float64]{}
		}
		if cast.Hit != nil {
			cast.Hit.Position = world.Opt[world.Vec3]{}
		}
	}
	for i := range snooped.Casts { // only the end of a path is published
		if i < len(streamed.Casts) && strings.HasSuffix(streamed.Casts[i].Caller.File, snooped.Casts[i].Caller.File) {
			snooped.Casts[i].Caller.File = streamed.Casts[i].Caller.File
		}
	}
	if compareFrames(t, "the demo game", streamed, snooped); len(streamed.Cloths) != 1 || len(streamed.Casts) < 2 {
		t.Errorf("%d cloths and %d casts", len(streamed.Cloths), len(streamed.Casts))
	}
}

func TestCastsHaveTheirResultsAndCallersThroughAnyPointer(t *testing.T) {
	g := start(t, zoo(t), anyPort)
	viewer := g.watch()
	g.ask("step")
	first := next(t, viewer)
	ground, ball := first.Bodies[0], first.Bodies[1]
	if ball.Name != "ball" || ball.Asset != "props/ball.glb" || ball.Owner != "Player" || ball.Properties[0].Value.Int != 75 {
		t.Errorf("the ball is %+v with %+v", ball.BodyDef, ball.Properties)
	}
	var rayLine, sweepLine int
	var rayFraction, sweepFraction float64
	if _, err := fmt.Sscan(g.ask("cast"), &rayLine, &rayFraction, &sweepLine, &sweepFraction); err != nil {
		t.Fatal(err)
	}
	g.ask("step")
	for from, casts := range map[string][]world.Cast{"streamed": next(t, viewer).Casts, "snooped": next(t, g.snoop()).Casts} {
		if len(casts) != 3 {
			t.Fatalf("%s: %d casts, want 3", from, len(casts))
		}
		ray, sweep, miss := casts[0], casts[1], casts[2]
		if ray.Tag != "ray" || ray.Shape != nil || ray.Hit.Body != ground.ID || math.Abs(ray.Hit.Fraction-rayFraction) > 1e-5 || ray.Hit.Normal[1] < 0.99 ||
			!slices.Equal(ray.Ignores, []world.ID{ball.ID}) || ray.Caller.Line != rayLine || !strings.HasSuffix(ray.Caller.File, "zoo.cpp") {
			t.Errorf("%s: the ray is %+v with %+v", from, ray, ray.Hit)
		}
		if sweep.Tag != "probe" || sweep.Shape.Radius != 0.5 || sweep.Hit.Body != ball.ID || math.Abs(sweep.Hit.Fraction-sweepFraction) > 1e-5 ||
			sweep.Caller.Line != sweepLine {
			t.Errorf("%s: the sweep is %+v with %+v", from, sweep, sweep.Hit)
		}
		if miss.Tag != "probe" || miss.Hit != nil || miss.Pending || miss.Mask != 0 {
			t.Errorf("%s: the miss is %+v", from, miss)
		}
	}
}

func TestACastShowsAtAStopInsideIt(t *testing.T) {
	g := start(t, zoo(t), "")
	g.ask("step")
	g.Send("stop")
	snooper := g.snoop()
	var frame *world.Frame
	testkit.Eventually(t, "the game to stop", func() bool { frame = next(t, snooper); return frame.Consistency == world.Stopped })
	if len(frame.Casts) != 1 || !frame.Casts[0].Pending || frame.Casts[0].Shape.Type != world.Capsule || frame.Casts[0].From != (world.Vec3{0, -45, -30}) {
		t.Fatalf("the casts are %+v", frame.Casts)
	}
	if err := g.Process.Process.Signal(syscall.SIGCONT); err != nil {
		t.Fatal(err)
	}
	g.Line()
	if cast := next(t, snooper).Casts[0]; cast.Pending || cast.Hit == nil {
		t.Errorf("after it returned, the cast is %+v", cast)
	}
}

func TestEventsSayWhatChangedAndANewBodyAtAnOldAddressIsNew(t *testing.T) {
	g := start(t, zoo(t), anyPort)
	viewer := g.watch()
	g.ask("step")
	odd := next(t, viewer).Bodies[3].ID
	var events []string
	for g.ask("change") != "" {
		g.ask("step")
		frame := next(t, viewer)
		for _, event := range frame.Events {
			events = append(events, fmt.Sprint(event.Kind, " ", event.Body == odd, " ", event.Caller.Line > 0, " ", frame.Label(world.BodyRef(event.Body)) == "renamed"))
		}
	}
	if want := []string{"filter changed true false false", "removed true false true", "filter changed true true true", "removed true false false", "created false true false"}; !slices.Equal(events, want) {
		t.Errorf("the events are %q, want %q", events, want)
	}
}

func TestSolverIterationsAreSubStepsThatEndWhereTheStepDoes(t *testing.T) {
	g := start(t, zoo(t), anyPort, "sub-steps")
	viewer := g.watch()
	g.ask("step")
	var labels []string
	speeds := map[world.Vec3]bool{} // of the hinge's first body
	frame := next(t, viewer)
	for ; frame.SubStep.Known; frame = next(t, viewer) {
		if frame.SubStep.Value.Index != len(labels) || frame.Index != 0 || frame.Gap {
			t.Fatalf("sub-step %d is %+v of frame %d", len(labels), frame.SubStep.Value, frame.Index)
		}
		labels = append(labels, frame.SubStep.Value.Label)
		speeds[frame.Body(frame.Joints[0].A).LinearVelocity] = true
	}
	if len(labels) < 11 || labels[0] != "contacts found" || labels[1] != "iteration 1" || labels[10] != "iteration 10" {
		t.Errorf("the sub-steps are %q", labels)
	}
	final, reached := frame.Body(frame.Joints[0].A).LinearVelocity, false
	for speed := range speeds {
		reached = reached || speed.ApproxEqualThreshold(final, 1e-4)
	}
	if !reached || len(speeds) < 4 {
		t.Errorf("the step ended at %v, after %v", final, speeds)
	}
}

func TestABulletGameBuildsAndRunsSwitchedOff(t *testing.T) {
	program := testkit.Compile(t, testkit.Build{Name: "zoo", Sources: []string{"testdata/zoo.cpp"}, Flags: []string{"-DPHYSBED_OFF"}, Packages: []string{"bullet"}})
	g := start(t, program, anyPort)
	g.ask("step")
	if g.address != "" || g.ask("cast") == "" {
		t.Errorf("it streams to %q, or doesn't cast", g.address)
	}
	for _, name := range []string{"pthread_create", "socket", "Observer", "directory"} {
		if strings.Contains(testkit.Output(t, testkit.Need(t, "nm"), program), name) {
			t.Errorf("the program has %s", name)
		}
	}
}
