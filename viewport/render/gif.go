package render

import (
	"errors"
	"image"
	"io"
	"math"

	"github.com/physbed/physbed/viewport"
	"github.com/physbed/physbed/viewport/internal/animation"
	"github.com/physbed/physbed/world"
)

// GIFSize suits a bug tracker.
var GIFSize = image.Pt(640, 360)

const (
	gifInterval = 5   // hundredths of a second; frames that come faster are passed over
	gifHold     = 100 // on the last frame, before the loop starts again
)

// WriteGIF writes an animation that plays at the world's own speed, at up to 20
// pictures a second. each must call add with every frame in order, and stop at
// an error. The view gives all but the frame; a zero camera frames the first one.
func (r *Renderer) WriteGIF(out io.Writer, view viewport.View, each func(add func(*world.Frame) error) error) error {
	film := film{renderer: r, out: animation.NewWriter(out), view: view}
	if err := each(film.add); err != nil {
		return err
	}
	if film.latest == nil {
		return errors.New("there are no frames to animate")
	}
	if film.latest != film.view.Frame {
		if err := film.advance(); err != nil {
			return err
		}
	}
	if err := film.show(gifHold); err != nil {
		return err
	}
	return film.out.Close()
}

// film holds a frame back in its view until it knows how long to show it.
type film struct {
	renderer *Renderer
	out      *animation.Writer
	view     viewport.View
	picture  *image.RGBA
	latest   *world.Frame
	owed     float64 // hundredths of a second since the held frame
}

func (f *film) add(frame *world.Frame) error {
	before := f.latest
	f.latest = frame
	if before == nil {
		f.view.Frame = frame
		if f.view.Camera == (viewport.Camera{}) {
			f.view.Camera = viewport.FirstCamera(frame, f.view.Size)
		}
		return nil
	}
	const longestPause = 1
	if f.owed += 100 * min(world.SecondsBetween(before, frame, 1.0/60), longestPause); math.Round(f.owed) < gifInterval {
		return nil
	}
	return f.advance()
}

// advance shows the held frame, and holds the latest.
func (f *film) advance() error {
	const shortest = 2 // browsers slow down anything shorter
	delay := max(math.Round(f.owed), shortest)
	if err := f.show(int(delay)); err != nil {
		return err
	}
	marks := viewport.LastSeen(f.latest, 1, func(int) *world.Frame { return f.view.Frame })
	for id, at := range f.view.LastSeen {
		if _, placed := viewport.Locate(f.latest, f.latest.RefOf(id)); !placed && marks != nil {
			marks[id] = at
		}
	}
	f.owed, f.view.Frame, f.view.LastSeen = f.owed-delay, f.latest, marks
	return nil
}

func (f *film) show(centiseconds int) (err error) {
	if f.picture, err = f.renderer.Draw(f.view, f.picture); err != nil {
		return err
	}
	return f.out.Add(f.picture, centiseconds)
}
