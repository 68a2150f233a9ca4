// Package bullet reads the worlds of Bullet 2 and 3, in single or double
// precision, from a game that was not changed in any way. It may import kit,
// memory, bulletconv and world.
package bullet

import (
	"context"
	"errors"
	"path"
	"regexp"
	"runtime"
	"strings"

	"github.com/physbed/physbed/snoopclient/kit"
	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/physbed/physbed/world/bulletconv"
	"github.com/physbed/physbed/world/prop"
)

// versions have built-in layouts. That of 3.24 is also that of 3.25.
var versions = []string{"3.24", "3.21", "3.17", "3.09", "2.89", "2.79"}

var engine = &kit.Engine{
	Name: "bullet",
	// The second marker is a profiler's label, which a build without type information keeps.
	Markers: []string{"btCollisionWorld", "performDiscreteCollisionDetection"},
	Roots: []string{
		"btCollisionWorld", "btCollisionObject", "btRigidBody", "btCollisionShape", "btTypedConstraint",
		"btCollisionDispatcher", "btPersistentManifold", "btBroadphasePair", "btOverlappingPairCache",
		"btMultiBody", "btMultiBodyConstraint", "btSoftBody", "btSequentialImpulseConstraintSolver",
		"btKinematicCharacterController", "btRaycastVehicle", "btDefaultMotionState",
	},
	Core:     []string{"btCollisionWorld", "btRigidBody"},
	Layouts:  layoutNames(),
	Describe: describe,
	Find:     kit.ByVtable("btCollisionWorld", looksAlive),
	ByVtable: true,
	Explain:  explain,
	Open:     open,
	Remedy: "snoop a build that has debug info for Bullet, or give --schema FILE: such a build, " +
		"or what `physbed reflect -p BUILD_DIR --root btCollisionWorld -o FILE` writes",
}

func init() { kit.Register(engine.Adapter()) }

// OwnWorld reads a btCollisionWorld of our own process.
func OwnWorld(address uint64) (kit.World, error) {
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" { // on both, the Bullet that cgo links aligns its classes to 16 bytes
		return engine.OpenOwn(kit.MinGW, address)
	}
	return engine.OpenOwn(kit.SystemV, address)
}

func layoutNames() []string {
	var names []string
	for _, version := range versions {
		names = append(names, "bullet-"+version+"-float", "bullet-"+version+"-double")
	}
	return names
}

// describe adds to a type what its layout can't say.
func describe(t *prop.Type) {
	bulletconv.NameValues(t)
	hideUnset(t)
	for i := range t.Fields {
		if isArray(t) && t.Fields[i].Name == "m_data" {
			t.Fields[i].LengthField = "m_size"
		}
	}
}

func isArray(t *prop.Type) bool { return strings.HasPrefix(t.Name, "btAlignedObjectArray<") }

// looksAlive tells a world from a stray copy of its vtable pointer without
// trusting any layout: a world points at its dispatcher and its broad phase.
func looksAlive(target *kit.Target, address uint64) bool {
	ranges := []memory.Range{{Address: address, Data: make([]byte, 128)}}
	if target.Space.Read(ranges) != nil {
		return false
	}
	for at := pointerSize; at+pointerSize <= len(ranges[0].Data); at += pointerSize {
		if class := target.Classes.At(kit.Pointer(ranges[0].Data, at)); class.IsA("btDispatcher") || class.IsA("btBroadphaseInterface") {
			return true
		}
	}
	return false
}

var libraryName = regexp.MustCompile(`^libBulletCollision[^.]*\.so\.(\d+\.\d+)$`)

// nameWithVersion takes the version from the library's name. Bullet keeps none in memory.
func nameWithVersion(mappings []memory.Mapping) string {
	for _, mapping := range mappings {
		if match := libraryName.FindStringSubmatch(path.Base(mapping.Path)); match != nil {
			return "bullet " + match[1]
		}
	}
	return "bullet"
}

// explain tells a Bullet with no type information, whose worlds can't be found, from a game that has no world yet.
func explain(_ context.Context, target *kit.Target) error {
	if target.Holds("btCollisionWorld") || target.Classes.HasPublished() {
		return nil
	}
	return errors.New("its Bullet is built with -fno-rtti and has no symbols, so its world can't be found; " +
		"snoop a build that isn't stripped, or publish the world with the SDK's physbed::Root")
}
