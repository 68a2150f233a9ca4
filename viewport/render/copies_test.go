package render

import (
	"slices"
	"testing"

	"github.com/physbed/physbed/world"
)

func TestCopiesPastTheBudgetAreBoxesAndTheLargestIsNot(t *testing.T) {
	// The wedge, with enough empty triangles to use a hundredth of the budget.
	shape := shapeOf(world.TriangleMesh, world.Vec3{1, 1, 1}, 0)
	shape.Mesh = &world.Mesh{Vertices: wedge.Vertices, Triangles: append(make([][3]uint32, bigMeshTriangles-1), wedge.Triangles...)}
	small, large := shape, shape
	small.Scale, large.Scale = world.Vec3{0.5, 0.5, 0.5}, world.Vec3{1.5, 1.5, 1.5}
	bodies := []world.Body{bodyOf(0, world.Vec3{-6, -6, 0}, small)}
	for id := range world.ID(copyTrianglesInSoftware / bigMeshTriangles) {
		bodies = append(bodies, bodyOf(id+1, world.Vec3{-6, 4, 0}, shape))
	}
	picture := drawing(t, flatView(frameOf(append(bodies, bodyOf(999, world.Vec3{}, large))...)))
	var software bool
	var notes []string
	inspect(sharedRenderer(t), func(p *painter) { software, notes = p.software, slices.Clone(p.sketch.Notes) })
	if !software {
		t.Skip("a GPU has a larger budget")
	}
	if want := []string{"Drawing 1 of the smallest detailed meshes as boxes: zoom in, or isolate one"}; !slices.Equal(notes, want) {
		t.Errorf("the notes are %q", notes)
	}
	if !isAwake(pixelAt(picture, -4.3, -5.2)) || isAwake(pixelAt(picture, -3.7, -5.2)) {
		t.Error("the smallest copy doesn't fill its bounds exactly")
	}
	if !isAwake(pixelAt(picture, 1, 1)) || isAwake(pixelAt(picture, 5, 2.5)) {
		t.Error("the largest copy is not a wedge")
	}
}
