package ui

import "github.com/physbed/physbed/world"

func init() { tools = append(tools, hostTool) }

// hostTool grabs a body that a studio's host is simulating.
func hostTool(w *window, at pointer) *gesture {
	if !at.ctrl || !w.app.Hosted() {
		return nil
	}
	hit, _ := at.view.Pick(at.x, at.y)
	if hit.Ref.Kind != world.KindBody {
		return nil
	}
	lens := at.view.Camera.Lens(at.view.Size)
	_, _, depth, _ := lens.Project(hit.Point)
	point := at.view.Frame.Body(hit.Ref.ID).Inverse().Apply(hit.Point)
	return &gesture{
		selects: true,
		move: func(now pointer) {
			lens := now.view.Camera.Lens(now.view.Size)
			w.app.PullInHost(hit.Ref.ID, point, lens.Unproject(now.x, now.y, depth))
		},
		release: func(pointer) { w.app.LetGoInHost() },
	}
}
