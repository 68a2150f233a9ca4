package check

import (
	"math"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/why"
)

func init() {
	register(rule{
		Kind: Kind{"never-sleeps", Info, "Never sleeps", 5, "the seconds that a body may jitter in place"},
		body: neverSleeps,
	})
}

// rest is where a body has stayed, awake, and for how long.
type rest struct {
	position          world.Vec3
	rotation          world.Quat
	seconds, restless float32
}

func neverSleeps(s *scene, b body) {
	if !b.dynamic || b.Asleep || b.NeverSleep {
		b.rest.rotation = world.Quat{}
		return
	}
	const sameWay = 0.996 // the cosine of half of 10 degrees
	nearby := max(0.02*s.meter, b.longest/20)
	if b.Position.Sub(b.rest.position).LenSqr() > nearby*nearby || math.Abs(b.Rotation.Dot(b.rest.rotation)) < sameWay {
		b.rest = rest{position: b.Position, rotation: b.Rotation}
		return
	}
	const pause = 1 // second: a longer wait is a breakpoint
	passed := float32(min(s.passed, pause))
	if b.rest.seconds += passed; b.moved && b.fastest() > 0 || b.fastest() > 0.005*s.meter {
		b.rest.restless += passed
	}
	if float64(b.rest.seconds) < s.limit || b.rest.restless < b.rest.seconds/2 || max(b.pace, b.fastest()) < 0.002*s.meter {
		return
	}
	if p := s.foundOn(b, "asleep"); p != nil {
		p.say("%v has jittered in place for %v s without falling asleep, at up to %v. It will shiver, and keeps all that it touches awake and costly.",
			b, float64(b.rest.seconds), s.speed(max(b.pace, b.fastest())))
		p.Hint = "Look for an overlap or a joint that fights a contact, add damping, or raise its sleep thresholds."
		if s.lazy.explained++; s.lazy.explained > 4 {
			return // each answer walks the whole frame
		}
		if reasons := why.Sleep(s.frame, b.ID).Reasons; len(reasons) > 0 {
			p.Message += " " + reasons[0].Message
		}
	}
}
