package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/physbed/physbed/analysis/why"
	"github.com/physbed/physbed/sandbox"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
	"github.com/samber/lo"
)

// Edit is one change in the sandbox.
type Edit struct {
	Object world.Ref `json:"-"`
	Name   string    `json:"object"`
	Field  string    `json:"field"`
	Value  string    `json:"value"`
}

// Apply makes edits in a simulation.
func Apply(sim *sandbox.Sim, edits []Edit) error {
	for _, edit := range edits {
		if err := sim.Set(edit.Object, edit.Field, prop.TextValue(edit.Value)); err != nil {
			return err
		}
	}
	return nil
}

// lever is one field of some objects, and the values to try for it, the smallest change first.
type lever struct {
	objects []world.Ref
	field   string
	values  []string
	weight  float64
}

func setTo(body *world.Body, field string, weight float64, values ...any) lever {
	if body == nil {
		return lever{}
	}
	return leverOn([]world.Ref{world.BodyRef(body.ID)}, field, weight, values...)
}

func setWorld(field string, weight float64, values ...any) lever {
	return leverOn([]world.Ref{{Kind: world.KindWorld}}, field, weight, values...)
}

func setJoints(joints []*world.Joint, field string, weight float64, values ...any) lever {
	objects := lo.Map(joints, func(j *world.Joint, _ int) world.Ref { return world.Ref{Kind: world.KindJoint, ID: j.ID} })
	return leverOn(objects, field, weight, values...)
}

func leverOn(objects []world.Ref, field string, weight float64, values ...any) lever {
	number := func(x float64) string { return strconv.FormatFloat(x, 'g', 3, 64) }
	l := lever{objects: objects, field: field, weight: weight}
	for _, value := range values {
		switch value := value.(type) {
		case float64:
			rounded, _ := strconv.ParseFloat(number(value), 64)
			l.values = append(l.values, strconv.FormatFloat(rounded, 'f', -1, 64))
		case world.Vec3:
			l.values = append(l.values, number(value[0]+0)+", "+number(value[1]+0)+", "+number(value[2]+0))
		default:
			l.values = append(l.values, fmt.Sprint(value))
		}
	}
	return l
}

// above and below list the values that lie on that side of the present one.
func above(present float64, values ...float64) []any {
	return lo.FilterMap(values, func(value float64, _ int) (any, bool) { return value, value > present*1.05+1e-9 })
}

func below(present float64, values ...float64) []any {
	return lo.FilterMap(values, func(value float64, _ int) (any, bool) { return value, value < present*0.95-1e-9 })
}

// solverLevers make the simulation more exact. They cure much, but are seldom the cause.
func (q *inquiry) solverLevers(weight float64) []lever {
	iterations, steps := float64(q.settings.SolverIterations.Or(10)), float64(q.settings.SubSteps.Or(1))
	return []lever{
		setWorld("solverIterations", weight, min(200, 4*iterations), 200),
		setWorld("subSteps", weight, min(20, 2*steps), min(20, 4*steps), min(20, 10*steps)),
	}
}

// Limits on trials.
const (
	maxTrialSteps = 360
	maxTrials     = 60
)

// trials simulates the stretch of the recording in which the symptom shows.
type trials struct {
	*inquiry
	frames []*world.Frame
	steps  int
	left   int
}

// runTrials returns the position that it forks, and says how the sandbox did.
func (q *inquiry) runTrials() (fork int, report string) {
	t := &trials{inquiry: q, frames: q.replayed(), left: maxTrials}
	fork = q.samples[q.sighting.from].position
	seconds := max(q.seconds(stretch{q.sighting.from, q.sighting.until}), 1.2)
	t.steps = min(maxTrialSteps, int(seconds/max(t.frames[0].Dt.Or(1.0/60), 1e-3))+1)
	plain, fidelity := t.run(nil)
	if plain == nil || q.symptom.see(plain) == nil {
		return fork, strings.TrimSpace("The sandbox did not show the symptom, so no fix could be tried. " + fidelity)
	}
	for i := range q.causes {
		cause := &q.causes[i]
		for _, l := range cause.tries {
			if edits := t.cure(l, plain); edits != nil && cause.Confidence != Proven {
				cause.Confidence, cause.Fix = Proven, edits
				cause.Hint += " In the sandbox, " + t.describe(edits) + " cured it."
			}
		}
	}
	if q.symptom.levers != nil && !q.sighting.ordinary {
		for _, l := range q.symptom.levers(q) {
			t.tryLever(l, plain)
		}
	}
	return fork, strings.TrimSpace("The sandbox showed the symptom too. " + fidelity)
}

func (t *trials) tryLever(l lever, plain *track) {
	known := func(c Cause) bool {
		return len(c.Fix) > 0 && len(l.objects) > 0 && c.Fix[0].Field == l.field && c.Fix[0].Object == l.objects[0]
	}
	sure := func(c Cause) bool { return c.Confidence != Possible && c.weight >= certain }
	if slices.ContainsFunc(t.causes, known) || l.weight < 0.6 && slices.ContainsFunc(t.causes, sure) {
		return
	}
	edits := t.cure(l, plain)
	if edits == nil {
		return
	}
	name := l.field[strings.LastIndex(l.field, ".")+1:]
	tree, _ := plain.samples[0].Properties(edits[0].Object)
	node, found := tree.Find(strings.Replace(l.field, "wheels.", "wheels[0].", 1))
	present := "not set"
	if found {
		present = node.String()
	}
	cause := t.suspect(name, Proven, l.weight, "The %s of %s is %s. In the sandbox, %s cured it.", name, edits[0].Name, present, t.describe(edits))
	cause.hint("Set %s to %s%s.", name, edits[0].Value, t.engine.Call(cmp.Or(map[string]string{"vehicle.wheels.friction": "wheelFriction"}[l.field], name)))
	if cause.Fix = edits; edits[0].Object.Kind == world.KindBody && edits[0].Object.ID != t.id {
		cause.Bodies = []world.ID{edits[0].Object.ID, t.id}
	}
}

func (t *trials) describe(edits []Edit) string {
	name := edits[0].Name
	if len(edits) > 1 {
		name += fmt.Sprintf(" and %d more", len(edits)-1)
	}
	return fmt.Sprintf("setting %s of %s to %s", edits[0].Field, name, edits[0].Value)
}

// cure returns the smallest of a lever's changes that ends the symptom without dropping the body through something.
func (t *trials) cure(l lever, plain *track) []Edit {
	for _, value := range slices.Compact(l.values) {
		var edits []Edit
		for _, object := range l.objects {
			name := "the world"
			if object.Kind != world.KindWorld {
				name = why.Sentence("%v", label(t.frames[0].Label(object)))
			}
			edits = append(edits, Edit{object, name, l.field, value})
		}
		if t.left--; t.left < 0 || len(edits) == 0 {
			return nil
		}
		changed, _ := t.run(edits)
		if changed != nil && t.symptom.see(changed) == nil && (seePassing(changed) == nil || seePassing(plain) != nil) {
			return edits
		}
	}
	return nil
}

type label string

func (l label) Label() string { return string(l) }

// replayed gives the stretch's frames with what the game was inferred to do, and the first with all the scenery that the body will meet.
func (q *inquiry) replayed() (frames []*world.Frame) {
	for _, s := range q.samples[q.sighting.from : q.segment(q.sighting.at).to+1] {
		frame := s.Copy()
		frame.Forces = slices.Clone(s.Forces)
		at := slices.IndexFunc(frame.Forces, func(f world.Force) bool { return f.Body == q.id })
		if at < 0 {
			at, frame.Forces = len(frame.Forces), append(frame.Forces, world.Force{Body: q.id})
		}
		if frame.Forces[at].Force = s.push.Mul(s.body.Mass.Value); frame.Forces[at] == (world.Force{Body: q.id}) {
			frame.Forces = slices.Delete(frame.Forces, at, at+1)
		}
		frames = append(frames, frame)
	}
	first := frames[0].Copy()
	first.Bodies = slices.Clone(first.Bodies)
	for _, body := range frames[len(frames)-1].Bodies {
		if body.Motion == world.Static && frames[0].Body(body.ID) == nil {
			first.Bodies = append(first.Bodies, body)
		}
	}
	frames[0] = first
	return frames
}

// run returns nil if an edit is refused, the body is lost, or the work is cancelled.
func (t *trials) run(edits []Edit) (result *track, fidelity string) {
	sim := sandbox.ForkGame(t.frames[0], sandbox.Game{Replay: true, Future: func(offset int) *world.Frame { return lo.NthOrEmpty(t.frames, offset) }})
	defer sim.Close()
	if Apply(sim, edits) != nil {
		return nil, ""
	}
	frames := []*world.Frame{sim.Frame()}
	for len(frames) <= t.steps && t.ctx.Err() == nil {
		frames = append(frames, sim.Step())
	}
	if result = newTrack(t.id, frames, nil); t.ctx.Err() != nil || len(result.samples) == 0 || !result.last().body.Finite() {
		return nil, ""
	}
	if fidelity = sim.Fidelity().Describe(t.settings); fidelity != "" {
		fidelity += "."
	}
	return result, fidelity
}
