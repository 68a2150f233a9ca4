package render

import (
	"math"
	"strconv"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/physbed/physbed/viewport"
	"github.com/physbed/physbed/viewport/internal/palette"
	"github.com/physbed/physbed/viewport/internal/sketch"
	"github.com/physbed/physbed/world"
)

// sceneUniforms mirrors the Scene block of scene.glsl, which explains it.
type sceneUniforms struct {
	toClip, toShadow             mgl32.Mat4
	rayCenter, rayRight, rayDown mgl32.Vec4
	up, sun                      mgl32.Vec4
	gridU, gridV, gridNormal     mgl32.Vec4
	gridColor, gridOrigin        mgl32.Vec4
	axisUColor, axisVColor       mgl32.Vec4
	zenith, horizon, nadir       mgl32.Vec4
	screen                       mgl32.Vec4
}

func vec4(v world.Vec3, w float64) mgl32.Vec4 {
	return mgl32.Vec4{float32(v[0]), float32(v[1]), float32(v[2]), float32(w)}
}

func colorVec4(c palette.Color) mgl32.Vec4 {
	return mgl32.Vec4{float32(c.R), float32(c.G), float32(c.B), float32(c.A)}.Mul(1.0 / 255)
}

// depthToClip gives a, b and c of z = a + b/depth + c*depth. A perspective view has no far plane.
func depthToClip(lens *viewport.Lens) (a, b, c float64) {
	if lens.Flat {
		return 0, 0, 1 / lens.FlatDepth()
	}
	const beforeSky = 1 - 1e-6
	return beforeSky, -2 * lens.Distance * sketch.NearShare, 0
}

func newUniforms(view *viewport.View, lens *viewport.Lens) sceneUniforms {
	theme := palette.ThemeOf(view.LightTheme)
	_, up, _ := lens.Ground()
	width, height := float64(view.Size.X), float64(view.Size.Y)
	spanX, spanY := width/2/lens.Focal, height/2/lens.Focal
	a, b, c := depthToClip(lens)
	zRow, wRow := vec4(lens.Forward.Mul(a), b), vec4(lens.Forward, 0)
	haze := max(12*lens.Distance, 100/view.Frame.Settings.MetersPerUnit)
	u := sceneUniforms{rayCenter: vec4(lens.Forward, 0), sun: vec4(sunDirection(lens.Camera), 0)}
	if lens.Flat {
		spanX, spanY, haze = spanX*lens.Distance, spanY*lens.Distance, 1e4*lens.Distance
		zRow, wRow = vec4(lens.Forward.Mul(c), 0), mgl32.Vec4{3: 1}
		u.rayCenter[3] = 1
		u.sun = vec4(lens.Upward.Mul(0.45).Sub(lens.Right.Mul(0.3)).Sub(lens.Forward).Normalize(), 0)
	}
	u.toClip = mgl32.Mat4FromRows(vec4(lens.Right.Mul(1/spanX), 0), vec4(lens.Upward.Mul(-1/spanY), 0), zRow, wRow)
	u.rayRight, u.rayDown = vec4(lens.Right.Mul(spanX), 0), vec4(lens.Upward.Mul(-spanY), 0)
	u.up = vec4(up, haze)
	u.zenith, u.horizon, u.nadir = colorVec4(theme.Zenith), colorVec4(theme.Horizon), colorVec4(theme.Nadir)
	u.zenith[3] = 1.0 / 255
	u.screen = mgl32.Vec4{float32(width), float32(height), float32(0.65 * view.Ratio())}
	u.setGrid(lens)
	if view.Overlays.Has(viewport.Grid) {
		u.gridColor = colorVec4(theme.Grid)
	}
	return u
}

// gridCell is a power of ten that gives some 3 to 30 cells across the picture.
func gridCell(camera viewport.Camera) float64 {
	return math.Pow(10, math.Floor(math.Log10(camera.Distance/3.5)))
}

func (u *sceneUniforms) setGrid(lens *viewport.Lens) {
	across, normal, along := lens.Ground()
	if lens.Flat && math.Abs(lens.Forward.Dot(along)) > 0.99 {
		normal, along = along, normal
	}
	cell, eye := gridCell(lens.Camera), lens.Position()
	eyeU, eyeV := eye.Dot(across)/cell, eye.Dot(along)/cell
	u.gridU, u.gridV = vec4(across.Mul(1/cell), math.Mod(eyeU, 10)), vec4(along.Mul(1/cell), math.Mod(eyeV, 10))
	u.gridNormal, u.gridOrigin = vec4(normal, eye.Dot(normal)), vec4(world.Vec3{eyeU, eyeV}, 0)
	for axis, color := range palette.Axes {
		if across[axis] != 0 {
			u.axisUColor = colorVec4(color)
		} else if along[axis] != 0 {
			u.axisVColor = colorVec4(color)
		}
	}
}

func (u *sceneUniforms) setShadow(sun *sunView, lens *viewport.Lens) {
	toTexture := mgl32.Translate3D(0.5, 0.5, 0.5).Mul4(mgl32.Scale3D(0.5, 0.5, 0.5))
	u.toShadow = toTexture.Mul4(sun.toClip(lens.Relative(sun.origin).Mul(-1)))
	u.sun[3], u.screen[3] = float32(sun.texel()), 1/float32(sun.size)
}

// gridScale says how big the grid's cells are.
func gridScale(camera viewport.Camera, settings *world.Settings) string {
	length, unit := gridCell(camera), settings.LengthUnit()
	if unit == "m" || unit == "cm" || unit == "mm" {
		switch meters := length * settings.MetersPerUnit; {
		case meters < 0.009:
			length, unit = meters*1000, "mm"
		case meters < 0.9:
			length, unit = meters*100, "cm"
		case meters < 900:
			length, unit = meters, "m"
		default:
			length, unit = meters/1000, "km"
		}
	}
	return "Grid: " + strconv.FormatFloat(length, 'g', 5, 64) + " " + unit
}
