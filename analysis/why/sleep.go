package why

import (
	"fmt"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/rules"
)

// What keeps an island awake.
const (
	NeverSleeps Code = "never-sleeps"
	Moving      Code = "moving"
	Kinematic   Code = "kinematic"
	Motor       Code = "motor"
	Woken       Code = "woken"
)

// SleepAnswer says what keeps a body awake.
type SleepAnswer struct {
	// Island is the dynamic bodies that can only sleep together, nearest first.
	Island []world.ID
	// Reasons are the nearest few.
	Reasons []Reason
	Verdict string
}

const maxSleepReasons = 8

// Sleep answers for a body of a frame.
func Sleep(frame *world.Frame, id world.ID) SleepAnswer {
	body := frame.Body(id)
	switch {
	case body == nil:
		return SleepAnswer{Verdict: "It is not in this frame."}
	case body.Motion != world.Dynamic:
		return SleepAnswer{Verdict: fmt.Sprintf("It is %s, and only dynamic bodies fall asleep.", body.Motion)}
	case body.Disabled:
		return SleepAnswer{Verdict: "It is disabled, so the engine doesn't move it."}
	case body.Asleep:
		return SleepAnswer{Verdict: "It is asleep."}
	}
	members, beside := island(frame, body)
	var answer SleepAnswer
	within, count := map[world.ID]bool{}, 0
	add := func(code Code, object world.Ref, field, format string, args ...any) {
		if count++; count <= maxSleepReasons {
			answer.Reasons = append(answer.Reasons, Reason{code, Name(frame.Label(object)) + fmt.Sprintf(format, args...), object, field})
		}
	}
	for _, member := range members {
		answer.Island, within[member.ID] = append(answer.Island, member.ID), true
		if member.NeverSleep {
			add(NeverSleeps, world.BodyRef(member.ID), "neverSleep", " is set never to sleep.")
		} else if field, text := restless(frame.Settings, member); text != "" {
			add(Moving, world.BodyRef(member.ID), field, "%s", text)
		}
	}
	for _, other := range beside {
		if !other.Asleep && rules.Of(frame.Settings).KinematicWakes(other) {
			add(Kinematic, world.BodyRef(other.ID), "motion", " is kinematic and awake, and keeps waking what it touches.")
		}
	}
	for i := range frame.Joints {
		if j := &frame.Joints[i]; (within[j.A] || within[j.B]) && Driven(j) {
			add(Motor, world.Ref{Kind: world.KindJoint, ID: j.ID}, "", " has a motor running.")
		}
	}
	for _, event := range frame.Events {
		if within[event.Body] {
			add(Woken, world.BodyRef(event.Body), "", " was woken by the game: %s.", Name(event.Kind))
		}
	}
	answer.Verdict = sleepVerdict(len(members)-1, count)
	return answer
}

func sleepVerdict(others, reasons int) string {
	verdict := "It is alone in its island."
	if others > 0 {
		verdict = "It can only sleep together with " + Count(others, "other body") + "."
	}
	switch {
	case reasons == 0:
		return verdict + " Nothing keeps it awake now: it should sleep soon, unless the game keeps waking it or has sleep switched off."
	case reasons > maxSleepReasons:
		return verdict + fmt.Sprintf(" %d things keep it awake; the nearest are:", reasons)
	}
	return verdict + " What keeps it awake:"
}

// Driven reports whether a joint has a motor that is running.
func Driven(j *world.Joint) bool {
	running := func(axis *world.JointAxis) bool { return axis.MotorSpeed.Value != 0 && axis.MotorForce.Or(1) != 0 }
	return running(&j.JointAxis) || world.Find(j.Axes, running) != nil
}

func restless(settings *world.Settings, body *world.Body) (field, text string) {
	// Where the engine doesn't give its limits, these are typical.
	const slow, slowTurn = 0.05, 0.05
	limit := func(own world.Opt[float64], unit string) string {
		if !own.Known {
			return "."
		}
		return ", and may sleep only below " + Number(own.Value) + " " + unit + "."
	}
	if speed := body.LinearVelocity.Len(); !(speed < body.SleepLinearSpeed.Or(slow/settings.MetersPerUnit)) {
		return "linearVelocity", " moves at " + Length(settings, speed) + "/s" + limit(body.SleepLinearSpeed, settings.LengthUnit()+"/s")
	}
	if spin := body.AngularVelocity.Len(); !(spin < body.SleepAngularSpeed.Or(slowTurn)) {
		return "angularVelocity", " turns at " + Number(spin) + " rad/s" + limit(body.SleepAngularSpeed, "rad/s")
	}
	return "", ""
}

// island walks contacts and joints from a body, and adds whatever the engine
// itself puts in the same island. It also returns the kinematic bodies at its edge.
func island(frame *world.Frame, start *world.Body) (members, beside []*world.Body) {
	seen := map[world.ID]bool{}
	reach := func(body *world.Body) {
		if body == nil || seen[body.ID] || body.Disabled || len(body.Shapes) > 0 && !rules.Solid(body) && body != start {
			return
		}
		seen[body.ID] = true
		switch body.Motion {
		case world.Dynamic:
			members = append(members, body)
		case world.Kinematic:
			beside = append(beside, body)
		default:
		}
	}
	reach(start)
	for i := 0; i < len(members); i++ {
		id := members[i].ID
		for _, at := range frame.ContactsOf(id) {
			reach(frame.Body(frame.Contacts[at].A + frame.Contacts[at].B - id))
		}
		for _, at := range frame.JointsOf(id) {
			if j := &frame.Joints[at]; !j.Disabled {
				reach(frame.Body(j.A + j.B - id))
			}
		}
	}
	for i := range frame.Bodies {
		if body := &frame.Bodies[i]; start.Island.Known && start.Island.Value >= 0 && body.Island == start.Island {
			reach(body)
		}
	}
	return members, beside
}
