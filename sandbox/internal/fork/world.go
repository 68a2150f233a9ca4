// Package fork carries a frame into Bullet and reads frames back, in the
// source's own units, axes and ids. Whatever would upset Bullet is left out or
// frozen here, and named. It may import world and the Bullet adapter.
package fork

import (
	"cmp"
	"math"
	"slices"

	"github.com/physbed/physbed/sandbox/internal/bullet"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/rules"
	"github.com/samber/lo"
)

// World simulates frames that have been through [Complete]. The zero World is
// ready for [World.Load].
type World struct {
	engine *bullet.World
	frame  *world.Frame
	space  space
	rules  *rules.Engine
	welds  map[int]*weld
	custom bool // the filter is more than Bullet's own can express
	buried map[world.ID]bool
	notes  Notes
	log    []string // for the next frame

	// These run beside the frame's slices.
	bodies []placed
	joints []placed
	cloths []placed
	// ids and the two counts are by Bullet's numbers.
	ids                    []world.ID
	jointCount, clothCount int64

	vehicles     []int64 // Bullet's numbers
	vehicleCount int64
	walkers      []bullet.Character

	shapes map[shapeKey]int64
	meshes map[meshKey]bullet.Mesh // kept from one Load to the next, since they are slow to make
	points []bullet.Point
	reader reader
	raw    rawFields
}

// placed is where an object of the frame is in Bullet.
type placed struct {
	number   int64 // bullet.None when it is left out
	address  uint64
	offset   world.Pose // Bullet's frame for a body, in the body's own space
	converts bool       // its state in Bullet is not the frame's as it stands
	moves    bool
	lost     bool
	// A welded body shares Bullet's with others, and all but the first follow it.
	welded, follows bool
}

// arm leads from a body's centre of mass to that of Bullet's.
func (p *placed) arm(body *world.Body) world.Vec3 {
	return body.Rotation.Rotate(p.offset.Position.Sub(body.CenterOfMass.Value))
}

var leftOut = placed{number: bullet.None}

// Notes tells what is left out, frozen or approximated.
func (w *World) Notes() []string { return w.notes.Lines() }

// Close frees the engine.
func (w *World) Close() {
	w.free()
	for _, mesh := range w.meshes {
		mesh.Free()
	}
	w.meshes = nil
}

func (w *World) free() {
	if w.engine != nil {
		w.engine.Free()
	}
	*w = World{meshes: lo.CoalesceMapOrEmpty(w.meshes), raw: rawFields{}}
}

// Load starts again from a frame, and returns it as the engine has it.
func (w *World) Load(frame *world.Frame) *world.Frame {
	w.free()
	settings := frame.Settings
	w.space, w.custom, w.shapes = spaceOf(frame), needsOwnFilter(frame), map[shapeKey]int64{}
	w.rules = rules.Of(settings)
	if settings.FilterRule == world.FilterCustom {
		w.notes.add("The game's own collision filter is known only for the pairs that it was seen to reject, and all others collide; set the world's filter rule to use groups and masks", "")
	} else if settings.ExtraFilter {
		w.notes.add("The game's own collision filter is known only for the pairs that it was seen to reject", "")
	}
	w.engine = bullet.NewWorld(bullet.Settings{
		Gravity: settings.Gravity.Value.Mul(w.space.meters), Step: frame.Dt.Value,
		SubSteps: int64(settings.SubSteps.Value), Iterations: int64(settings.SolverIterations.Value),
		MaxSpeed:        clamp(settings.MaxLinearSpeed.Value*w.space.meters, 0, largest),
		BounceThreshold: clamp(settings.BounceThreshold.Value*w.space.meters, 0, largest),
		OwnFilter:       w.custom, FilterRule: filterRules[settings.FilterRule], TrueBounce: !runsOnBullet(settings),
		FrictionMode: modeOf(cmp.Or(w.rules.Friction, world.CombineMultiply)), RestitutionMode: modeOf(cmp.Or(w.rules.Restitution, world.CombineMultiply)),
	}, settings.LayerPairs)
	if err := w.reader.open(w.engine.Address()); err != nil {
		w.notes.add("Contacts and engine fields are missing: "+err.Error(), "")
	}
	w.buried, w.welds = buriedBodies(frame), w.findWelds(frame)
	w.addNew(frame)
	for _, verdict := range frame.Verdicts {
		if rules.HasGameFilter(settings) {
			w.ignore(verdict.A, verdict.B)
		}
	}
	w.engine.FindContacts(w.restingContacts())
	return w.describe(frame.Copy())
}

// Update takes a changed copy of the latest frame. When bodies were only moved
// or added, the engine keeps its contacts and carries on.
func (w *World) Update(frame *world.Frame) *world.Frame {
	if !w.extendedBy(frame) {
		return w.Load(frame)
	}
	w.Steer(frame)
	w.addNew(frame)
	return w.describe(frame.Copy())
}

// Steer is a quicker Update for just before a step, when only velocities, static bodies' poses and controls have changed.
func (w *World) Steer(frame *world.Frame) {
	for i := range w.frame.Bodies {
		if place := w.bodies[i]; place.number != bullet.None && stateDiffers(&w.frame.Bodies[i], &frame.Bodies[i]) && w.brokenState(&frame.Bodies[i]) == "" {
			w.engine.SetState(place.number, w.stateOf(&frame.Bodies[i], place))
		}
	}
	w.frame = frame
}

func stateDiffers(a, b *world.Body) bool {
	return a.Pose != b.Pose || a.LinearVelocity != b.LinearVelocity || a.AngularVelocity != b.AngularVelocity || a.Asleep != b.Asleep
}

func (w *World) extendedBy(frame *world.Frame) bool {
	old := w.frame
	if frame.Settings != old.Settings || frame.Dt != old.Dt || needsOwnFilter(frame) != w.custom ||
		len(frame.Bodies) < len(old.Bodies) || len(frame.Joints) < len(old.Joints) || len(frame.Vehicles) != len(old.Vehicles) {
		return false
	}
	for i := range old.Bodies {
		a, b := &old.Bodies[i], &frame.Bodies[i]
		// Mending what was broken, or breaking it, changes what is left out.
		if a.ID != b.ID || a.BodyDef != b.BodyDef || (w.brokenState(a) == "") != (w.brokenState(b) == "") || (w.buried[a.ID] || w.bodies[i].welded) && a.Pose != b.Pose {
			return false
		}
	}
	return slices.EqualFunc(old.Joints, frame.Joints[:len(old.Joints)], func(a, b world.Joint) bool { return a.JointDef == b.JointDef }) &&
		slices.EqualFunc(old.Cloths, frame.Cloths, func(a, b world.Cloth) bool { return a.ClothDef == b.ClothDef })
}

func (w *World) addNew(frame *world.Frame) {
	w.frame = frame
	first := len(w.bodies)
	if len(frame.Bodies) > first || len(frame.Joints) > len(w.joints) {
		w.reader.labels = nil
	}
	for i := first; i < len(frame.Bodies); i++ {
		if group := w.welds[i]; group != nil {
			w.bodies = append(w.bodies, w.addLink(i, group))
		} else {
			w.bodies = append(w.bodies, w.addBody(&frame.Bodies[i]))
		}
	}
	for i := first; i < len(frame.Bodies); i++ {
		for _, id := range frame.Bodies[i].Ignores {
			w.ignore(frame.Bodies[i].ID, id)
		}
	}
	firstJoint := len(w.joints)
	for i := firstJoint; i < len(frame.Joints); i++ {
		w.joints = append(w.joints, w.addJoint(&frame.Joints[i]))
	}
	for i := firstJoint; i < len(frame.Joints); i++ {
		w.addMimic(i)
	}
	w.addVehicles()
	for i := len(w.cloths); i < len(frame.Cloths); i++ {
		w.cloths = append(w.cloths, w.addCloth(&frame.Cloths[i]))
	}
}

func (w *World) ignore(a, b world.ID) {
	if a, b := w.placeOf(a).number, w.placeOf(b).number; a != bullet.None && b != bullet.None && a != b {
		w.engine.Ignore(a, b)
	}
}

// Push applies forces through the next step.
func (w *World) Push(forces []world.Force) {
	for _, push := range forces {
		force, torque := push.Force.Mul(w.space.meters), push.Torque.Mul(w.space.meters*w.space.meters)
		if w.isDynamic(push.Body) && modest(force, torque) {
			w.engine.Push(w.placeOf(push.Body).number, force, torque, w.rules.PushWakes.Or(true))
		}
	}
}

func (w *World) placeOf(id world.ID) placed {
	if i := w.frame.BodyIndex(id); i >= 0 {
		return w.bodies[i]
	}
	return leftOut
}

// restingContacts are those that still hold: Bullet finds them before it moves the bodies.
func (w *World) restingContacts() []bullet.Contact {
	const still = 0.001 // metres or radians in a step
	resting := func(id world.ID) (int64, bool) {
		body, number := w.frame.Body(id), w.placeOf(id).number
		return number, number != bullet.None && (body.LinearVelocity.Len()*w.space.meters+body.AngularVelocity.Len())*w.frame.Dt.Value < still
	}
	var contacts []bullet.Contact
	for _, c := range w.frame.Contacts {
		a, okA := resting(c.A)
		b, okB := resting(c.B)
		contact := bullet.Contact{
			A: a, B: b, Position: w.space.pointIn(c.Position), Normal: c.Normal,
			Depth: c.Depth.Value * w.space.meters, Impulse: c.Impulse.Value * w.space.meters,
		}
		if okA && okB && c.Depth.Known && math.Abs(c.Normal.Len()-1) < 0.01 && modest(contact.Position, world.Vec3{contact.Depth, contact.Impulse}) {
			contacts = append(contacts, contact)
		}
	}
	return contacts
}

// Hold pulls a point, given in a dynamic body's space, towards a target, until
// the next Hold, Release or Load.
func (w *World) Hold(id world.ID, point, target world.Vec3) {
	const strength = 80 // m/s², enough to lift a whole ragdoll by its chest
	place, body := w.placeOf(id), w.frame.Body(id)
	local, target := place.offset.Inverse().Apply(point).Mul(w.space.meters), w.space.pointIn(target)
	if !place.moves || !modest(local, target) {
		w.Release()
		return
	}
	mass := body.Mass.Value
	for _, other := range Jointed(w.frame, id) {
		mass += clamp(w.frame.Body(other).Mass.Value, 0, heaviest) / 4
	}
	w.engine.Hold(place.number, local, target, clamp(mass, 0, heaviest)*strength)
}

// Release lets go.
func (w *World) Release() { w.engine.Hold(bullet.None, world.Vec3{}, world.Vec3{}, 0) }

// Jointed lists the other dynamic bodies that joints tie to one, however indirectly.
func Jointed(frame *world.Frame, id world.ID) []world.ID {
	group, seen := []world.ID{id}, map[world.ID]bool{id: true}
	for i := 0; i < len(group); i++ {
		for _, at := range frame.JointsOf(group[i]) {
			other := frame.Joints[at].A + frame.Joints[at].B - group[i]
			if body := frame.Body(other); !frame.Joints[at].Disabled && !seen[other] && body != nil && body.Motion == world.Dynamic {
				seen[other], group = true, append(group, other)
			}
		}
	}
	return group[1:]
}
