package ui

import (
	"cmp"
	"image"
	"math"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"

	"github.com/physbed/physbed/internal/plain"
)

const (
	iconSize   = 16
	lineHeight = 18
	// longestText is more than fits on a screen, and bounds the work on a huge name.
	longestText = 400
)

// pen draws a sketch, whose whole box it embeds. Pictures lie under fills,
// fills under icons, and texts on top.
type pen struct {
	box
	mouse fyne.Position

	sketch  *sketch
	spots   []spot
	objects []fyne.CanvasObject

	pictures pool[*canvas.Image]
	fills    pool[*canvas.Rectangle]
	texts    pool[*canvas.Text]
	icons    map[tintedIcon]*pool[*canvas.Image]
	shown    []fyne.CanvasObject // the icons of this drawing, in order
}

// pool hands out the objects of the last drawing again, in the same order.
type pool[T fyne.CanvasObject] struct {
	all  []T
	used int
}

func (p *pool[T]) next(create func() T) T {
	if p.used == len(p.all) {
		p.all = append(p.all, create())
	}
	p.used++
	return p.all[p.used-1]
}

func (p *pool[T]) appendUsed(objects []fyne.CanvasObject) []fyne.CanvasObject {
	for _, object := range p.all[:p.used] {
		objects = append(objects, object)
	}
	return objects
}

func (p *pen) begin(size fyne.Size) {
	p.box, p.spots, p.shown = box{w: size.Width, h: size.Height}, p.spots[:0], p.shown[:0]
	p.pictures.used, p.fills.used, p.texts.used = 0, 0, 0
	for _, images := range p.icons {
		images.used = 0
	}
}

func (p *pen) end() {
	objects := p.texts.appendUsed(append(p.fills.appendUsed(p.pictures.appendUsed(nil)), p.shown...))
	if !slices.Equal(objects, p.objects) {
		p.objects = objects
		p.repaint()
	}
}

// repaint marks the canvas as changed, without the dropping of textures that refreshing the sketch would cause.
func (p *pen) repaint() { p.sketch.window.frame.Canvas().Refresh(repaintToken) }

var repaintToken = canvas.NewRectangle(nil)

func (p *pen) put(object fyne.CanvasObject, at box) {
	round := func(v float32) float32 { return float32(math.Round(float64(v))) }
	position, size := fyne.NewPos(round(at.x), round(at.y)), fyne.NewSize(max(round(at.w), 0), max(round(at.h), 0))
	if object.Position() != position || object.Size() != size {
		object.Move(position)
		object.Resize(size)
		p.repaint()
	}
}

func (p *pen) hovering(at box) bool { return at.holds(p.mouse) }

// spot makes a box answer the mouse.
func (p *pen) spot(s spot) { p.spots = append(p.spots, s) }

func (p *pen) fill(at box, name fyne.ThemeColorName) { p.rounded(at, name, 0) }

func (p *pen) rounded(at box, name fyne.ThemeColorName, radius float32) {
	rectangle := p.fills.next(func() *canvas.Rectangle { return canvas.NewRectangle(nil) })
	if fill := theme.Color(name); rectangle.FillColor != fill || rectangle.CornerRadius != radius {
		rectangle.FillColor, rectangle.CornerRadius = fill, radius
		p.repaint()
	}
	p.put(rectangle, at)
}

// icon draws in the middle of a box.
func (p *pen) icon(at box, shape icon, name fyne.ThemeColorName) {
	tinted := tintedIcon{shape, rgba(cmp.Or(name, colorText))}

	if p.icons[tinted] == nil {
		p.icons[tinted] = &pool[*canvas.Image]{}
	}
	picture := p.icons[tinted].next(func() *canvas.Image { return canvas.NewImageFromResource(tinted.resource()) })
	p.put(picture, box{at.x + (at.w-iconSize)/2, at.y + (at.h-iconSize)/2, iconSize, iconSize})
	p.shown = append(p.shown, picture)
}

// picture stretches an image over a box. Pass another image to change it; don't write to this one.
func (p *pen) picture(at box, pixels image.Image) {
	picture := p.pictures.next(func() *canvas.Image { return &canvas.Image{ScaleMode: canvas.ImageScaleFastest} })
	p.put(picture, at)
	if picture.Image != pixels {
		picture.Image = pixels
		p.sketch.window.frame.Canvas().Refresh(picture)
	}
}

// text draws one line, made harmless and cut to fit its box, and returns its width.
func (p *pen) text(at box, text string, look style) float32 {
	text, width := look.fit(plain.Line(text, longestText), at.w)
	if text == "" {
		return 0
	}
	label := p.texts.next(func() *canvas.Text { return canvas.NewText("", nil) })
	ink, size := theme.Color(cmp.Or(look.color, colorText)), cmp.Or(look.size, textSize)
	if label.Text != text || label.Color != ink || label.TextSize != size || label.TextStyle.Bold != look.bold {
		label.Text, label.Color, label.TextSize, label.TextStyle.Bold = text, ink, size, look.bold
		p.repaint()
	}
	switch look.align {
	case fyne.TextAlignCenter:
		at.x += (at.w - width) / 2
	case fyne.TextAlignTrailing:
		at.x += at.w - width
	default:
	}
	height := look.measure('M').Height
	p.put(label, box{at.x, at.y + (at.h-height)/2, width, height - 0.5})
	return width
}

// paragraph draws wrapped text at the top of a box, and takes that much off the box.
func (p *pen) paragraph(in *box, text string, look style) {
	for _, line := range look.wrap(text, in.w) {
		p.text(in.takeTop(lineHeight), line, look)
	}
}
