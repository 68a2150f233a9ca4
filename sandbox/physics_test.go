package sandbox

import (
	"fmt"
	"math"
	"testing"

	"github.com/physbed/physbed/world"
)

func TestFreeFallMatchesArithmeticInAnyUnitsAndAxes(t *testing.T) {
	for _, c := range []struct {
		settings string
		axis     int
		meters   float64
	}{{``, 1, 1}, {`"up": "z", "metersPerUnit": 0.01`, 2, 0.01}, {`"up": "x", "metersPerUnit": 1000`, 0, 1000}} {
		sim := forkScene(t, c.settings, `{"id": 7, "mass": 3, "shapes": [{"type": "sphere", "radius": 1}]}`, "")
		const n = 60
		body := run(sim, n).Body(7)
		// Each step adds to the speed first, so n steps fall g·dt²·n(n+1)/2.
		near(t, "the fall", -body.Position[c.axis]*c.meters, gravity*dt*dt*n*(n+1)/2, 1e-4)
		near(t, "the speed", -body.LinearVelocity[c.axis]*c.meters, gravity, 1e-4)
		near(t, "the time", sim.Frame().Time.Value, 1, 1e-9)
	}
}

func TestAPendulumsPeriodMatchesArithmetic(t *testing.T) {
	const length, radius, swing = 2.0, 0.1, 0.1
	for _, kind := range []string{"ball", "hinge", "distance"} {
		x, y := length*math.Sin(swing), -length*math.Cos(swing)
		anchor := fmt.Sprintf(`"position": [0, %g, %g]`, -y, -x)
		if kind == "distance" {
			anchor = ""
		}
		sim := forkScene(t, "", fmt.Sprintf(`{"id": 1, "mass": 1, "position": [0, %g, %g], "shapes": [{"type": "sphere", "radius": %g}]}`, y, x, radius),
			fmt.Sprintf(`"joints": [{"id": 1, "type": %q, "a": 1, "b": null, "frameA": {%s}, "frameB": {}}]`, kind, anchor))
		var crossings []float64
		for last := x; len(crossings) < 5 && sim.Frame().Index < 900; {
			now := sim.Step().Bodies[0].Position[2]
			if now*last < 0 {
				crossings = append(crossings, sim.Frame().Time.Value-dt*now/(now-last))
			}
			last = now
		}
		if len(crossings) < 5 {
			t.Fatalf("a %s joint stopped swinging", kind)
		}
		want := 2 * math.Pi * math.Sqrt((length+0.4*radius*radius/length)/gravity) * (1 + swing*swing/16)
		near(t, kind+" joint's period", (crossings[4]-crossings[0])/2, want, 0.005*want)
	}
}

func TestABounceMatchesArithmetic(t *testing.T) {
	for settings, restitution := range map[string]float64{``: 0.8 * 0.5, `"subSteps": 8`: 0.8 * 0.5, `"subSteps": 8, "engine": "box2d 2.4"`: 0.8} {
		sim := forkScene(t, settings, `{"id": 1, "motion": "static", "shapes": [{"type": "plane", "normal": [0, 1, 0], "offset": 0, "restitution": 0.5}]},
			{"id": 2, "mass": 1, "position": [0, 2.5, 0], "shapes": [{"type": "sphere", "radius": 0.5, "restitution": 0.8}]}`, "")
		run(sim, 42) // it lands after 38
		highest := 0.0
		for range 60 {
			highest = max(highest, sim.Step().Body(2).Position[1]-0.5)
		}
		near(t, "the bounce", highest, 2*restitution*restitution, 0.05)
	}
}

func TestABodyTurnsAboutItsCentreOfMassAndPrincipalAxes(t *testing.T) {
	// The axis of greatest inertia is the body's (1, 1, 0), so a spin about that is steady.
	sim := forkScene(t, `"gravity": [0, 0, 0], "metersPerUnit": 0.01`, `{"id": 1, "mass": 1, "centerOfMass": [0, 0, 50], "inertia": [900, 400, 600],
		"inertiaRotation": [0, 0, 0.3826834, 0.9238795], "angularVelocity": [2.2214415, 2.2214415, 0], "shapes": [{"type": "sphere", "radius": 60}]}`, "")
	body := run(sim, 60).Body(1)
	near(t, "the centre's drift", body.WorldCenterOfMass().Sub(world.Vec3{0, 0, 50}).Len(), 0, 0.01)
	near(t, "the origin after half a turn", body.Position.Sub(world.Vec3{0, 0, 100}).Len(), 0, 0.1)
	near(t, "the change of spin", body.AngularVelocity.Sub(world.Vec3{2.2214415, 2.2214415, 0}).Len(), 0, 1e-3)
}

func TestEveryShapeRestsAtItsOwnHeight(t *testing.T) {
	for shape, height := range map[string]float64{
		`"type": "box", "halfExtents": [1, 0.1, 1], "scale": [1, -3, 1]`:       0.3,
		`"type": "sphere", "radius": 0.5, "scale": [2, 1, 2]`:                  0.5,
		`"type": "capsule", "radius": 0.2, "halfHeight": 0.3`:                  0.5,
		`"type": "cylinder", "radius": 0.5, "halfHeight": 0.25`:                0.25,
		`"type": "cone", "radius": 1, "halfHeight": 0.3, "margin": 0.04`:       0.34,
		`"type": "hull", "mesh": "sheet", "margin": 0.1, "scale": [0.1,1,0.1]`: 0.1,
		`"type": "sphere", "radius": 0.2, "position": [0, -0.3, 0]`:            0.5,
	} {
		for _, ground := range []string{floor, `{"id": 1, "motion": "static", "shapes": [{"type": "mesh", "mesh": "sheet"}]}`} {
			sim := forkScene(t, "", ground+`, {"id": 2, "mass": 1, "inertia": [0, 0, 0], "position": [3, 0.55, -3], "shapes": [{`+shape+`}]}`, "")
			near(t, shape, run(sim, 120).Body(2).Position[1], height, 0.01)
		}
	}
}

func TestEveryFilterRuleIsCarriedOver(t *testing.T) {
	for _, c := range []struct {
		settings, ground, ball, body string
		lands                        bool
	}{
		{``, `"group": 1, "mask": 2`, `"group": 2, "mask": 1`, ``, true},
		{``, `"group": 1, "mask": 2`, `"group": 2, "mask": 4`, ``, false},
		{`"filterRule": "either"`, `"group": 1, "mask": 2`, `"group": 2, "mask": 4`, ``, true},
		{`"filterRule": "either"`, `"group": 1, "mask": 8`, `"group": 2, "mask": 4`, ``, false},
		{`"filterRule": "custom"`, `"group": 0, "mask": 0`, `"group": 0, "mask": 0`, ``, true},
		{`"filterBits": 64`, `"group": 1099511627776, "mask": 1`, `"group": 1, "mask": 1099511627776`, ``, true},
		{`"filterBits": 64`, `"group": 1099511627776, "mask": 1`, `"group": 1, "mask": 2199023255552`, ``, false},
		{`"layerPairs": [[1, 0]]`, `"layer": 0`, `"layer": 1`, ``, true},
		{`"layerPairs": [[1, 1]]`, `"layer": 0`, `"layer": 1`, ``, false},
		{``, `"groupIndex": 3, "mask": 0`, `"groupIndex": 3`, ``, true},
		{``, `"groupIndex": -3`, `"groupIndex": -3`, ``, false},
		{``, `"sensor": true`, `"group": 1`, ``, false},
		{``, `"group": 1`, `"group": 1`, `"ignores": [1],`, false},
	} {
		sim := forkScene(t, c.settings, fmt.Sprintf(`{"id": 1, "motion": "static", "shapes": [{"type": "box", "halfExtents": [5, 0.5, 5], %s}]},
			{"id": 2, "mass": 1, "position": [0, 1.2, 0], %s "shapes": [{"type": "sphere", "radius": 0.5, %s}]}`, c.ground, c.body, c.ball), "")
		if landed := run(sim, 60).Body(2).Position[1] > 0.9; landed != c.lands {
			t.Errorf("%+v: landed is %v", c, landed)
		}
	}
}

func TestEachShapeKeepsItsOwnFilterAndMaterial(t *testing.T) {
	sim := forkScene(t, "", `{"id": 1, "motion": "static", "shapes": [
			{"type": "box", "halfExtents": [20, 1, 1], "position": [0, -1, 0], "friction": 1},
			{"type": "box", "halfExtents": [20, 1, 1], "position": [0, -1, 4], "friction": 0}]},
		{"id": 2, "mass": 1, "position": [-5, 2, 0], "inertia": [0, 0, 0], "shapes": [{"type": "sphere", "radius": 0.25},
			{"type": "sphere", "radius": 0.25, "position": [0, -1, 0], "mask": 0}, {"type": "sphere", "radius": 1, "sensor": true}]},
		{"id": 3, "mass": 1, "position": [0, 0.1, 0], "linearVelocity": [3, 0, 0], "shapes": [{"type": "box", "halfExtents": [0.4, 0.1, 0.4], "friction": 0.5}]},
		{"id": 4, "mass": 1, "position": [0, 0.1, 4], "linearVelocity": [3, 0, 0], "shapes": [{"type": "box", "halfExtents": [0.4, 0.1, 0.4], "friction": 0.5}]}`, "")
	frame := run(sim, 120)
	near(t, "the height on its one solid shape", frame.Body(2).Position[1], 0.25, 0.01)
	near(t, "the slide with friction", frame.Body(3).Position[0], 3*3/(2*0.5*gravity), 0.05)
	near(t, "the slide on ice", frame.Body(4).Position[0], 6, 0.01)
}

func TestAFlatWorldStaysInItsPlaneAndStacks(t *testing.T) {
	sim := forkScene(t, `"dimensions": 2`, `{"id": 1, "motion": "static", "position": [0, -0.5, 0], "shapes": [{"type": "box", "halfExtents": [9, 0.5, 0]}]},
		{"id": 2, "mass": 1, "inertia": [0, 0, 0.17], "position": [0, 0.8, 0], "rotation": [0, 0, 0.1, 0.995], "shapes": [{"type": "hull", "mesh": "square", "margin": 0.01}]},
		{"id": 3, "mass": 1, "position": [0.1, 2.2, 0], "linearVelocity": [0, 0, 1], "shapes": [{"type": "hull", "mesh": "square"}]},
		{"id": 4, "mass": 1, "position": [3, 2, 0], "shapes": [{"type": "sphere", "radius": 0.3}]}`, "")
	frame := run(sim, 180)
	for id, height := range map[world.ID]float64{2: 0.51, 3: 1.52, 4: 0.3} {
		body := frame.Body(id)
		near(t, "the height", body.Position[1], height, 0.02)
		near(t, "what is out of the plane", math.Abs(body.Position[2])+math.Hypot(body.Rotation.V[0], body.Rotation.V[1]), 0, 1e-6)
	}
}

func TestJointsTurnAndTravelByTheRightHandRule(t *testing.T) {
	const lock = `{"limits": [0, 0]}`
	generic := func(travel, turn string) string {
		return fmt.Sprintf(`"type": "generic", "axes": [%s, %s, %s, %s, %s, %s]`, travel, lock, lock, turn, lock, lock)
	}
	for keys, want := range map[string][2]float64{ // travel in centimetres, and angle
		`"type": "hinge", "motorSpeed": 0.5`:                                      {0, 1},
		`"type": "hinge", "motorSpeed": 1, "limits": [-0.1, 0.6]`:                 {0, 0.6},
		`"type": "hinge", "motorSpeed": 9, "motorForce": 100`:                     {0, 0.5 * 100 / 1000 * 4},
		`"type": "hinge", "stiffness": 50000, "damping": 14000, "target": 0.4`:    {0, 0.4},
		`"type": "hinge", "motorSpeed": 2, "target": -0.7`:                        {0, -0.7},
		`"type": "slider", "motorSpeed": 20`:                                      {40, 0},
		`"type": "slider", "motorSpeed": -40, "limits": [-25, 5]`:                 {-25, 0},
		`"type": "slider", "motorSpeed": 900, "motorForce": 10`:                   {0.5 * 10 / 1 * 4, 0},
		`"type": "slider", "stiffness": 50, "damping": 14, "target": 30`:          {30, 0},
		generic(`{"motorSpeed": 20}`, `{"motorSpeed": 1, "limits": [-0.1, 0.6]}`): {40, 0.6},
		generic(`{"motorSpeed": 50, "target": 15}`, `{"motorSpeed": -0.5}`):       {15, -1},
		`"type": "distance", "stiffness": 50, "damping": 14, "target": 30`:        {30, 0},
	} {
		sim := forkScene(t, `"gravity": [0, 0, 0], "metersPerUnit": 0.01`,
			`{"id": 1, "motion": "static", "shapes": []}, {"id": 2, "mass": 1, "inertia": [1000, 1000, 1000], "neverSleep": true, "shapes": []}`,
			`"joints": [{"id": 1, "a": 1, "b": 2, "frameA": {}, "frameB": {}, `+keys+`}]`)
		body := run(sim, 120).Body(2)
		near(t, keys+": travel", body.Position[0], want[0], 0.5)
		near(t, keys+": angle", 2*math.Atan2(body.Rotation.V[0], body.Rotation.W), want[1], 0.02)
	}
}

func TestAJointBreaksAndSaysSo(t *testing.T) {
	sim := forkScene(t, "", crate, `"joints": [{"id": 5, "name": "hook", "type": "ball", "a": 2, "b": null, "frameA": {}, "breakImpulse": 1}]`)
	if frame := sim.Step(); !frame.Joint(5).Disabled || len(frame.Log) != 1 || frame.Log[0] != "hook broke" {
		t.Errorf("a load of 1.6 on a joint that breaks at 1 logged %q", frame.Log)
	}
}

func TestSleepersSleepUntilTheyAreHit(t *testing.T) {
	sim := forkScene(t, "", `{"id": 1, "mass": 1, "asleep": true, "shapes": [{"type": "sphere", "radius": 0.5}]},
		{"id": 2, "mass": 1, "position": [0, 3, 0], "shapes": [{"type": "sphere", "radius": 0.5}]}`, "")
	if body := run(sim, 30).Body(1); !body.Asleep || body.Position != (world.Vec3{}) {
		t.Errorf("the sleeper moved to %v before it was hit", body.Position)
	}
	if body := run(sim, 30).Body(1); body.Asleep || body.Position[1] > -1 {
		t.Errorf("the sleeper is at %v after it was hit", body.Position)
	}
}

func TestClothHangsFromItsPinAtItsLengthAtRest(t *testing.T) {
	sim := forkScene(t, `"metersPerUnit": 0.01`, "", `"cloths": [{"id": 1, "points": [[0,0,0], [150,0,0]], "links": [[0,1]], "restLengths": [100], "masses": [0, 1], "damping": 0.1}]`)
	near(t, "the distance from straight down", run(sim, 400).Cloths[0].Points[1].Sub(world.Vec3{0, -100, 0}).Len(), 0, 1)
}

func TestADoublePrecisionWorldKeepsItsPrecisionFarFromTheOrigin(t *testing.T) {
	sim := forkScene(t, `"floatBits": 64, "gravity": [0, 0, 0]`, `{"id": 1, "mass": 1, "position": [1e7, 0, 0], "linearVelocity": [0.1, 0, 0], "shapes": []}`, "")
	near(t, "the travel", run(sim, 60).Bodies[0].Position[0]-1e7, 0.1, 1e-6)
}

func TestFramesCarryContactsPairsAndRawFieldsInTheSourcesTerms(t *testing.T) {
	sim := forkScene(t, `"metersPerUnit": 0.1`, `{"id": 70, "motion": "static", "shapes": [{"type": "box", "halfExtents": [90, 10, 90]}]},
		{"id": 41, "mass": 2, "position": [0, 15, 0], "shapes": [{"type": "sphere", "radius": 5}]}`, "")
	frame := run(sim, 30)
	if len(frame.Contacts) != 1 || len(frame.Pairs) != 1 || frame.Contacts[0].A+frame.Contacts[0].B != 70+41 {
		t.Fatalf("contacts %v, pairs %v", frame.Contacts, frame.Pairs)
	}
	near(t, "the contact's height", frame.Contacts[0].Position[1], 10, 0.01)
	near(t, "its impulse", frame.Contacts[0].Impulse.Value, 2*gravity*10*dt, 0.01)
	tree, _ := frame.Properties(world.BodyRef(41))
	inverse, _ := tree.Find("raw.m_inverseMass")
	near(t, "the raw inverse mass", inverse.Float, 0.5, 0)
}
