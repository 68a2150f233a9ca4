package render

import (
	"fmt"
	"image"
	"math"
	"slices"
	"unsafe"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/physbed/physbed/viewport"
	"github.com/physbed/physbed/viewport/internal/hud"
	"github.com/physbed/physbed/viewport/internal/palette"
	"github.com/physbed/physbed/viewport/internal/sketch"
	"github.com/physbed/physbed/world"
)

// painter is the renderer's state. Only the renderer's thread touches it.
type painter struct {
	software bool
	programs programs
	models   *library
	queue    *queue
	scene    scene
	swept    []item
	sketch   sketch.Sketch
	canvas   hud.Canvas
	nothing  *world.Frame
	drawn    drawn

	plain, smooth, mask       target
	maskPixels                image.Gray
	draftShadows, fineShadows shadowMap

	uniformBuffer, strokeBuffer uint32
	skyArray, strokeArray       uint32

	// These are of the picture in progress.
	view  *viewport.View
	eye   eye
	draft bool
}

// eye is the camera's [sight].
type eye struct {
	viewport.Lens
	quality
}

// quality says how much detail is given up. Its lengths are in pixels.
type quality struct {
	slack     float64 // may be lost from a mesh
	speck     float64 // a shape with a smaller radius is a point
	small     float64 // one with a smaller radius has no edges, and is lit only at its vertices
	roundness float64 // scales the size that picks a level of detail
}

var (
	fineQuality  = quality{slack: 1.5, speck: 1.2, small: 4, roundness: 1}
	draftQuality = quality{slack: 6, speck: 1.8, small: 9, roundness: 0.6}
)

// scale is the most pixels that a unit covers anywhere in a sphere.
func (e *eye) scale(center world.Vec3, radius float64) float64 {
	depth := center.Dot(e.Forward) - radius
	if near := e.Distance * sketch.NearShare; depth < near {
		depth = near
	}
	return e.PixelsPerUnit(depth)
}

func (e *eye) tolerance(center world.Vec3, radius float64) float64 {
	return e.slack / e.scale(center, radius)
}

func newPainter(software bool) *painter {
	p := &painter{
		software: software, programs: programs{linked: map[programKey]*program{}}, models: newLibrary(), nothing: world.NewFrame(),
		plain:  target{colorFormat: gl.RGBA8, withDepth: true},
		smooth: target{colorFormat: gl.RGBA8, withDepth: true, samples: 4},
		mask:   target{colorFormat: gl.R8},

		draftShadows: shadowMap{size: 1024}, fineShadows: shadowMap{size: 2048},
	}
	p.queue = newQueue(p.models)
	gl.GenBuffers(1, &p.uniformBuffer)
	gl.GenBuffers(1, &p.strokeBuffer)
	gl.GenVertexArrays(1, &p.skyArray)
	gl.GenVertexArrays(1, &p.strokeArray)
	gl.PixelStorei(gl.PACK_ALIGNMENT, 1)
	gl.BlendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ZERO, gl.ONE)
	gl.VertexAttrib4f(attributeNormal, 0, 1, 0, 0) // for geometry that has only positions
	return p
}

// hugePicture is the pixels beyond which extra samples would take too much memory.
const hugePicture = 4096 * 2304

func (p *painter) paint(view *viewport.View, picture *image.RGBA) error {
	if view.Frame == nil {
		view.Frame = p.nothing
	}
	if !(view.Camera.Distance > 0 && view.Camera.FovY > 0) { //nolint:staticcheck // NaN compares false both ways
		view.Camera = viewport.FirstCamera(view.Frame, view.Size)
	}
	p.view, p.draft, p.queue.drawn = view, view.Draft && p.software, 0
	p.eye = eye{Lens: view.Camera.Lens(view.Size), quality: fineQuality}
	if p.draft {
		p.eye.quality = draftQuality
	}
	changed := !p.scene.matches(view)
	if changed {
		p.scene.build(view, p.models)
	}

	p.programs.look = lookOf(view)
	p.sketch.Draw(view, &p.scene.special)
	p.swept = sweptShapes(p.swept[:0], view, p.models)
	if !p.isDrawn() {
		p.drawWorld()
	}
	outlined := p.drawMask()
	p.plain.read(gl.RGBA, picture.Pix)
	p.annotate(picture, outlined)

	if p.queue.reset(); changed {
		p.models.sweep()
	}
	return p.failure()
}

// drawn is what the plain target holds.
type drawn struct {
	setup          drawnSetup
	inScene, onTop []sketch.Stroke
	swept          []item
}

type drawnSetup struct {
	scene    int
	eye      eye
	look     look
	overlays viewport.Overlay
}

// isDrawn reports whether the last picture differed only in outlines and labels,
// as when the cursor moves over a still scene. If not, it notes this one.
func (p *painter) isDrawn() bool {
	last, setup := &p.drawn, drawnSetup{p.scene.serial, p.eye, p.programs.look, p.view.Overlays}
	if last.setup == setup && slices.Equal(last.inScene, p.sketch.InScene) && slices.Equal(last.onTop, p.sketch.OnTop) && slices.Equal(last.swept, p.swept) {
		return true
	}
	*last = drawn{setup, append(last.inScene[:0], p.sketch.InScene...), append(last.onTop[:0], p.sketch.OnTop...), append(last.swept[:0], p.swept...)}
	return false
}

func (p *painter) drawWorld() {
	size := p.view.Size
	gl.Enable(gl.DEPTH_TEST)
	gl.DepthFunc(gl.LEQUAL)
	gl.DepthMask(true)
	gl.Disable(gl.BLEND)
	lighting := p.prepareLight()
	surface := &p.smooth
	if p.draft || size.X*size.Y > hugePicture {
		surface = &p.plain
	}
	surface.bind(size)
	gl.Clear(gl.DEPTH_BUFFER_BIT) // the sky covers the rest
	p.drawSolids(lighting)
	p.drawStrokes()
	if surface != &p.plain {
		p.plain.bind(size)
		copyFramebuffer(surface.framebuffer, p.plain.framebuffer, size, gl.COLOR_BUFFER_BIT)
	}
}

func (p *painter) failure() error {
	code := gl.GetError()
	if code != gl.NO_ERROR {
		p.drawn.setup = drawnSetup{}
	}
	switch {
	case p.programs.err != nil:
		return p.programs.err
	case code == gl.OUT_OF_MEMORY:
		return fmt.Errorf("the graphics driver ran out of memory at %dx%d; try a smaller picture", p.view.Size.X, p.view.Size.Y)
	case code != gl.NO_ERROR:
		return fmt.Errorf("the graphics driver failed with OpenGL error %#x; try a smaller picture, or update the driver", code)
	}
	return nil
}

// draftShadowItems is the most shapes that cast shadows in a draft.
const draftShadowItems = 3000

// prepareLight updates the shadow map and the uniforms, and returns the variant that uses them.
func (p *painter) prepareLight() (lighting variant) {
	view := p.view
	uniforms := []sceneUniforms{newUniforms(&p.eye.Lens, p.programs.look, view.Frame.Settings)}
	shadows, sampling := &p.fineShadows, variantShadow|variantSoft
	if p.draft {
		shadows, sampling = &p.draftShadows, variantShadow
	}
	if view.Overlays&(viewport.Shadows|viewport.Wireframe) == viewport.Shadows && !view.Camera.Flat &&
		(!p.draft || len(p.scene.items) <= draftShadowItems) {
		if sun, ok := fitSun(&p.scene, view.Camera, p.programs.look.sun(), shadows.size); ok {
			p.updateShadows(shadows, sun)
			uniforms[0].setShadow(&sun, &p.eye.Lens)
			lighting = sampling
		}
	}
	gl.BindBufferBase(gl.UNIFORM_BUFFER, 0, p.uniformBuffer)
	upload(gl.UNIFORM_BUFFER, uniforms, gl.STREAM_DRAW)
	return lighting
}

// enqueue returns nil for an item that is out of sight.
func (p *painter) enqueue(it *item, s style) *instance {
	at := p.eye.Relative(it.position)
	if !p.eye.Sees(at, it.radius) {
		return nil
	}
	scale := p.eye.scale(at, it.radius)
	if it.radius*scale < p.eye.speck {
		return p.queue.push(p.queue.specks, 0, it.instance(at))
	}
	if it.radius*scale < p.eye.small && s != styleGlass {
		s = styleSmall
	}
	if s < styleScenery {
		s |= layerAt(at.Dot(p.eye.Forward) / p.eye.Distance)
	}
	placed := p.queue.add(it, at, scale*p.eye.roundness, s)
	if math.IsInf(it.radius, 1) {
		placed.spreadPlane(at, p.eye.Distance)
	}
	return placed
}

func (p *painter) drawSolids(lighting variant) {
	wireframe := p.view.Overlays.Has(viewport.Wireframe)
	p.queue.reset()
	for _, items := range [][]item{p.scene.items, p.swept} {
		for i := range items {
			it, s := &items[i], style(0)
			switch {
			case wireframe || it.color.A < 255:
				s = styleGlass
			case it.static:
				s = styleScenery
			}
			if placed := p.enqueue(it, s); placed != nil && wireframe {
				placed.color.A = 10
			}
		}
	}
	p.queue.send()
	gl.PointSize(2)
	batches := p.queue.batches
	glass := slices.IndexFunc(batches, func(b batch) bool { return b.style&styleGlass != 0 })
	if glass < 0 {
		glass = len(batches)
	}
	for i := range batches[:glass] {
		p.drawBatch(&batches[i], lighting)
	}

	gl.DepthMask(false)
	gl.Disable(gl.CULL_FACE)
	p.programs.use("sky", 0)
	gl.BindVertexArray(p.skyArray)
	gl.DrawArrays(gl.TRIANGLES, 0, 3)

	gl.Enable(gl.BLEND)
	gl.Enable(gl.POLYGON_OFFSET_FILL) // glass wins where it lies on a solid
	gl.PolygonOffset(-1, -2)
	for i := range batches[glass:] {
		p.drawBatch(&batches[glass+i], variantGlass)
	}
	gl.Disable(gl.POLYGON_OFFSET_FILL)
}

func (p *painter) drawBatch(b *batch, v variant) {
	g, glass := b.geometry, v == variantGlass
	strength := g.edgeStrength
	switch {
	case g == p.queue.specks:
		v = variantSmall | variantSpeck
	case g.pieces != nil && glass && p.view.Overlays.Has(viewport.Wireframe):
		v = variantMask // which has one flat colour
		gl.PolygonMode(gl.FRONT_AND_BACK, gl.LINE)
		defer gl.PolygonMode(gl.FRONT_AND_BACK, gl.FILL)
	case g.pieces != nil:
		v |= variantFacets
	case glass:
		for lane := range 3 {
			strength[lane] = min(2*strength[lane], 1)
		}
	}
	if b.style&styleScenery != 0 {
		v |= variantScenery
	} else {
		v &^= variantSoft // the shadows that are noticed lie on scenery
	}
	if b.style&styleSmall != 0 {
		v |= variantSmall
	}
	gl.Uniform4f(p.programs.use("solid", v).edgeStrength, strength[0], strength[1], strength[2], strength[3])
	p.queue.draw(b, &p.eye, glass)
}

func (p *painter) drawStrokes() {
	a, b, c := depthToClip(&p.eye.Lens)
	draw := func(strokes []sketch.Stroke, test uint32, opacity float32) {
		if len(strokes) == 0 {
			return
		}
		gl.Uniform4f(p.programs.use("stroke", 0).depthToClip, float32(a), float32(b), float32(c), opacity)
		gl.BindVertexArray(p.strokeArray)
		gl.BindBuffer(gl.ARRAY_BUFFER, p.strokeBuffer)
		upload(gl.ARRAY_BUFFER, strokes, gl.STREAM_DRAW)
		var s sketch.Stroke
		floatAttribute(0, 4, unsafe.Sizeof(s), unsafe.Offsetof(s.From))
		floatAttribute(1, 4, unsafe.Sizeof(s), unsafe.Offsetof(s.To))
		colorAttribute(2, unsafe.Sizeof(s), unsafe.Offsetof(s.Color))
		for attribute := range uint32(3) {
			gl.VertexAttribDivisor(attribute, 1)
		}
		gl.DepthFunc(test)
		gl.DrawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, int32(len(strokes)))
	}
	gl.Disable(gl.CULL_FACE)
	draw(p.sketch.InScene, gl.GREATER, 0.28)
	draw(p.sketch.InScene, gl.LEQUAL, 1)
	draw(p.sketch.OnTop, gl.ALWAYS, 1)
}

// drawMask draws the silhouettes of what is outlined, through all else. It reports whether there are any.
func (p *painter) drawMask() bool {
	view, drawn := p.view, false
	for i, refs := range [][]world.Ref{{view.Hover}, view.Highlighted, view.Selection} {
		p.queue.reset()
		for _, ref := range refs {
			items := p.scene.itemsOf(ref)
			for j := range items {
				if placed := p.enqueue(&items[j], 0); placed != nil {
					placed.color = palette.Color{R: uint8(hud.Hovered) + uint8(i)}
				}
			}
		}
		if len(p.queue.batches) == 0 {
			continue
		}
		if !drawn {
			drawn = true
			p.beginMask()
		}
		p.queue.send()
		for j := range p.queue.batches {
			p.queue.draw(&p.queue.batches[j], &p.eye, false)
		}
	}
	return drawn
}

func (p *painter) beginMask() {
	size := p.view.Size
	if !p.draft && 2*max(size.X, size.Y) <= MaxSide && size.X*size.Y <= hugePicture {
		size = size.Mul(2)
	}
	p.mask.bind(size)
	gl.Disable(gl.BLEND)
	gl.Clear(gl.COLOR_BUFFER_BIT)
	p.programs.use("solid", variantMask)
}

// annotate draws what is flat on the screen.
func (p *painter) annotate(picture *image.RGBA, outlined bool) {
	view := p.view
	p.canvas.Begin(picture, palette.ThemeOf(view.LightTheme), view.Ratio())
	if outlined {
		size, pixels := p.mask.size, p.maskPixels.Pix[:0]
		p.maskPixels = image.Gray{Pix: slices.Grow(pixels, size.X*size.Y)[:size.X*size.Y], Stride: size.X, Rect: image.Rectangle{Max: size}}
		p.mask.read(gl.RED, p.maskPixels.Pix)
		p.canvas.Outlines(&p.maskPixels)
	}
	p.canvas.Labels(p.sketch.Labels)
	notes := p.sketch.Notes
	const roomyWidth, roomyHeight = 300, 200
	if view.Overlays.Has(viewport.Legend) && float64(view.Size.X) >= roomyWidth*view.Ratio() && float64(view.Size.Y) >= roomyHeight*view.Ratio() {
		p.canvas.Legend(p.scene.legend)
		p.canvas.Gizmo(&p.eye.Lens)
		if view.Overlays.Has(viewport.Grid) {
			notes = slices.Insert(notes, 0, gridScale(view.Camera, view.Frame.Settings))
		}
	}
	p.canvas.Notes(notes)
}
