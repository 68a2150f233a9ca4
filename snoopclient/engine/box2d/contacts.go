package box2d

import (
	"math"
	"slices"

	"github.com/physbed/physbed/snoopclient/engine"
	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/physbed/physbed/world"
)

// Values of a manifold's type.
const (
	betweenCircles = 0
	onFaceOfB      = 2
)

// flat is a vector in the plane. Go keeps a struct in registers, as it doesn't an array.
type flat struct{ x, y float64 }

func flatAt(data []byte, at int) flat { return flat{single.Real(data, at), single.Real(data, at+4)} }

// side is one body of a contact. A run of contacts often shares it, such as the ground.
type side struct {
	address, fixture     uint64
	body                 *engine.Tracked[bodyState]
	origin               flat
	sine, cosine, radius float64
}

func (s *side) turn(v flat) flat { return flat{s.cosine*v.x - s.sine*v.y, s.sine*v.x + s.cosine*v.y} }

func (s *side) place(v flat) flat {
	v = s.turn(v)
	return flat{v.x + s.origin.x, v.y + s.origin.y}
}

// find reports false for a body that the frame lacks.
func (r *reader) find(s *side, frame *world.Frame, address, fixture uint64) bool {
	if s.address == address && s.fixture == fixture {
		return s.body != nil
	}
	if s.address, s.fixture, s.body = address, fixture, r.bodies.Find(address); s.body == nil {
		return false
	}
	at, data := &r.at.body, frame.Bodies[s.body.State.position].Raw.Data
	s.origin, s.sine, s.cosine = flatAt(data, at.position), single.Real(data, at.sine), single.Real(data, at.cosine)
	for _, skin := range s.body.State.skins {
		if skin.fixture == fixture {
			s.radius = skin.radius
			break
		}
	}
	return true
}

// readContacts lists every pair, and the points of those that touch.
func (r *reader) readContacts(from *memory.Snapshot, frame *world.Frame, first uint64) {
	at := &r.at.contact
	frame.Contacts, frame.Pairs = make([]world.Contact, 0, r.contacts+r.contacts/32), make([]world.Pair, 0, r.pairs+r.pairs/32)
	var a, b side
	for _, raw := range r.walk(from, at.Type, first, at.next, func([]byte) bool { return true }) {
		data := raw.Data
		if !r.find(&a, frame, engine.Pointer(data, at.bodyA), engine.Pointer(data, at.fixtureA)) ||
			!r.find(&b, frame, engine.Pointer(data, at.bodyB), engine.Pointer(data, at.fixtureB)) {
			continue
		}
		frame.Pairs = append(frame.Pairs, world.Pair{A: a.body.ID, B: b.body.ID})
		if data[at.flags]&(touchingFlag|contactEnabledFlag) == touchingFlag|contactEnabledFlag {
			r.addPoints(frame, data, &a, &b)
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
	onFace, outward := face.place(flatAt(data, at.point)), face.turn(flatAt(data, at.normal))
	for i := range min(int(engine.Int32(data, at.count)), len(at.points)) {
		point := other.place(flatAt(data, at.points[i]))
		gap := flat{point.x - onFace.x, point.y - onFace.y}
		if kind == betweenCircles {
			outward = flat{1, 0}
			if length := math.Hypot(gap.x, gap.y); length > 0 {
				outward = flat{gap.x / length, gap.y / length}
			}
		}
		depth := face.radius + other.radius - gap.x*outward.x - gap.y*outward.y
		frame.Contacts = slices.Grow(frame.Contacts, 1)[:len(frame.Contacts)+1]
		c, midway := &frame.Contacts[len(frame.Contacts)-1], depth/2-other.radius
		c.A, c.B, c.Depth, c.Impulse = a.body.ID, b.body.ID, world.Some(depth), world.Some(single.Real(data, at.impulses[i]))
		c.Position[0], c.Position[1] = point.x+midway*outward.x, point.y+midway*outward.y
		c.Normal[0], c.Normal[1] = towardsA*outward.x, towardsA*outward.y
	}
}
