package gltf

import (
	"cmp"
	"encoding/json"
	"math"
	"reflect"
	"slices"

	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

// What glTF has no place for goes into extras, in the file's own metres and axes. Blender shows them as custom properties.

// extras may hold anything at all, so what doesn't fit is passed over.
type extras[T any] struct{ value *T }

func (e extras[T]) MarshalJSON() ([]byte, error) { return json.Marshal(e.value) }

func (e *extras[T]) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &e.value) != nil {
		e.value = nil
	}
	return nil
}

type sceneExtras struct {
	Note       string           `json:"note,omitempty"`
	Gravity    *world.Vec3      `json:"physbedGravity,omitempty"`
	Systems    []string         `json:"physbedGroups,omitempty"` // collision systems, by bit
	FilterRule world.FilterRule `json:"physbedFilterRule,omitempty"`
	LayerPairs [][2]int         `json:"physbedLayerPairs,omitzero"`
	LayerNames []string         `json:"physbedLayerNames,omitempty"`
	Cloths     []clothExtras    `json:"physbedCloths,omitempty"`
}

func (w *Writer) fillSceneExtras(x *sceneExtras) {
	settings := w.first.Settings
	x.Systems, x.FilterRule, x.LayerPairs, x.LayerNames = systemNames(settings), settings.FilterRule, settings.LayerPairs, settings.LayerNames
	x.Gravity = w.vector(settings.Gravity)
	for i := range w.first.Cloths {
		cloth := w.clothExtras(&w.first.Cloths[i])
		if _, err := json.Marshal(cloth); err != nil {
			w.warnings.Add("the cloth %.60q is left out: it has numbers that are not finite", w.first.Cloths[i].Label())
			continue
		}
		x.Cloths = append(x.Cloths, cloth)
	}
	w.rejected = map[world.ID][]world.ID{}
	for _, verdict := range w.first.Verdicts {
		if !verdict.Accepted {
			w.rejected[verdict.A] = append(w.rejected[verdict.A], verdict.B)
		}
	}
}

func (x sceneExtras) restoreSettings(settings *world.Settings) {
	if x.Systems != nil {
		settings.FilterRule = world.FilterBoth
	}
	if slices.Contains(world.SettingsFields.Find("filterRule").Choices, string(x.FilterRule)) {
		settings.FilterRule = x.FilterRule
	}
	settings.LayerPairs, settings.LayerNames = x.LayerPairs, x.LayerNames
}

// vector converts a velocity or an acceleration.
func (w *Writer) vector(v world.Opt[world.Vec3]) *world.Vec3 {
	if !v.Known || !fits(v.Value) {
		return nil
	}
	return new(w.global(world.At(v.Value)).Position)
}

// number scales a value, and leaves it out if it is unknown or not finite.
func number(value world.Opt[float64], scale float64) *float64 {
	return finite(value.Or(math.NaN()) * scale)
}

func pointer[T any](value world.Opt[T]) *T {
	if !value.Known {
		return nil
	}
	return &value.Value
}

type nodeExtras struct {
	ID             *world.ID   `json:"physbedId,omitempty"` // marks a body, also a static one
	Asset          string      `json:"physbedAsset,omitempty"`
	Owner          string      `json:"physbedOwner,omitempty"`
	Asleep         bool        `json:"physbedAsleep,omitempty"`
	NeverSleep     bool        `json:"physbedNeverSleep,omitempty"`
	Disabled       bool        `json:"physbedDisabled,omitempty"`
	CCD            bool        `json:"physbedCcd,omitempty"`
	Ignores        []world.ID  `json:"physbedIgnores,omitempty"`
	LinearDamping  *float64    `json:"physbedLinearDamping,omitempty"`
	AngularDamping *float64    `json:"physbedAngularDamping,omitempty"`
	LinearFactor   *world.Vec3 `json:"physbedLinearFactor,omitempty"`
	AngularFactor  *world.Vec3 `json:"physbedAngularFactor,omitempty"`
	Gravity        *world.Vec3 `json:"physbedGravity,omitempty"`
	SleepLinear    *float64    `json:"physbedSleepLinearSpeed,omitempty"`
	SleepAngular   *float64    `json:"physbedSleepAngularSpeed,omitempty"`

	Margin           *float64 `json:"physbedMargin,omitempty"`
	GroupIndex       int      `json:"physbedGroupIndex,omitempty"`
	Layer            *int     `json:"physbedLayer,omitempty"`
	OneSided         *bool    `json:"physbedOneSided,omitempty"`
	RollingFriction  *float64 `json:"physbedRollingFriction,omitempty"`
	SpinningFriction *float64 `json:"physbedSpinningFriction,omitempty"`
	FrictionCombine  string   `json:"physbedFrictionCombine,omitempty"`

	Articulated   bool      `json:"physbedArticulated,omitempty"`
	BreakImpulse  *float64  `json:"physbedBreakImpulse,omitempty"`
	JointFriction *float64  `json:"physbedFriction,omitempty"`
	Mimics        *world.ID `json:"physbedMimics,omitempty"` // a joint, counted from 1
	MimicFactor   *float64  `json:"physbedMimicMultiplier,omitempty"`
	MimicOffset   *float64  `json:"physbedMimicOffset,omitempty"`
}

func (x nodeExtras) orNil() *nodeExtras {
	if reflect.ValueOf(x).IsZero() {
		return nil
	}
	return &x
}

func (w *Writer) bodyExtras(body *world.Body) *nodeExtras {
	factor := func(v world.Opt[world.Vec3]) *world.Vec3 {
		if !v.Known || !fits(v.Value) {
			return nil
		}
		turn := w.upright.Mat4().Mat3()
		for i, lane := range turn { // A quarter turn only swaps the axes.
			turn[i] = float64(int(lane*lane + 0.5))
		}
		return new(turn.Mul3x1(v.Value))
	}
	damping := func(value world.Opt[float64]) *float64 {
		if value.Known {
			value.Value = w.engine().ShareLostInASecond(value.Value, cmp.Or(w.first.Dt.Value, 1.0/60))
		}
		return number(value, 1)
	}
	return &nodeExtras{
		ID: &body.ID, Asset: body.Asset, Owner: body.Owner, Asleep: body.Asleep, NeverSleep: body.NeverSleep, Disabled: !w.engine().InWorld(body),
		CCD: body.CCD, Ignores: slices.Concat(body.Ignores, w.rejected[body.ID]), Gravity: w.vector(body.Gravity),
		LinearDamping: damping(body.LinearDamping), AngularDamping: damping(body.AngularDamping),
		LinearFactor: factor(body.LinearFactor), AngularFactor: factor(body.AngularFactor),
		SleepLinear: number(body.SleepLinearSpeed, w.metres), SleepAngular: number(body.SleepAngularSpeed, 1),
	}
}

func (x nodeExtras) restoreBody(body *world.Body) {
	body.Asset, body.Owner, body.Asleep, body.NeverSleep, body.Disabled = x.Asset, x.Owner, x.Asleep, x.NeverSleep, x.Disabled
	body.CCD, body.Ignores, body.Gravity = x.CCD, x.Ignores, optional(x.Gravity)
	body.LinearDamping, body.AngularDamping = optional(x.LinearDamping), optional(x.AngularDamping)
	body.LinearFactor, body.AngularFactor = optional(x.LinearFactor), optional(x.AngularFactor)
	body.SleepLinearSpeed, body.SleepAngularSpeed = optional(x.SleepLinear), optional(x.SleepAngular)
}

func (w *Writer) shapeExtras(shape *world.Shape) *nodeExtras {
	x := nodeExtras{
		Margin: number(shape.Margin, w.metres), GroupIndex: shape.GroupIndex, Layer: pointer(shape.Layer),
		RollingFriction: number(shape.RollingFriction, w.metres), SpinningFriction: number(shape.SpinningFriction, w.metres),
	}
	if w.engine().OneSided(shape).Value {
		x.OneSided = new(true)
	}
	if mode := cmp.Or(shape.FrictionCombine, w.engine().Friction); mode == world.CombineGeometricMean {
		x.FrictionCombine = string(mode)
	}
	return x.orNil()
}

func (x nodeExtras) restoreShape(shape *world.Shape) {
	shape.Margin, shape.GroupIndex, shape.Layer, shape.OneSided = optional(x.Margin), x.GroupIndex, optional(x.Layer), optional(x.OneSided)
	shape.RollingFriction, shape.SpinningFriction = optional(x.RollingFriction), optional(x.SpinningFriction)
	shape.FrictionCombine = cmp.Or(shape.FrictionCombine, combineOf(x.FrictionCombine))
}

// jointExtras takes the ids that joints will have when the file is read.
func (w *Writer) jointExtras(def *world.JointDef, newIDs map[world.ID]world.ID) *nodeExtras {
	unitOf := func(joint *world.JointDef) float64 {
		if joint.Type == world.HingeJoint {
			return 1
		}
		return w.metres
	}
	x := nodeExtras{
		Articulated: def.Articulated, BreakImpulse: number(def.BreakImpulse, w.metres), JointFriction: number(def.Friction, w.metres*w.metres/unitOf(def)),
	}
	if leader, kept := newIDs[def.Mimic.Value.Joint]; def.Mimic.Known && kept {
		x.Mimics, x.MimicOffset = &leader, finite(def.Mimic.Value.Offset*unitOf(def))
		x.MimicFactor = finite(def.Mimic.Value.Multiplier * unitOf(def) / unitOf(w.first.Joint(def.Mimic.Value.Joint).JointDef))
	}
	return x.orNil()
}

func (x nodeExtras) restoreJoint(def *world.JointDef) {
	def.Articulated, def.BreakImpulse, def.Friction = x.Articulated, optional(x.BreakImpulse), optional(x.JointFriction)
	if x.Mimics != nil {
		def.Mimic = world.Some(world.Mimic{Joint: *x.Mimics, Multiplier: lo.FromPtrOr(x.MimicFactor, 1), Offset: lo.FromPtrOr(x.MimicOffset, 0)})
	}
}

type clothExtras struct {
	ID          world.ID       `json:"id"`
	Name        string         `json:"name,omitempty"`
	Asset       string         `json:"asset,omitempty"`
	Owner       string         `json:"owner,omitempty"`
	Points      []world.Vec3   `json:"points"`
	Velocities  []world.Vec3   `json:"velocities,omitempty"`
	Triangles   [][3]uint32    `json:"triangles,omitempty"`
	Links       [][2]uint32    `json:"links,omitempty"`
	RestLengths []float64      `json:"restLengths,omitempty"`
	Masses      []float64      `json:"masses,omitempty"`
	Anchors     []anchorExtras `json:"anchors,omitempty"`
	Stiffness   *float64       `json:"stiffness,omitempty"`
	Damping     *float64       `json:"damping,omitempty"`
	Friction    *float64       `json:"friction,omitempty"`
	Margin      *float64       `json:"margin,omitempty"`
	Iterations  *int           `json:"iterations,omitempty"`
	Group       *uint64        `json:"group,omitempty"`
	Mask        *uint64        `json:"mask,omitempty"`
}

type anchorExtras struct {
	Point    uint32     `json:"point"`
	Body     world.ID   `json:"body"`
	Position world.Vec3 `json:"position"`
}

func each[T, U any](items []T, convert func(T) U) (converted []U) {
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

func (w *Writer) clothExtras(c *world.Cloth) clothExtras {
	global := func(v world.Vec3) world.Vec3 { return w.global(world.At(v)).Position }
	return clothExtras{
		ID: c.ID, Name: c.Name, Asset: c.Asset, Owner: c.Owner, Points: each(c.Points, global), Velocities: each(c.Velocities, global),
		Triangles: c.Triangles, Links: c.Links, Masses: c.Masses,
		RestLengths: each(c.RestLengths, func(length float64) float64 { return length * w.metres }),
		Anchors: each(c.Anchors, func(a world.ClothAnchor) anchorExtras {
			if a.Body == world.NoBody {
				return anchorExtras{a.Point, a.Body, global(a.Position)}
			}
			return anchorExtras{a.Point, a.Body, a.Position.Mul(w.metres)}
		}),
		Stiffness: pointer(c.Stiffness), Damping: pointer(c.Damping), Friction: pointer(c.Friction), Margin: number(c.Margin, w.metres),
		Iterations: pointer(c.Iterations), Group: pointer(c.Group), Mask: pointer(c.Mask),
	}
}

func (im *importer) readCloths(cloths []clothExtras) {
	taken := map[world.ID]bool{}
	for _, x := range cloths {
		cloth := world.Cloth{ID: x.ID, Points: x.Points, Velocities: x.Velocities, ClothDef: &world.ClothDef{
			Name: x.Name, Asset: x.Asset, Owner: x.Owner, Triangles: x.Triangles, Links: x.Links, RestLengths: x.RestLengths, Masses: x.Masses,
			Anchors:   each(x.Anchors, func(a anchorExtras) world.ClothAnchor { return world.ClothAnchor(a) }),
			Stiffness: optional(x.Stiffness), Damping: optional(x.Damping), Friction: optional(x.Friction), Margin: optional(x.Margin),
			Iterations: optional(x.Iterations), Group: optional(x.Group), Mask: optional(x.Mask),
		}}
		if err := cloth.Validate(); err != nil {
			im.warnings.Add("the cloth %.60q is left out: %v", cloth.Label(), err)
			continue
		}
		if taken[x.ID] || im.frame.Body(x.ID) != nil || x.ID < -world.MaxID || x.ID > world.MaxID {
			im.warnings.Add("the cloth %.60q is left out: its id is in use or too large", cloth.Label())
			continue
		}
		taken[x.ID] = true
		im.frame.Cloths = append(im.frame.Cloths, cloth)
	}
}
