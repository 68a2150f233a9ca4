package bullet

import (
	"errors"
	"fmt"
	"math"

	"github.com/physbed/physbed/snoopclient/kit"
	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
	"github.com/samber/lo"
)

// How far a layout got before it was found not to fit.
const (
	depthWorld = 1 + iota
	depthObjects
)

// open checks a layout against a world and its objects. Other classes are checked as they are met.
func open(b *kit.Builder) (kit.Reader, error) {
	r := &reader{Builder: b, engineName: nameWithVersion(b.Target.Mappings), kinds: map[kindKey]*objectKind{}, rescaled: map[uint64]world.Vec3{}}
	binder := &kit.Binder{Layout: b.Layout}
	r.contacts.bindPairs(binder)
	if err := r.bind(binder); err != nil {
		return nil, err
	}
	r.vtable, r.contacts.real = r.word(b.Root), r.real
	if err := r.identifyWorld(); err != nil {
		return nil, kit.Misfit(depthWorld, "%v", err)
	}
	if err := r.verifyObjects(); err != nil {
		return nil, kit.Misfit(depthObjects, "%v", err)
	}
	if r.worldType.Name == "btCollisionWorld" && r.sampled == 0 {
		return nil, kit.ErrWorldGone // this is what a destructor leaves behind of any world
	}
	return r, nil
}

func (r *reader) identifyWorld() (err error) {
	if class := r.Target.Classes.Of(r.vtable); class.IsA("btCollisionWorld") {
		r.worldType = r.TypeOf(class, "btCollisionWorld")
		return r.verifyWorld()
	}
	// With no type information, take the most that holds up.
	for _, name := range []string{"btDiscreteDynamicsWorld", "btCollisionWorld"} {
		r.worldType = r.Type(name)
		if err = r.verifyWorld(); err == nil {
			break
		}
	}
	return err
}

func (r *reader) verifyWorld() error {
	w := r.At(r.worldType, r.Root)
	for _, part := range [][2]string{
		{"m_dispatcher1", "btDispatcher"}, {"m_broadphasePairCache", "btBroadphaseInterface"},
		{"m_constraintSolver", "btConstraintSolver"}, {"m_islandManager", "btSimulationIslandManager"},
	} {
		if w.Has(part[0]) && !r.mayBe(w.Pointer(part[0]), part[1]) {
			return fmt.Errorf("the world's %s is no %s", part[0], part[1])
		}
	}
	return r.verifyArrays(w)
}

// fit chooses the layout of one class, from those of the world's precision.
func (r *reader) fit(class string, verify func(*kit.Layout) error) (*kit.Layout, error) {
	return r.Fit(class, func(l *kit.Layout) error {
		if vector := l.Type("btVector3"); l.Type(class) == nil || vector == nil || vector.Size != r.vector {
			return fmt.Errorf("it has no %s of the world's precision", class)
		}
		return verify(l)
	})
}

// fitObject reads an object in the layout that the first of its class was found to fit. verify may be nil.
func (r *reader) fitObject(class string, address uint64, verify func(kit.Object) error) (kit.Object, error) {
	layout, err := r.fit(class, func(l *kit.Layout) error {
		object := r.At(l.Type(class), address)
		if err := r.verifyArrays(object); err != nil || verify == nil {
			return err
		}
		return verify(object)
	})
	if err != nil {
		return kit.Object{}, err
	}
	return r.At(layout.TypeOf(r.ClassAt(address), class), address), nil
}

// hasLineage tells a class that type information describes from one of which only the name is known.
func hasLineage(class *kit.Class) bool {
	return class != nil && (len(class.Lineage) > 1 || class.Name == "btCollisionObject")
}

// mayBe reports whether an object has a vtable that is the class's, or else unknown.
func (r *reader) mayBe(address uint64, class string) bool {
	return r.vtableMayBe(r.word(address), class)
}

func (r *reader) vtableMayBe(vtable uint64, name string) bool {
	if class := r.Target.Classes.Of(vtable); hasLineage(class) || class.IsA(name) {
		return class.IsA(name)
	}
	_, ok := memory.Word(r.From.Reader(), vtable)
	return ok
}

// verifyArrays checks each btAlignedObjectArray in an object. They are always constructed, and seldom look right from the wrong place.
func (r *reader) verifyArrays(object kit.Object) error {
	if !object.Captured() {
		return errors.New("it can't be read")
	}
	for classes := []*prop.Type{object.Type}; len(classes) > 0; classes = classes[1:] {
		for _, field := range classes[0].Fields {
			if isArray(field.Type) && !saneArray(object.Member(field.Name)) {
				return fmt.Errorf("the %s of a %s is no array", field.Name, object.Type.Name)
			}
		}
		for _, base := range classes[0].Bases {
			classes = append(classes, base.Type)
		}
	}
	return nil
}

func saneArray(array kit.Object) bool {
	size, capacity, owns := array.Int("m_size"), array.Int("m_capacity"), array.Int("m_ownsMemory")
	return 0 <= size && size <= capacity && (capacity == 0 || array.Pointer("m_data") != 0) && (owns == 1 || owns == 0 && capacity > 0)
}

// ordinary reports whether numbers look like settings. An integer or a pointer that is read as one is NaN, tiny or vast.
func ordinary(numbers ...float64) bool {
	return lo.EveryBy(numbers, func(v float64) bool { return v == 0 || math.Abs(v) >= 1e-20 && math.Abs(v) <= 1e20 })
}

// stillFits checks the layout again as a world fills, until enough bodies have vouched for it.
func (r *reader) stillFits(w kit.Object) bool {
	return r.vouched || w.Int("m_collisionObjects.m_size") == r.sampled || r.verifyObjects() == nil
}

// verifyObjects checks a spread of objects. The game is running and may have bugs,
// so it is enough that half of the rigid bodies hold up, and half of the rest.
func (r *reader) verifyObjects() error {
	const samples, enough = 48, 4
	list := items(r.At(r.worldType, r.Root), "m_collisionObjects")
	var rigid, other struct {
		margin int
		err    error
	}
	for i := range min(list.Len, samples) {
		index := i * list.Len / min(list.Len, samples)
		object := r.At(r.object.Type, list.Pointer(index))
		err, vote := r.verifyObject(object, index), &other
		if class := r.ClassAt(object.Address); class.IsA(r.rigid.Name) || !hasLineage(class) && object.Int("m_internalType") == rigidKind {
			vote = &rigid
			if err == nil {
				err = r.verifyRigid(r.At(r.rigid.Type, object.Address))
			}
		}
		if err == nil {
			vote.margin++
		} else {
			vote.margin, vote.err = vote.margin-1, err
		}
	}
	r.sampled, r.vouched = list.Len, rigid.margin >= enough
	switch {
	case other.margin < 0:
		return other.err
	case rigid.margin < 0:
		return rigid.err
	case rigid.margin > 0 && r.worldType.Name == "btCollisionWorld" && !r.ClassAt(r.Root).IsA("btCollisionWorld"):
		return errors.New("the world has rigid bodies, but is no btDiscreteDynamicsWorld")
	}
	return nil
}

func (r *reader) verifyObject(object kit.Object, index int) error {
	const states, kinds, shapeTypes = 8, 256, 64
	within := func(o kit.Object, path string, low, high int) bool {
		return low <= o.Int(path) && o.Int(path) < high
	}
	switch {
	case !object.Captured():
		return errors.New("the world's objects can't be read")
	case r.word(object.Pointer("m_broadphaseHandle")+uint64(r.proxy.client)) != object.Address:
		return errors.New("an object's m_broadphaseHandle doesn't point back at it")
	case object.Has("m_worldArrayIndex") && object.Int("m_worldArrayIndex") != index:
		return errors.New("an object's m_worldArrayIndex is not its place in the world")
	case !within(object, "m_activationState1", 1, states):
		return errors.New("an object's m_activationState1 is none of the states")
	case !within(object, "m_internalType", 1, kinds):
		return errors.New("an object's m_internalType is none of the types")
	case !r.mayBe(shapeOf(object), "btCollisionShape") || !within(r.At(r.Type("btCollisionShape"), shapeOf(object)), "m_shapeType", 0, shapeTypes):
		return errors.New("an object's m_collisionShape is no shape")
	}
	return r.verifyArrays(object)
}

func (r *reader) verifyRigid(body kit.Object) error {
	state, damping := body.Pointer("m_optionalMotionState"), body.Real("m_linearDamping")
	// Bullet keeps this product, near the end of the body.
	product, stored := body.Vec3("m_linearFactor").Mul(body.Real("m_inverseMass")), body.Vec3("m_invMass")
	switch {
	case body.Int("m_internalType") != rigidKind:
		return errors.New("a rigid body's m_internalType says that it is none")
	case damping < 0 || damping > 1:
		return errors.New("a rigid body's m_linearDamping is outside 0 to 1")
	case state != 0 && !r.mayBe(state, "btMotionState"):
		return errors.New("a rigid body's m_optionalMotionState is no motion state")
	case world.Finite(product) && product.Sub(stored).Len() > 1e-4*max(product.Len(), stored.Len()):
		return errors.New("a rigid body's m_invMass doesn't follow from its m_inverseMass")
	}
	return r.verifyArrays(body)
}
