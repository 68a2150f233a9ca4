package names

import (
	"slices"
	"strings"
	"sync"

	"github.com/physbed/physbed/snoopclient/kit"
	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/physbed/physbed/snoopclient/schema"
	"github.com/physbed/physbed/world/prop"
)

// objects reads the game's own objects by its debug info, as they are now. Any goroutine may use it.
type objects struct {
	space memory.Space
	// info is indexed only when it is first wanted, since that is slow for a large game.
	info func() (*schema.DebugInfo, error)

	mutex   sync.Mutex
	classes *kit.Classes
	types   map[string]*prop.Type
}

func newObjects(target *kit.Target) *objects {
	return &objects{
		space: target.Space, classes: kit.NewClasses(target.Space), types: map[string]*prop.Type{},
		info: sync.OnceValues(func() (*schema.DebugInfo, error) {
			if schema.IsBinary(target.Schema) {
				return schema.ReadDWARF(target.Schema)
			}
			return schema.ReadDWARF(slices.DeleteFunc(target.ProgramFiles(), isSystemLibrary)...)
		}),
	}
}

func isSystemLibrary(path string) bool {
	return strings.Contains(path, "/lib/") && strings.Contains(path, ".so")
}

func (o *objects) classAt(address uint64) *kit.Class {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.classes.At(address)
}

func (o *objects) typeNamed(name string) *prop.Type {
	info, err := o.info()
	o.mutex.Lock()
	defer o.mutex.Unlock()
	t, known := o.types[name]
	if !known && err == nil && info.Defines(name) {
		if types, err := info.Extract(name); err == nil {
			types.DescribeContainers()
			t, _ = types.Type(name)
		}
	}
	o.types[name] = t
	return t
}

// at reads an object as its real class. One with no vtable is read as the declared class, if that is named.
func (o *objects) at(address uint64, declared string) prop.Object {
	if class := o.classAt(address); class != nil {
		address, declared = address-class.Top, class.Name
	}
	if declared == "" {
		return prop.Object{}
	}
	if t := o.typeNamed(declared); t != nil {
		if data := make([]byte, t.Size); memory.Fill(o.space, address, data) {
			return prop.Object{Type: t, Address: address, Data: data}
		}
	}
	return prop.Object{}
}

// Resolve implements [prop.Resolver].
func (o *objects) Resolve(address uint64, size int) (prop.Object, bool) {
	const minSize, maxSize = 256, 1 << 20 // the size of a C string is unknown
	if whole := o.at(address, ""); len(whole.Data) >= size && whole.Captured() {
		return whole, true
	}
	ranges := []memory.Range{{Address: address, Data: make([]byte, min(max(size, minSize), maxSize))}}
	err := o.space.Read(ranges)
	return prop.Object{Address: address, Data: ranges[0].Data}, err == nil && len(ranges[0].Data) > 0
}

// field reads "health", or "Entity::health" of an object that has no vtable.
func (o *objects) field(address uint64, path string) (prop.Node, bool) {
	declared := ""
	if at := strings.LastIndex(path, "::"); at >= 0 {
		declared, path = path[:at], path[at+2:]
	}
	object := o.at(address, declared)
	if !object.Captured() {
		return prop.Node{}, false
	}
	return object.Node("", o).Find(path)
}
