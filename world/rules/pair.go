package rules

import (
	"slices"

	"github.com/physbed/physbed/world"
)

// ObstacleKind is a reason that two bodies would not collide.
type ObstacleKind uint8

// The kinds of obstacle.
const (
	Filtered      ObstacleKind = iota // groups, masks or layers reject every pair of their shapes
	GameFilter                        // the game's own code decides
	Jointed                           // Joint keeps them apart
	Ignoring                          // Body ignores the other
	Disabled                          // Body is out of the world
	NoShape                           // Body has none, or the source doesn't say
	Sensor                            // Body has only sensors
	BothImmovable                     // neither can be pushed
	ShapeKinds                        // the engine can't collide their kinds of shape
)

// Obstacle is one thing that keeps two bodies from colliding, or that may.
type Obstacle struct {
	Kind    ObstacleKind
	Certain bool
	Body    *world.Body
	Joint   *world.Joint
}

// Collide says whether two bodies of a frame would stop each other on touching: by what the frame shows, or else by the rules.
func Collide(frame *world.Frame, a, b *world.Body) world.Opt[bool] {
	if Observe(frame, a, b).Colliding {
		return yes
	}
	answer := yes
	for _, obstacle := range Obstacles(frame, a, b) {
		if obstacle.Certain {
			return no
		}
		answer = undecided
	}
	return answer
}

// Obstacles lists all that the rules hold against two bodies colliding. The game's own filter counts by its verdict, if the frame has one.
func Obstacles(frame *world.Frame, a, b *world.Body) []Obstacle {
	var found []Obstacle
	add := func(obstacle Obstacle, blocks world.Opt[bool]) {
		if blocks != no {
			obstacle.Certain = blocks.Known
			found = append(found, obstacle)
		}
	}
	settings := frame.Settings
	engine := Of(settings)
	filtered, shapesCollide := engine.meetShapes(settings, a, b)
	add(Obstacle{Kind: Filtered}, world.Some(filtered))
	if HasGameFilter(settings) && !filtered {
		add(Obstacle{Kind: GameFilter}, not(VerdictOn(frame, a.ID, b.ID).Accepted))
	}
	for _, at := range frame.JointsOf(a.ID) {
		if joint := &frame.Joints[at]; joint.A == b.ID || joint.B == b.ID {
			add(Obstacle{Kind: Jointed, Joint: joint}, engine.Separates(joint.JointDef))
		}
	}
	for _, side := range [][2]*world.Body{{a, b}, {b, a}} {
		body, other := side[0], side[1]
		add(Obstacle{Kind: Ignoring, Body: body}, world.Some(slices.Contains(body.Ignores, other.ID)))
		add(Obstacle{Kind: Disabled, Body: body}, world.Some(!engine.InWorld(body)))
		if len(body.Shapes) == 0 {
			add(Obstacle{Kind: NoShape, Body: body}, world.Opt[bool]{Value: body.Shapes != nil, Known: body.Shapes != nil})
		}
		add(Obstacle{Kind: Sensor, Body: body}, world.Some(IsSensor(body) && frame.Character(body.ID) == nil))
	}
	add(Obstacle{Kind: BothImmovable}, world.Some(!Stoppable(frame, a) && !Stoppable(frame, b)))
	add(Obstacle{Kind: ShapeKinds}, not(shapesCollide))
	return found
}

func not(answer world.Opt[bool]) world.Opt[bool] {
	return world.Opt[bool]{Value: answer.Known && !answer.Value, Known: answer.Known}
}

// meetShapes reports whether the filter rejects every pair of two bodies' shapes, and
// says whether the engine can collide some pair that it accepts. Sensors count only on a body with nothing else.
func (e *Engine) meetShapes(settings *world.Settings, a, b *world.Body) (filtered bool, collide world.Opt[bool]) {
	shapesA, shapesB := DistinctShapes(a), DistinctShapes(b)
	if len(shapesA) == 0 || len(shapesB) == 0 {
		return false, yes
	}
	filtered, collide = true, no
	for _, i := range shapesA {
		for _, j := range shapesB {
			if !Passes(settings, &a.Shapes[i], &b.Shapes[j]) {
				continue
			}
			filtered = false
			if answer := e.ShapesCollide(&a.Shapes[i], &b.Shapes[j]); answer == yes {
				return false, yes
			} else if !answer.Known {
				collide = undecided
			}
		}
	}
	if filtered {
		return true, yes
	}
	return false, collide
}

// DistinctShapes gives the position of one shape for each filter and kind of shape that a body has. Sensors count only where it has nothing else.
func DistinctShapes(body *world.Body) []int {
	type key struct {
		filter FilterClass
		kind   world.ShapeType
	}

	var positions []int
	seen, solid := map[key]bool{}, Solid(body)
	for i := range body.Shapes {
		shape := &body.Shapes[i]
		if k := (key{ClassOf(shape), shape.Type}); shape.Sensor != solid && !seen[k] {
			seen[k] = true
			positions = append(positions, i)
		}
	}
	return positions
}

// Separates says whether a joint keeps its two bodies from colliding.
func (e *Engine) Separates(joint *world.JointDef) world.Opt[bool] {
	switch {
	case joint.CollideConnected:
		return no
	case joint.Disabled:
		return e.disabledJointsSeparate
	}
	return yes
}

// InWorld reports whether other bodies can meet a body. In Bullet, DISABLE_SIMULATION only
// holds a body still: it stays an obstacle for as long as the engine has it.
func (e *Engine) InWorld(body *world.Body) bool {
	return !body.Disabled || e == Bullet && (body.EngineBounds.Known || body.Raw.Captured())
}

// Stoppable reports whether a contact can change how a body moves: it is dynamic or a
// character, or it is in a world whose program acts on the contacts itself.
func Stoppable(frame *world.Frame, body *world.Body) bool {
	return body.Motion == world.Dynamic && !body.Disabled || frame.Settings.CollisionOnly || frame.Character(body.ID) != nil
}

// HasGameFilter reports whether the game's own code has a say in which pairs collide.
func HasGameFilter(settings *world.Settings) bool {
	return settings.FilterRule == world.FilterCustom || settings.ExtraFilter
}
