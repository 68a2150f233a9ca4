package snoopclient

import (
	"bytes"
	"math"
	"slices"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

// unchanged reports whether two frames of one session show the same state.
func unchanged(a, b *world.Frame) bool {
	return a != nil && a.Settings == b.Settings && a.Step == b.Step &&
		sameObject(a.Raw, b.Raw) && sameObjects(&a.Owned, &b.Owned) &&
		slices.EqualFunc(a.Bodies, b.Bodies, sameBody) && slices.EqualFunc(a.Joints, b.Joints, sameJoint) &&
		slices.EqualFunc(a.Cloths, b.Cloths, sameCloth) && slices.EqualFunc(a.Contacts, b.Contacts, sameContact) &&
		slices.Equal(a.Pairs, b.Pairs) && slices.EqualFunc(a.Casts, b.Casts, sameCast)
}

func sameObject(a, b prop.Object) bool { return a.Address == b.Address && bytes.Equal(a.Data, b.Data) }

func sameObjects(a, b *prop.Objects) bool {
	same := a.Len() == b.Len()
	for i := 0; same && i < a.Len(); i++ {
		same = sameObject(a.At(i), b.At(i))
	}
	return same
}

// sameNumber compares bits, so that a NaN equals itself.
func sameNumber(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }

func sameVector(a, b world.Vec3) bool { return slices.EqualFunc(a[:], b[:], sameNumber) }

func sameBody(a, b world.Body) bool {
	return a.ID == b.ID && a.BodyDef == b.BodyDef && sameObject(a.Raw, b.Raw) &&
		sameVector(a.Position, b.Position) && sameVector(a.Rotation.V, b.Rotation.V) &&
		sameVector(a.LinearVelocity, b.LinearVelocity) && sameVector(a.AngularVelocity, b.AngularVelocity) &&
		slices.EqualFunc(a.Properties, b.Properties, func(a, b world.Property) bool {
			return slices.EqualFunc(a.Value.Floats, b.Value.Floats, sameNumber)
		})
}

func sameJoint(a, b world.Joint) bool { return a.JointDef == b.JointDef && sameObject(a.Raw, b.Raw) }

func sameCloth(a, b world.Cloth) bool {
	return sameObject(a.Raw, b.Raw) && slices.EqualFunc(a.Points, b.Points, sameVector) &&
		slices.EqualFunc(a.Velocities, b.Velocities, sameVector)
}

func sameContact(a, b world.Contact) bool {
	return sameVector(a.Position, b.Position) && sameNumber(a.Depth.Value, b.Depth.Value) && sameNumber(a.Impulse.Value, b.Impulse.Value)
}

func sameCast(a, b world.Cast) bool {
	return a.Pending == b.Pending && sameVector(a.From, b.From) && sameVector(a.To, b.To)
}
