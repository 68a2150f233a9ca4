// Package geom is the geometry of shapes: convex hulls, triangles to draw or
// export, a tree for finding a mesh's triangles, and distance and cast queries.
// Of physbed it imports only world.
package geom

import (
	"runtime"
	"sync"
	"weak"

	"github.com/physbed/physbed/world"
)

// meshCache holds something derived from each mesh for as long as the mesh
// lives. The value must not point at the mesh.
type meshCache[T any] struct {
	entries sync.Map // weak.Pointer[world.Mesh] to *meshEntry[T]
}

type meshEntry[T any] struct {
	once  sync.Once
	value T
}

func (c *meshCache[T]) get(mesh *world.Mesh, derive func(*world.Mesh) T) T {
	key := weak.Make(mesh)
	stored, found := c.entries.Load(key)
	if !found {
		if stored, found = c.entries.LoadOrStore(key, new(meshEntry[T])); !found {
			runtime.AddCleanup(mesh, func(key weak.Pointer[world.Mesh]) { c.entries.Delete(key) }, key)
		}
	}
	entry := stored.(*meshEntry[T])
	entry.once.Do(func() { entry.value = derive(mesh) })
	return entry.value
}
