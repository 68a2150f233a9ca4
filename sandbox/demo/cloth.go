package demo

import (
	"github.com/physbed/physbed/sandbox"
	"github.com/physbed/physbed/sandbox/internal/kit"
	"github.com/physbed/physbed/world"
)

func init() {
	scenes = append(scenes, Scene{
		Name: "cloth", Title: "A cloth goes NaN", order: 6, build: cloth,
		LookFor: "The banner shivers, explodes and vanishes. Find the first frame with a NaN, then compare its stiffness with the curtain's.",
	})
}

func cloth(s *kit.Scene) sandbox.Game {
	const height, columns, rows = 2.6, 12, 14
	s.Floor(3.5, 2.5)
	s.Static("rail", world.Vec3{}, kit.At(0, height+0.08, 0, kit.Box(2.2, 0.04, 0.04)),
		kit.At(-2.15, height/2, 0, kit.Box(0.05, height/2+0.04, 0.05)), kit.At(2.15, height/2, 0, kit.Box(0.05, height/2+0.04, 0.05)))
	hang := func(name string, left, stiffness float64) {
		sheet := s.Sheet(name, world.Vec3{left, height, 0}, alongX.Mul(1.5), world.Vec3{0, -1.5, 1}, columns, rows)
		clear(sheet.Masses[:columns])
		sheet.Asset, sheet.Stiffness, sheet.Damping = "props/"+name+".cloth", world.Some(stiffness), world.Some(0.005)
	}
	hang("curtain", -1.8, 0.9)
	hang("banner", 0.3, BannerStiffness) // the fault: above 1, each correction overshoots
	return sandbox.Game{}
}

var BannerStiffness = 2.1
