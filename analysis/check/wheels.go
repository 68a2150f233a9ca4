package check

import (
	"math"
	"slices"

	"github.com/physbed/physbed/world"
)

func init() {
	register(rule{Kind: Kind{Code: "wheel-blocked", Severity: Warning, Title: "A trigger stops a wheel's ray"}, frame: eachWheel(wheelBlocked)})
	register(rule{Kind: Kind{"wheel-mismatch", Warning, "Left and right wheels differ", 0.05, "the share by which two wheels of an axle may differ"}, frame: eachWheel(wheelMismatch)})
}

func eachWheel(visit func(s *scene, chassis body, wheels []world.Wheel, i int)) func(*scene) {
	return func(s *scene) {
		for _, vehicle := range s.frame.Vehicles {
			for i := 0; i < len(vehicle.Wheels) && s.byID(vehicle.Body).Body != nil; i++ {
				visit(s, s.byID(vehicle.Body), vehicle.Wheels, i)
			}
		}
	}
}

func wheelBlocked(s *scene, chassis body, wheels []world.Wheel, i int) {
	blocker := s.byID(wheels[i].GroundBody.Or(world.NoBody))
	if wheels[i].InContact || blocker.Body == nil {
		return
	}
	s.foundBetween(chassis, blocker, "").say("The ray of wheel %v of %v hits %v, which can't hold it up, and so never reaches the ground. The vehicle loses its wheels there.", i, chassis, blocker).
		hint("Take the default group out of the trigger's mask, or give the vehicle a btVehicleRaycaster that passes over what has no contact response.")
}

func wheelMismatch(s *scene, chassis body, wheels []world.Wheel, i int) {
	own := &wheels[i]
	axle := own.Axle.Normalize()
	mirrored := own.Position.Sub(axle.Mul(2 * own.Position.Dot(axle)))
	j := slices.IndexFunc(wheels[:i], func(other world.Wheel) bool { return other.Position.Sub(mirrored).Len() < own.Radius/4 })
	if j < 0 {
		return
	}
	for _, name := range []string{"radius", "restLength", "friction"} {
		field := world.WheelFields.Find(name)
		a, _ := field.Get(own)
		b, _ := field.Get(&wheels[j])
		if math.Abs(a.Float-b.Float) <= s.limit*max(a.Float, b.Float) {
			continue
		}
		s.found(subject{object: world.BodyRef(chassis.ID), other: world.ID(i), tag: name}).about("", chassis.ID).say("Wheel %v of %v has a %v of %v, and wheel %v, across the same axle, has %v. It will lean, and pull to one side.", i, chassis, name, a.Float, j, b.Float).
			hint("Give both wheels of an axle the same " + name + ".")
	}
}
