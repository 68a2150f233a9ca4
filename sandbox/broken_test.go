package sandbox

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/physbed/physbed/replay/scenejson"
	"github.com/physbed/physbed/world"
)

const ball = `"shapes": [{"type": "sphere", "radius": 0.5}]`

var brokenBodies = map[string]string{
	`"mass": 1, "position": [0, "NaN", 0], ` + ball:                              "Left out",
	`"mass": 1, "linearVelocity": ["Infinity", 0, 0], ` + ball:                   "Left out",
	`"mass": 1, "rotation": [0, 0, 0, 0], ` + ball:                               "Left out",
	`"mass": 1, "position": [1e30, 0, 0], ` + ball:                               "Left out",
	`"mass": 0, ` + ball:                                                         "Frozen",
	`"mass": -2, ` + ball:                                                        "Frozen",
	`"mass": "NaN", ` + ball:                                                     "Frozen",
	`"mass": 1, "inertia": [1, -1, 1], ` + ball:                                  "Frozen",
	`"mass": 1, "centerOfMass": ["NaN", 0, 0], ` + ball:                          "Frozen",
	`"mass": 1, "shapes": [{"type": "hull", "mesh": "empty"}]`:                   "empty",
	`"motion": "static", "shapes": [{"type": "mesh", "mesh": "square"}]`:         "empty",
	`"mass": 1, "shapes": [{"type": "sphere", "radius": "NaN"}]`:                 "size",
	`"mass": 1, "shapes": [{"type": "sphere", "radius": 1, "scale": [0, 1, 1]}]`: "scale",
	`"mass": 1, "shapes": [{"type": "plane", "normal": [0, 1, 0], "offset": 0}]`: "Frozen",
}

func TestWhatIsBrokenIsLeftOutOrFrozenAndNamed(t *testing.T) {
	for keys, fate := range brokenBodies {
		t.Run(keys, func(t *testing.T) {
			sim := forkScene(t, "", floor+`, {"id": 2, "name": "wreck", `+keys+`}, {"id": 3, "mass": 1, "position": [9, 1, 0], `+ball+`}`,
				`"joints": [{"id": 1, "type": "ball", "a": 2, "b": 1, "frameA": {}, "frameB": {}}]`)
			wantNote(t, sim, fate, "wreck")
			frame := run(sim, 60)
			near(t, "the healthy ball's height", frame.Body(3).Position[1], 0.5, 0.01)
			if frame.Body(2).Position[1] < 0 {
				t.Errorf("the wreck moved to %v", frame.Body(2).Position)
			}
		})
	}
}

const brokenTies = `"joints": [{"id": 1, "name": "orphan", "type": "hinge", "a": 2, "b": 99, "frameA": {}, "frameB": {}},
	{"id": 2, "name": "knot", "type": "ball", "a": 2, "b": 2, "frameA": {}},
	{"id": 3, "name": "gear", "type": "generic", "a": 2, "b": 1, "frameA": {}},
	{"id": 4, "name": "lost", "type": "ball", "a": 2, "b": 1, "frameA": {"position": ["NaN", 0, 0]}}],
	"cloths": [{"id": 8, "name": "cape", "points": [[0,2,0], [1,"NaN",0], [0,2,1]], "triangles": [[0,1,2]]}]`

func TestBrokenJointsAndClothAreLeftOutAndNamed(t *testing.T) {
	sim := forkScene(t, "", floor+", "+crate, brokenTies)
	for _, name := range []string{"orphan", "knot", "gear", "lost", "cape"} {
		wantNote(t, sim, "left out", name)
	}
	near(t, "the crate's height", run(sim, 30).Body(2).Position[1], 0.5, 0.01)
}

func TestABodyThatBlowsUpIsTakenOutAndTheRestGoOn(t *testing.T) {
	sim := forkScene(t, "", floor+", "+crate+`, {"id": 3, "name": "rocket", "mass": 1, "position": [0, 9, 0], "gravity": [0, 9e7, 0], `+ball+`}`, "")
	frame := run(sim, 120)
	wantNote(t, sim, "blew up", "rocket")
	near(t, "the crate's height", frame.Body(2).Position[1], 0.5, 0.01)
}

func TestAKinematicPlaneStillHoldsThingsUp(t *testing.T) {
	sim := forkScene(t, "", `{"id": 1, "motion": "kinematic", "shapes": [{"type": "plane", "normal": [0, 1, 0], "offset": 0}]}, `+crate, "")
	near(t, "the crate's height", run(sim, 30).Body(2).Position[1], 0.5, 0.01)
}

// Extreme but legal numbers must never crash or hang Bullet, nor disturb a body far away.
func TestNoMixOfExtremeValuesUpsetsABystander(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	hole := regexp.MustCompile(`[#@$]`)
	fill := func(mark string) string {
		switch {
		case mark == "@":
			return pick("box", "sphere", "capsule", "cylinder", "cone")
		case mark == "$":
			return pick("fixed", "ball", "hinge", "slider", "distance", "cone", "generic")
		case random.IntN(12) > 0:
			return pick("1", "0.5", "0.2")
		}
		return pick("0", "-1", "1e-30", "1e-7", "1e5", "3e7", "1e19", "1e300", `"NaN"`, `"Infinity"`)
	}
	const body = `{"id": %d, "mass": #, "inertia": [#,#,#], "position": [#,#,#], "linearVelocity": [#,0,0], "angularVelocity": [0,#,0], "ccd": true, "linearDamping": #,
		"shapes": [{"type": "@", "radius": #, "halfHeight": #, "halfExtents": [#,#,#], "scale": [#,1,1], "margin": #, "friction": #, "restitution": #}%s]}, `
	const axis = `{"limits": [#,#], "stiffness": #, "motorSpeed": #}`
	ties := `"joints": [{"id": 1, "type": "$", "a": 2, "b": 3, "frameA": {"position": [#,#,#]}, "frameB": {}, "limits": [#,#], "motorSpeed": #, "collideConnected": true,
		"axes": [` + strings.Repeat(axis+",", 5) + axis + `]}],
		"cloths": [{"id": 9, "points": [[#,#,0], [#,0,#], [0,#,#]], "triangles": [[0,1,2]], "masses": [#,#,#], "stiffness": #, "margin": #, "anchors": [{"point": 0, "body": 2}]}]`
	bodies := fmt.Sprintf(body, 2, "") + fmt.Sprintf(body, 3, `, {"type": "hull", "mesh": "square", "scale": [#,#,#], "margin": #}`) +
		`{"id": 4, "motion": "static", "shapes": [{"type": "mesh", "mesh": "sheet", "scale": [#,#,#]}, {"type": "plane", "normal": [0,#,0], "offset": #}]},
		{"id": 5, "mass": 1, "position": [0, 0, 99], "shapes": [{"type": "sphere", "radius": 1, "mask": 0}]}`
	for range 150 {
		scene, rest := hole.ReplaceAllStringFunc(bodies, fill), hole.ReplaceAllStringFunc(ties, fill)
		sim := forkScene(t, "", scene, rest)
		if speed := run(sim, 12).Body(5).LinearVelocity[1]; !(math.Abs(speed+12*gravity*dt) < 1e-4) {
			t.Fatalf("the bystander falls at %g in\n%s\n%s", speed, scene, rest)
		}
		sim.Close()
	}
}

func FuzzFork(f *testing.F) {
	for keys := range brokenBodies {
		f.Add(sceneText("", floor+`, {"id": 2, `+keys+`}`, brokenTies))
	}
	f.Fuzz(func(t *testing.T, text string) {
		clip, err := scenejson.Read(strings.NewReader(text))
		if err != nil || len(clip.Frames) == 0 {
			return
		}
		source := clip.Frames[0]
		sim := start(t, source)
		if frame := run(sim, 3); len(frame.Bodies) != len(source.Bodies) {
			t.Errorf("%d bodies became %d", len(source.Bodies), len(frame.Bodies))
		}
		_, _ = sim.Drop("ragdoll", world.Vec3{}) // ids may have run out
		sim.Step()
		sim.Reset()
	})
}

func TestACrowdInOnePlaceIsLeftOutUnlessItCannotCollide(t *testing.T) {
	for filter, falls := range map[string]bool{``: false, `, "group": 2, "mask": 1`: true} {
		bodies := floor + `, {"id": 2, "mass": 1, "position": [9, 1, 0], ` + ball + `}`
		for id := 3; id < 303; id++ {
			bodies += fmt.Sprintf(`, {"id": %d, "name": "clone", "mass": 1, "position": [0, 1, 0], "shapes": [{"type": "sphere", "radius": 0.5%s}]}`, id, filter)
		}
		sim := forkScene(t, "", bodies, "")
		frame, height := run(sim, 60), 0.5
		if !falls {
			wantNote(t, sim, "overlaps more than 256", "clone")
			height = 1
		}
		near(t, "a clone's height", frame.Body(3).Position[1], height, 0.01)
		near(t, "the lone ball's height", frame.Body(2).Position[1], 0.5, 0.01)
	}
}
