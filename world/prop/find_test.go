package prop

import (
	"testing"

	"pgregory.net/rapid"
)

func TestAPathFindsWhatDecodingEveryFieldWould(t *testing.T) {
	pair := &Type{Name: "Pair", Kind: Struct, Size: 8, Fields: []Field{{Name: "id", Type: i32}, {Name: "low", Type: i32, Offset: 4}}}
	untagged := bodyType()
	untagged.Fields[6] = Field{Offset: 48, Type: pair}
	holder := &Type{Name: "Holder", Kind: Struct, Size: 56, Bases: []Base{{Type: pair, Offset: 4}}, Fields: []Field{
		{Name: "whole", Type: pair, Offset: 12}, untagged.Fields[4],
	}}
	heap := NewHeap([]Object{
		{bodyType(), 0x1000, bodyData(2, 0x2001, 0x4000)}, {untagged, 0x2000, bodyData(1, 0x3000, 0x4000)},
		{holder, 0x3000, bodyData(3, 0x1000, 0)}, {f32, 0x4000, pack([]float32{4, 5, 6})},
		{untagged, 0x5000, bodyData(1, 0x9000, 0)[:44]}, {pair, 0x6000, pack([]int32{1, 2, 3, 4})},
	})
	steps := []string{"next", "next", "id", "mass", "at", "y", "[1]", "low", "flags", "samples", "whole", "real", "Base", "Pair", "(struct 6)", "none"}
	rapid.Check(t, func(t *rapid.T) {
		path := ""
		for _, step := range rapid.SliceOfN(rapid.SampledFrom(steps), 1, 4).Draw(t, "steps") {
			path = JoinPath(path, step)
			for _, object := range heap {
				got, found := object.Node("", heap).Find(path)
				wanted, there := withoutFields(object.Node("", heap)).Find(path)
				if found != there || got.Name != wanted.Name || got.String() != wanted.String() {
					t.Fatalf("%s in the %s is %q (found: %v), and in its tree %q (%v)", path, object.Type.Name, got, found, wanted, there)
				}
			}
		}
	})
}

func withoutFields(n Node) Node {
	child := n.Child
	n.fields, n.Child = nil, func(i int) Node { return withoutFields(child(i)) }
	return n
}
