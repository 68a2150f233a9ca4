package ui

import (
	"fmt"
	"io"
	"log"
	"unsafe"

	"fyne.io/fyne/v2"
	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/physbed/physbed/viewport/render"
)

const withoutWindow = "`physbed info SOURCE` and `physbed render SOURCE -o FILE.png` work without a window"

// checkDisplay makes sure that a window can open, since Fyne panics when one can't.
func checkDisplay() error {
	if err := findDisplay(); err != nil {
		return fmt.Errorf("%w; %s", err, withoutWindow)
	}
	var err error
	quietly(func() { err = tryGLFW(func() error { hintFlatWindow(); return nil }) })
	if err != nil {
		return fmt.Errorf("the display can't be opened; check that DISPLAY names one that is running. %s", withoutWindow)
	}
	return nil
}

// hintFlatWindow spares Fyne's next window the buffers that it would clear for each repaint, and never use.
func hintFlatWindow() {
	glfw.DefaultWindowHints()
	glfw.WindowHint(glfw.DepthBits, 0)
	glfw.WindowHint(glfw.StencilBits, 0)
}

// quietly keeps a library from logging what is no use to the user.
func quietly(run func()) {
	defer log.SetOutput(log.Writer())
	log.SetOutput(io.Discard)
	run()
}

// fitScreen shrinks a window that was last used on a larger screen, or that the display's scale has enlarged.
func (w *window) fitScreen() {
	monitor := glfw.GetPrimaryMonitor()
	if monitor == nil || monitor.GetVideoMode() == nil || len(glfw.GetMonitors()) > 1 {
		return
	}
	mode, canvas := monitor.GetVideoMode(), w.frame.Canvas()
	if fitted := canvas.Size().Min(fyne.NewSize(float32(mode.Width)/canvas.Scale(), float32(mode.Height)/canvas.Scale())); fitted != canvas.Size() {
		w.frame.Resize(fitted)
	}
}

// tryGLFW starts GLFW, which reports a missing display only by a later panic.
func tryGLFW(use func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	if err := glfw.Init(); err != nil {
		return err
	}
	return use()
}

// hiddenWindow is an OpenGL context for the renderer, where it can't make its own.
type hiddenWindow struct{ *glfw.Window }

func (h hiddenWindow) MakeCurrent() error                   { h.MakeContextCurrent(); return nil }
func (hiddenWindow) Release()                               { glfw.DetachCurrentContext() }
func (hiddenWindow) ProcAddress(name string) unsafe.Pointer { return glfw.GetProcAddress(name) }

// newHiddenWindow is called off the main goroutine.
func newHiddenWindow() (hidden render.Context, err error) {
	fyne.DoAndWait(func() { hidden, err = HiddenWindow() })
	return hidden, err
}

// HiddenWindow makes a context for the renderer. It must be called on the main goroutine.
func HiddenWindow() (render.Context, error) {
	if err := findDisplay(); err != nil {
		return nil, err
	}
	var hidden hiddenWindow
	err := tryGLFW(func() (err error) {
		defer hintFlatWindow() // Fyne's next window would inherit ours
		glfw.WindowHint(glfw.Visible, glfw.False)
		glfw.WindowHint(glfw.ContextVersionMajor, 3)
		glfw.WindowHint(glfw.ContextVersionMinor, 3)
		glfw.WindowHint(glfw.OpenGLProfile, glfw.OpenGLCoreProfile)
		glfw.WindowHint(glfw.OpenGLForwardCompatible, glfw.True)
		hidden.Window, err = glfw.CreateWindow(16, 16, "physbed renderer", nil, nil)
		return err
	})
	if err == nil && hidden.Window == nil {
		err = fmt.Errorf("no hidden window could be made")
	}
	return hidden, err
}
