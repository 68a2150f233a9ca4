package rules

import (
	"math"

	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

// FrictionMode is how two shapes' frictions are mixed, or empty when that is unknown.
func (e *Engine) FrictionMode(a, b *world.Shape) world.Combine {
	return chooseMode(e.Friction, a.FrictionCombine, b.FrictionCombine)
}

// RestitutionMode is how two shapes' restitutions are mixed, or empty when that is unknown.
func (e *Engine) RestitutionMode(a, b *world.Shape) world.Combine {
	return chooseMode(e.Restitution, a.RestitutionCombine, b.RestitutionCombine)
}

// CombinedFriction is the coefficient of a contact between two shapes.
func (e *Engine) CombinedFriction(a, b *world.Shape) world.Opt[float64] {
	return combineKnown(e.FrictionMode(a, b), a.Friction, b.Friction)
}

// CombinedRestitution is the restitution of a contact between two shapes.
func (e *Engine) CombinedRestitution(a, b *world.Shape) world.Opt[float64] {
	return combineKnown(e.RestitutionMode(a, b), a.Restitution, b.Restitution)
}

// Precedence is KHR_physics_rigid_bodies' order: where two shapes ask for different modes, the earlier wins.
var Precedence = []world.Combine{
	world.CombineAverage, world.CombineMinimum, world.CombineMaximum, world.CombineMultiply, world.CombineGeometricMean,
}

func chooseMode(engine, a, b world.Combine) world.Combine {
	return lo.FindOrElse(Precedence, engine, func(mode world.Combine) bool { return mode == a || mode == b })
}

func combineKnown(mode world.Combine, a, b world.Opt[float64]) world.Opt[float64] {
	if mode == "" || !a.Known || !b.Known {
		return world.Opt[float64]{}
	}
	return world.Some(Combine(mode, a.Value, b.Value))
}

// Combine mixes two coefficients. An unknown mode multiplies.
func Combine(mode world.Combine, a, b float64) float64 {
	switch mode {
	case world.CombineAverage:
		return (a + b) / 2
	case world.CombineMinimum:
		return min(a, b)
	case world.CombineMaximum:
		return max(a, b)
	case world.CombineGeometricMean:
		return math.Sqrt(a * b)
	default:
		return a * b
	}
}
