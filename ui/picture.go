package ui

import (
	"image"
	"sync"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"
	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/physbed/physbed/viewport"
	"github.com/physbed/physbed/viewport/render"
	"github.com/physbed/physbed/workbench/work"
)

// slowDraw is the time beyond which moving pictures are drafts.
var slowDraw = 35 * time.Millisecond

const (
	// settleAfter is how long the picture must hold still to be drawn in full again.
	settleAfter = 250 * time.Millisecond
	// warmUpDrawings may each compile shaders for seconds, in which a demo's fault would go by unseen.
	warmUpDrawings = 8
)

// picture is the 3D view. Its renderer draws on another thread into two images
// by turns, and only when something has changed.
type picture struct {
	widget.BaseWidget
	window *window
	raster *canvas.Raster
	controls
	presenter

	// renderer is made by the first drawing, off the main goroutine.
	renderer func() (*render.Renderer, error)
	ready    *render.Renderer
	failure  string

	shown, spare *image.RGBA
	last         viewport.View // of the last drawing begun
	ratio        float64       // pixels to one of the toolkit's units
	stale        bool          // the view has changed since the last drawing began
	drawing      bool
	closed       bool
	drawn        int // all drawings so far
	framesDrawn  int // those that were of another frame than the one before
	waitUntil    time.Time
	lastCost     time.Duration
	lastDrawn    time.Time
	fullCost     time.Duration // of the last drawing that was no draft
}

func newPicture(w *window) *picture {
	p := &picture{window: w, ratio: 1, shown: image.NewRGBA(image.Rect(0, 0, 1, 1))}
	p.held, p.driving = map[fyne.KeyName]bool{}, map[fyne.KeyName]float64{}
	p.renderer = sync.OnceValues(func() (*render.Renderer, error) { return render.New(newHiddenWindow) })
	p.raster = canvas.NewRaster(p.paint)
	p.raster.ScaleMode = canvas.ImageScaleFastest
	p.ExtendBaseWidget(p)
	return p
}

func (p *picture) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(p.raster) }

// Resize tells the size early, so that the first camera fits it.
func (p *picture) Resize(size fyne.Size) {
	if size == p.Size() {
		return
	}
	p.BaseWidget.Resize(size)
	p.window.app.Picture.SetSize(image.Pt(int(float64(size.Width)*p.ratio+0.5), int(float64(size.Height)*p.ratio+0.5)))
}

// paint is called while Fyne draws the window, with the picture's size in pixels.
func (p *picture) paint(width, height int) image.Image {
	p.hookMouse()
	p.painted += min(p.unpainted, 1)
	p.unpainted, p.textureDropped = 0, false
	if size := image.Pt(width, height); p.stale || size != p.last.Size {
		p.window.app.Scope.Post(func() { p.afterPaint(size) })
	}
	return p.shown
}

// afterPaint goes on with a drawing that waited for the window, at the size that the window wants.
func (p *picture) afterPaint(size image.Point) {
	p.ratio = float64(size.X) / float64(max(p.Size().Width, 1))
	p.window.app.Picture.SetSize(size)
	p.draw()
}

func (p *picture) invalidate() {
	if !p.stale {
		p.stale = true
		p.window.app.Scope.Post(p.draw) // after the rest of this change
	}
}

// giveWay holds a slow picture back for a moment. In software it would take
// every core from the panels, which can answer much sooner.
func (p *picture) giveWay() {
	const moment = 80 * time.Millisecond
	if p.lastCost > 2*moment {
		p.waitUntil = time.Now().Add(moment)
		p.window.app.Scope.After(moment, p.draw)
	}
}

// view is what the picture shows.
func (p *picture) view() viewport.View {
	view := p.window.app.View()
	view.PixelRatio = p.ratio
	return view
}

func (p *picture) draw() {
	if p.window.app.Session() == nil {
		p.last.Frame, p.stale = nil, false
	}
	if !p.stale || p.drawing || p.closed || p.unpainted > 1 || time.Now().Before(p.waitUntil) {
		return
	}
	view, into := p.view(), p.spare
	if view.Size.X < 1 || view.Size.Y < 1 {
		return
	}
	moved := view.Frame != p.last.Frame || view.Camera != p.last.Camera || view.Size != p.last.Size
	view.Draft = p.fullCost > slowDraw && time.Since(p.lastDrawn) < settleAfter && (moved || p.last.Draft)
	// The first drawing also compiles shaders, and one where little changed is reused.
	telling := moved && !view.Draft && p.drawn > 0
	if view.Frame != p.last.Frame {
		p.framesDrawn++
	}
	p.last = view
	p.stale, p.drawing = false, true
	p.window.app.Player.Hold(p.drawn < warmUpDrawings)
	p.window.app.Scope.Go(func(job *work.Scope) error {
		renderer, err := p.renderer()
		began := time.Now()
		if err == nil {
			into, err = renderer.Draw(view, into)
		}
		cost := time.Since(began)
		job.Post(func() {
			if p.ready, p.lastCost = renderer, cost; telling {
				p.fullCost = cost
			}
			p.show(into, err)
		})
		return nil
	})
}

// struggling reports whether the user is moving the camera over a picture that is slow to draw.
func (p *picture) struggling() bool { return p.last.Draft && time.Since(p.steered) < settleAfter }

func (p *picture) show(drawn *image.RGBA, err error) {
	p.drawing = false
	p.window.app.Player.Hold(false)
	if err != nil || p.failure != "" {
		p.failure = ""
		p.window.refreshSoon()
	}
	if err != nil {
		p.failure = "The picture can't be drawn: " + err.Error()
		return
	}
	p.shown, p.spare, p.lastDrawn = drawn, p.shown, time.Now()
	p.drawn++
	draft := p.last.Draft
	if draft {
		p.settleLater()
	}
	if p.struggling() {
		glfw.PollEvents() // the next drawing would wait for Fyne to, or start from where the mouse was a while ago
	}
	p.draw() // first, so that the renderer works while this one is presented
	p.present(draft)
}

func (p *picture) settleLater() {
	drawn := p.drawn
	p.window.app.Scope.After(settleAfter, func() {
		if p.drawn == drawn && !p.drawing {
			p.invalidate()
		}
	})
}

// close stops the renderer, which must be done while its context still exists.
func (p *picture) close() {
	if p.closed {
		return
	}
	p.closed = true
	p.letGo()
	if p.ready != nil {
		p.ready.Close()
	}
}
