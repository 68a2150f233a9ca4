package prop

import (
	"cmp"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestFindingInAnObjectAgreesWithItsTree(t *testing.T) {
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
			var shortcut Shortcut
			for _, object := range heap {
				got, found := object.Find(path, heap)
				wanted, there := object.Node("", heap).Find(path)
				if value, ok := shortcut.Number(object, path, heap); ok && !reflect.DeepEqual(value, wanted.Value) {
					t.Fatalf("the shortcut to %s in the %s gives %+v, and its tree %+v", path, object.Type.Name, value, wanted.Value)
				}
				if found != there || got.Name != wanted.Name || got.String() != wanted.String() {
					t.Fatalf("%s in the %s is %q (found: %v), and in its tree %q (%v)", path, object.Type.Name, got, found, wanted, there)
				}
			}
		}
	})
}

func TestTheShortcutReachesThroughPointersAndIntoVectors(t *testing.T) {
	untagged := bodyType()
	untagged.Fields = slices.Delete(untagged.Fields, 6, 7)
	heap := NewHeap([]Object{{untagged, 0x1000, bodyData(2, 0x2001, 0)}, {untagged, 0x2000, bodyData(1, 0, 0)}})
	for _, path := range []string{"mass", "at.y", "next.mass", "next.at.z"} {
		want, _ := heap[0].Node("", heap).Find(path)
		if got, ok := new(Shortcut).Number(heap[0], path, heap); !ok || !reflect.DeepEqual(got, want.Value) {
			t.Errorf("%s is %+v (%v), want %+v", path, got, ok, want.Value)
		}
	}
}

func TestAHeapIsInTheOrderOfAStableSort(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var objects []Object
		for i, n := range rapid.SliceOf(rapid.IntRange(0, 30)).Draw(t, "objects") {
			objects = append(objects, Object{&Type{Size: i}, uint64(1 + n/3), make([]byte, n%3)})
		}
		want := slices.SortedStableFunc(slices.Values(objects), func(a, b Object) int {
			return cmp.Or(cmp.Compare(a.Address, b.Address), len(a.Data)-len(b.Data))
		})
		if got := NewHeap(objects); !slices.EqualFunc(got, want, func(a, b Object) bool { return a.Type == b.Type }) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
