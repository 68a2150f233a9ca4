package box2d

import (
	"github.com/physbed/physbed/snoopclient/engine"
	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/physbed/physbed/world"
)

// Values of a manifold's type.
const (
	betweenCircles = 0
	onFaceOfB      = 2
)

// side is one body of a contact, with its transform.
type side struct {
	id                         world.ID
	x, y, sine, cosine, radius float64
}

func (s *side) turn(v world.Vec3) world.Vec3 {
	return world.Vec3{s.cosine*v[0] - s.sine*v[1], s.sine*v[0] + s.cosine*v[1]}
}

func (s *side) place(v world.Vec3) world.Vec3 { return s.turn(v).Add(world.Vec3{s.x, s.y}) }

func (r *reader) sideOf(frame *world.Frame, body *engine.Tracked[bodyState], fixture uint64) side {
	at, placed := &r.at.body, &frame.Bodies[body.State.position]
	s := side{id: body.ID, x: placed.Position[0], y: placed.Position[1]}
	s.sine, s.cosine = single.Real(placed.Raw.Data, at.sine), single.Real(placed.Raw.Data, at.cosine)
	for _, skin := range body.State.skins {
		if skin.fixture == fixture {
			s.radius = skin.radius
			break
		}
	}
	return s
}

// readContacts lists every pair, and the points of those that touch.
func (r *reader) readContacts(from *memory.Snapshot, frame *world.Frame, first uint64) {
	at := &r.at.contact
	frame.Contacts, frame.Pairs = make([]world.Contact, 0, r.contacts+r.contacts/8), make([]world.Pair, 0, r.pairs+r.pairs/8)
	for _, raw := range r.walk(from, at.Type, first, at.next, func([]byte) bool { return true }) {
		data := raw.Data
		a, b := r.bodies.Find(engine.Pointer(data, at.bodyA)), r.bodies.Find(engine.Pointer(data, at.bodyB))
		if a == nil || b == nil {
			continue
		}
		frame.Pairs = append(frame.Pairs, world.Pair{A: a.ID, B: b.ID})
		if data[at.flags]&(touchingFlag|contactEnabledFlag) == touchingFlag|contactEnabledFlag {
			sideA, sideB := r.sideOf(frame, a, engine.Pointer(data, at.fixtureA)), r.sideOf(frame, b, engine.Pointer(data, at.fixtureB))
			r.addPoints(frame, data, &sideA, &sideB)
		}
	}
	r.contacts, r.pairs = len(frame.Contacts), len(frame.Pairs)
}

// addPoints takes a manifold into world space. It holds a face of one body, and points of the other.
func (r *reader) addPoints(frame *world.Frame, data []byte, a, b *side) {
	at := &r.at.contact
	kind, face, other, towardsA := engine.Int32(data, at.kind), a, b, -1.0
	if kind == onFaceOfB {
		face, other, towardsA = b, a, 1
	}
	onFace, outward := face.place(vecAt(data, at.point)), face.turn(vecAt(data, at.normal))
	for i := range min(int(engine.Int32(data, at.count)), len(at.points)) {
		point := other.place(vecAt(data, at.points[i]))
		if kind == betweenCircles {
			if outward = (world.Vec3{1}); point != onFace {
				outward = point.Sub(onFace).Normalize()
			}
		}
		depth := face.radius + other.radius - point.Sub(onFace).Dot(outward)
		frame.Contacts = append(frame.Contacts, world.Contact{
			A: a.id, B: b.id, Position: point.Add(outward.Mul(depth/2 - other.radius)), Normal: outward.Mul(towardsA),
			Depth: world.Some(depth), Impulse: world.Some(single.Real(data, at.impulses[i])),
		})
	}
}
