// Package page writes frames as one HTML file that plays them, offline and with nothing installed.
// All that comes from a source is in the page's compressed data, and none of it in its markup.
package page

import (
	"compress/gzip"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/physbed/physbed/viewport"
	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

var (
	//go:embed page.html
	markup string
	//go:embed page.css
	style string
	//go:embed page.js
	script string
)

// Problem is one that the checks found. Clicking it goes to its frame and its first body.
type Problem struct {
	Title    string     `json:"title"`
	Severity string     `json:"severity"`
	Message  string     `json:"message"`
	Hint     string     `json:"hint"`
	Frame    int        `json:"frame"`
	Bodies   []world.ID `json:"bodies"`
}

// Story is what the page says beside the picture.
type Story struct {
	Repro    world.Repro
	Problems []Problem
	// Unchecked says which checks could not run or saw only part, and why.
	Unchecked []string
	// Recording is a .physrec of the same frames, which a button saves.
	Recording []byte
}

// Writer gathers frames for a page.
type Writer struct {
	scene
	camera viewport.Camera
	last   *world.Frame
	times  []float64
}

// NewWriter starts a page that opens with the camera, colours, section and selection of a view.
func NewWriter(view viewport.View) *Writer {
	return &Writer{scene: newScene(view), camera: view.Camera}
}

// Add appends a view's frame, less what the view hides.
func (w *Writer) Add(view viewport.View) {
	seconds := 0.0
	if w.last != nil {
		// A pause in the game is played as a short one.
		seconds = w.times[len(w.times)-1] + min(world.SecondsBetween(w.last, view.Frame, 1.0/60), 1)
	}
	w.addFrame(len(w.times), view)
	w.last, w.times = view.Frame, append(w.times, seconds)
}

// Write writes the page. page.js describes its data.
func (w *Writer) Write(out io.Writer, story Story) error {
	if w.last == nil {
		return errors.New("there are no frames to put on the page")
	}
	var data strings.Builder
	encoder := base64.NewEncoder(base64.StdEncoding, &data)
	compressor := gzip.NewWriter(encoder)
	if err := errors.Join(json.NewEncoder(compressor).Encode(w.data(story)), compressor.Close(), encoder.Close()); err != nil {
		return err
	}
	_, err := strings.NewReplacer(
		"{policy}", fmt.Sprintf("default-src 'none'; style-src '%s'; script-src '%s'", digest(style), digest(script)),
		"{style}", style, "{script}", script, "{data}", data.String(), "{recording}", base64.StdEncoding.EncodeToString(story.Recording),
	).WriteString(out, markup)
	return err
}

// digest names a text in a content security policy. A browser reads CRLF as LF before it hashes.
func digest(text string) string {
	sum := sha256.Sum256([]byte(strings.ReplaceAll(text, "\r\n", "\n")))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}

func (w *Writer) data(story Story) map[string]any {
	changes := lo.Map(story.Repro.Changes, func(c world.Change, _ int) string {
		return strings.TrimSpace(fmt.Sprintf("%s %s: %s → %s", c.Name, c.Field, c.Old, c.New))
	})
	selection := lo.FilterMap(w.first.Selection, func(ref world.Ref, _ int) (world.ID, bool) {
		return ref.ID, ref.Kind == world.KindBody || ref.Kind == world.KindCloth
	})
	c, section := w.camera, w.first.Section
	right, up, back := c.Ground()
	return map[string]any{
		"note": story.Repro.Note, "changes": changes, "problems": append([]Problem{}, story.Problems...), "unchecked": append([]string{}, story.Unchecked...),
		"times": w.times, "position": story.Repro.Position, "selection": selection,
		"unit": w.last.Settings.LengthUnit(), "step": w.step, "origin": w.origin,
		"section": append(section.Normal[:], section.Normal.Dot(section.Point.Sub(w.origin))),
		"camera": map[string]any{
			"target": world.Vec3{}, "distance": c.Distance, "yaw": c.Yaw, "pitch": c.Pitch, "fovY": c.FovY,
			"flat": c.Flat, "fixed": c.Fixed(), "ground": []world.Vec3{right, up, back},
		},
		"lists": w.lists.items, "looks": w.looks.items, "tracks": append([]*track{}, w.tracks...),
	}
}
