package bulletfile

import (
	"bytes"
	"encoding/binary"
	"math"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/bulletconv"
	"github.com/physbed/physbed/world/prop"
	"github.com/samber/lo"
)

// view reads a value by the names of its fields. Layouts differ between versions,
// so what is missing is the zero view, which reads as zero.
type view struct {
	t    *prop.Type
	data []byte // to the end of the array that the value is in
}

func viewOf(t *prop.Type, data []byte) view {
	if t == nil || t.Size == 0 || len(data) < t.Size {
		return view{}
	}
	return view{t, data}
}

func (v view) exists() bool { return v.t != nil }

func (v view) member(field prop.Field) view {
	return viewOf(field.Type, v.data[field.Offset:field.Offset+field.Type.Size])
}

// get returns the first of the named fields that there is. It looks into a first
// field that is a struct, which is how the format spells a base class.
func (v view) get(names ...string) view {
	for ; v.exists() && len(v.t.Fields) > 0; v = v.first() {
		for _, name := range names {
			for _, field := range v.t.Fields {
				if field.Name == name {
					return v.member(field)
				}
			}
		}
	}
	return view{}
}

func (v view) first() view {
	if !v.exists() || len(v.t.Fields) == 0 {
		return view{}
	}
	return v.member(v.t.Fields[0])
}

// at indexes an array field, or a struct that only wraps one.
func (v view) at(i int) view {
	if v.exists() && v.t.Kind == prop.Struct {
		v = v.first()
	}
	if !v.exists() || v.t.Kind != prop.Array || i >= v.t.Len {
		return view{}
	}
	return viewOf(v.t.Elem, v.data[i*v.t.Elem.Size:])
}

func (v view) integer() int64 {
	if !v.exists() {
		return 0
	}
	n, _ := prop.Field{Type: v.t}.Read(v.data)
	return n
}

func (v view) unsigned() uint64 {
	if !v.exists() {
		return 0
	}
	n, _ := prop.Field{Type: v.t, Attrs: prop.Attrs{Flags: true}}.Read(v.data)
	return uint64(n)
}

func (v view) set() bool { return v.integer() != 0 }

func (v view) maybe() world.Opt[float64] {
	switch {
	case !v.exists() || v.t.Kind != prop.Float:
	case v.t.Size == 4:
		return world.Some(prop.Widen(binary.LittleEndian.Uint32(v.data)))
	case v.t.Size == 8:
		return world.Some(math.Float64frombits(binary.LittleEndian.Uint64(v.data)))
	}
	return world.Opt[float64]{}
}

func (v view) number() float64 { return v.maybe().Value }

func (v view) vector() world.Vec3 {
	return world.Vec3{v.at(0).number(), v.at(1).number(), v.at(2).number()}
}

func (v view) maybeVector() world.Opt[world.Vec3] {
	return world.Opt[world.Vec3]{Value: v.vector(), Known: v.exists()}
}

func (v view) quaternion() world.Quat { return world.Quat{V: v.vector(), W: v.at(3).number()} }

func (v view) pose() world.Pose {
	if !v.exists() {
		return world.At(world.Vec3{})
	}
	rows := v.rows()
	return world.Pose{Position: v.get("m_origin").vector(), Rotation: world.QuatFromRows(rows[0], rows[1], rows[2])}
}

// rows reads the basis of a transform.
func (v view) rows() *[3]world.Vec3 {
	basis := v.get("m_basis")
	return &[3]world.Vec3{basis.at(0).vector(), basis.at(1).vector(), basis.at(2).vector()}
}

// follow returns what a pointer points at.
func (f *file) follow(pointer view) view {
	target := f.byAddress[pointer.unsigned()]
	return viewOf(target.Type, target.Data)
}

// items returns the array that a pointer points at, cut to what is there.
func (f *file) items(pointer view, count int64) []view {
	array := f.follow(pointer)
	if !array.exists() || count <= 0 {
		return nil
	}
	count = min(count, int64(len(array.data)/array.t.Size))
	if !f.spend(int(count)) {
		return nil
	}
	return lo.Times(int(count), func(i int) view { return view{array.t, array.data[i*array.t.Size:]} })
}

func (f *file) text(pointer view) string {
	const longest = 4096
	data := f.follow(pointer).data
	text, _, _ := bytes.Cut(data[:min(len(data), longest)], []byte{0})
	return string(text)
}

func (f *file) convex(shape view) bulletconv.Convex {
	return bulletconv.Convex{
		Dimensions: shape.get("m_implicitShapeDimensions").vector(),
		Scaling:    shape.get("m_localScaling").maybeVector().Or(world.Vec3{1, 1, 1}),
		Margin:     shape.get("m_collisionMargin").number(),
		UpAxis:     int(shape.get("m_upAxis", "m_upIndex").integer()),
		Single:     !f.double,
	}
}
