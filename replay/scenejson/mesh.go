package scenejson

import "github.com/physbed/physbed/world"

// storedMesh has the keys of both kinds of mesh: triangles, or a grid of heights.
type storedMesh struct {
	Vertices  []world.Vec3 `scene:"vertices"`
	Triangles [][3]uint32  `scene:"triangles"`
	Grid      world.Grid   `scene:""`
	Heights   []float64    `scene:"heights"`
	Extra     world.Extra
}

func readMesh(d *decoder, name string) *world.Mesh {
	var stored storedMesh
	d.peek()
	start := d.at
	d.read(&stored)
	mesh := &world.Mesh{Vertices: stored.Vertices, Triangles: stored.Triangles}
	err := mesh.Validate()
	if stored.Heights != nil {
		mesh, err = world.NewHeightfield(stored.Grid, stored.Heights)
	}
	if err != nil {
		d.at = start
		d.fail("%v", err)
	}
	mesh.Name, mesh.Extra = name, stored.Extra
	return mesh
}

func writeMesh(e *encoder, mesh *world.Mesh) {
	stored := storedMesh{Vertices: mesh.Vertices, Triangles: mesh.Triangles, Extra: mesh.Extra}
	if mesh.Grid != nil {
		stored = storedMesh{Grid: *mesh.Grid, Extra: mesh.Extra}
		for _, vertex := range mesh.Vertices {
			stored.Heights = append(stored.Heights, vertex[1])
		}
	}
	e.write(&stored)
}
