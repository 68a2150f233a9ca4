package fork

import (
	"github.com/physbed/physbed/sandbox/internal/bullet"
	"github.com/physbed/physbed/world"
)

// Cast fills in the hits of rays and of convex shapes' sweeps. One that Bullet can't take misses.
func (w *World) Cast(casts []world.Cast) {
	var asked []bullet.Cast
	var owners []*world.Cast
	for i := range casts {
		if cast, ok := w.castIn(&casts[i]); ok {
			asked, owners = append(asked, cast), append(owners, &casts[i])
		}
	}
	w.engine.Cast(asked)
	for i, cast := range asked {
		if cast.Hit != bullet.None {
			owners[i].Hit = &world.Hit{
				Body: w.ids[cast.Hit], Fraction: cast.Fraction, Normal: cast.Normal, Position: world.Some(w.space.pointOut(cast.Position)),
			}
		}
	}
}

func (w *World) castIn(cast *world.Cast) (bullet.Cast, bool) {
	made := bullet.Cast{
		From: w.space.poseIn(world.At(cast.From)), To: w.space.pointIn(cast.To),
		Shape: bullet.None, Ignore: bullet.None, Filter: w.filter(cast.Group, cast.Mask),
	}
	if len(cast.Ignores) > 0 {
		made.Ignore = w.placeOf(cast.Ignores[0]).number
	}
	if shape := cast.Shape; shape != nil {
		if made.Shape, _ = w.addShape(shape, true); made.Shape == bullet.None || shape.Type == world.Plane {
			return made, false
		}
		made.From = w.space.poseIn(world.At(cast.From).Mul(shape.Pose))
		made.To = w.space.pointIn(cast.To.Add(shape.Position))
	}
	return made, modest(made.From.Position, made.To) && made.From.Position.Sub(made.To).Len() > smallest
}
