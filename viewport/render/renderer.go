// Package render draws a [viewport.View] into an image with OpenGL 3.3, with or
// without a display. It may import world, viewport and the shaders.
package render

import (
	"errors"
	"fmt"
	"image"
	"regexp"
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/go-gl/gl/v3.3-core/gl"
	"github.com/samber/lo"

	"github.com/physbed/physbed/viewport"
	"github.com/physbed/physbed/viewport/internal/egl"
)

// Context is an OpenGL 3.3 core context. Its methods are called on the renderer's thread.
type Context interface {
	MakeCurrent() error
	Release()
	ProcAddress(name string) unsafe.Pointer
}

// MaxSide is the most pixels that a picture may have on a side.
const MaxSide = 8192

// Renderer owns a thread and a context on it. Any goroutine may use it.
type Renderer struct {
	jobs      chan func(*painter)
	closing   chan struct{}
	closeOnce sync.Once
	stopped   chan struct{}
	name      string
	legend    atomic.Pointer[[]viewport.LegendRow]
}

// New starts a renderer on a context that needs no display. Where there is none
// it calls fallback, if that is not nil, for one such as a hidden window's.
func New(fallback func() (Context, error)) (*Renderer, error) {
	renderer, err := start(&egl.Context{})
	if err != nil && fallback != nil {
		if context, windowErr := fallback(); windowErr == nil {
			renderer, err = start(context)
		} else {
			err = fmt.Errorf("%w (trying a window: %w)", err, windowErr)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("drawing needs OpenGL 3.3, and %w; update the graphics driver, or install Mesa, "+
			"which can draw in software (on Debian or Ubuntu: apt install libegl1 libgl1-mesa-dri)", err)
	}
	return renderer, nil
}

func start(context Context) (*Renderer, error) {
	r := &Renderer{jobs: make(chan func(*painter)), closing: make(chan struct{}), stopped: make(chan struct{})}
	started := make(chan error)
	go r.serve(context, started)
	return r, <-started
}

func (r *Renderer) serve(context Context, started chan<- error) {
	runtime.LockOSThread()
	defer close(r.stopped)
	if err := context.MakeCurrent(); err != nil {
		started <- err
		return
	}
	defer context.Release()
	if err := loadFunctions(context); err != nil {
		started <- err
		return
	}
	r.name = gl.GoStr(gl.GetString(gl.RENDERER))
	p := newPainter(r.Software())
	started <- nil
	for {
		select {
		case job := <-r.jobs:
			job(p)
		case <-r.closing:
			return
		}
	}
}

// functions guards go-gl's function pointers, which all renderers share.
var functions struct {
	sync.Mutex
	loaded bool
}

func loadFunctions(context Context) error {
	functions.Lock()
	defer functions.Unlock()
	if !functions.loaded {
		if err := gl.InitWithProcAddrFunc(context.ProcAddress); err != nil {
			return fmt.Errorf("the driver lacks %w", err)
		}
	}
	var major, minor int32
	gl.GetIntegerv(gl.MAJOR_VERSION, &major)
	gl.GetIntegerv(gl.MINOR_VERSION, &minor)
	if major*10+minor < 33 {
		return fmt.Errorf("the driver has only %s", gl.GoStr(gl.GetString(gl.VERSION)))
	}
	functions.loaded = true
	return nil
}

// Name is the driver's name for what draws, such as a GPU's model.
func (r *Renderer) Name() string { return r.name }

// Software reports whether drawing is done by the CPU, and so is slow.
func (r *Renderer) Software() bool { return softwareName.MatchString(r.name) }

var softwareName = regexp.MustCompile(`(?i)llvmpipe|softpipe|swiftshader|software|basic render`)

// Draw makes a view's picture. It draws into reuse if that is of the right size.
func (r *Renderer) Draw(view viewport.View, reuse *image.RGBA) (*image.RGBA, error) {
	if err := CheckSize(view.Size); err != nil {
		return nil, err
	}
	picture := reuse
	if bounds := (image.Rectangle{Max: view.Size}); picture == nil || picture.Rect != bounds || picture.Stride != 4*view.Size.X {
		picture = image.NewRGBA(bounds)
	}
	done := make(chan error)
	select {
	case r.jobs <- func(p *painter) {
		err := p.paint(&view, picture)
		r.legend.Store(new(p.legend))
		done <- err
	}:
	case <-r.stopped:
		return nil, errors.New("the renderer is closed")
	}
	if err := <-done; err != nil {
		return nil, err
	}
	return picture, nil
}

// LegendAt finds the row of the last picture's legend that is at a pixel.
func (r *Renderer) LegendAt(pixel image.Point) (viewport.LegendRow, bool) {
	return lo.Find(lo.FromPtr(r.legend.Load()), func(row viewport.LegendRow) bool { return pixel.In(row.Area) })
}

// CheckSize explains a size that can't be drawn.
func CheckSize(size image.Point) error {
	if min(size.X, size.Y) < 1 || max(size.X, size.Y) > MaxSide {
		return fmt.Errorf("a picture can't be %dx%d; each side must be from 1 to %d pixels", size.X, size.Y, MaxSide)
	}
	return nil
}

// Close waits for the picture in progress, and releases the context.
func (r *Renderer) Close() {
	r.closeOnce.Do(func() { close(r.closing) })
	<-r.stopped
}
