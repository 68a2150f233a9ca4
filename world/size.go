package world

import (
	"reflect"

	"github.com/samber/lo"

	"github.com/physbed/physbed/world/prop"
)

// Size estimates the bytes that a frame holds of its own, leaving out the definitions and meshes that frames share.
func (f *Frame) Size() int {
	size := int(reflect.TypeFor[Frame]().Size()) + len(f.Raw.Data) + sliceSize(f.Bodies) + sliceSize(f.Joints) + sliceSize(f.Cloths) + sliceSize(f.Contacts) + sliceSize(f.Pairs) +
		sliceSize(f.Casts) + sliceSize(f.Events) + sliceSize(f.Timers) + sliceSize(f.Counters) + sliceSize(f.Lines) + sliceSize(f.Owned)
	f.EachRaw(func(_ Ref, raw *prop.Object) { size += len(raw.Data) })
	for i := range f.Bodies {
		size += sliceSize(f.Bodies[i].Properties)
	}
	return size + lo.SumBy(f.Cloths, func(c Cloth) int { return sliceSize(c.Points) + sliceSize(c.Velocities) }) +
		lo.SumBy(f.Owned, func(o prop.Object) int { return len(o.Data) }) + lo.SumBy(f.Log, func(line string) int { return len(line) })
}

func sliceSize[T any](items []T) int { return cap(items) * int(reflect.TypeFor[T]().Size()) }
