package ui

import (
	"cmp"
	"image"
	"image/color"
	"math"
	"slices"
	"strings"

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

// style is how a text looks. The zero style is plain.
type style struct {
	color fyne.ThemeColorName
	size  float32
	bold  bool
	align fyne.TextAlign
}

var (
	dim  = style{color: colorDim}
	bold = style{bold: true}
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
	if p.icons == nil {
		p.icons = map[tintedIcon]*pool[*canvas.Image]{}
	}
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

// button is a flat button with an icon, a label or both.
type button struct {
	icon     icon
	label    string
	color    fyne.ThemeColorName
	hint     string
	on       bool
	disabled bool
	drops    bool // it opens a menu
	tap      func()
}

func (b button) width() float32 {
	width := float32(8)
	if b.label != "" {
		width += style{}.width(b.label) + 8
	}
	if b.icon != "" {
		width += iconSize + 2
	}
	if b.drops {
		width += 12
	}
	return width
}

func (p *pen) button(at box, b button) {
	ink := b.color
	switch face := at.inset(1, min(3, (at.h-iconSize)/2-1)); {
	case b.disabled:
		ink, b.tap = colorFaint, func() {}
	case b.on:
		p.rounded(face, colorSelected, 4)
	case p.hovering(at):
		p.rounded(face, colorHover, 4)
	}
	p.spot(spot{box: at, tap: b.tap, hint: b.hint})
	if b.label == "" {
		p.icon(at, b.icon, ink)
		return
	}
	at.takeLeft(4)
	if b.icon != "" {
		p.icon(at.takeLeft(iconSize+2), b.icon, ink)
	}
	if b.drops {
		p.icon(at.takeRight(iconSize+2), iconOpen, colorDim)
	}
	p.text(box{at.x + 4, at.y, at.w, at.h}, b.label, style{color: ink})
}

func rgba(name fyne.ThemeColorName) color.NRGBA {
	return color.NRGBAModel.Convert(theme.Color(name)).(color.NRGBA)
}

type glyph struct {
	character rune
	size      float32
	bold      bool
}

// glyphSizes lets texts be measured without shaping them, which is slow, and which Fyne would cache for each.
var glyphSizes = map[glyph]fyne.Size{}

func (s style) measure(character rune) fyne.Size {
	key := glyph{character, cmp.Or(s.size, textSize), s.bold}
	size, known := glyphSizes[key]
	if !known {
		size = fyne.MeasureText(string(character), key.size, fyne.TextStyle{Bold: s.bold})
		glyphSizes[key] = size
	}
	return size
}

func (s style) width(text string) (width float32) {
	for _, character := range text {
		width += s.measure(character).Width
	}
	return width
}

// fit cuts a text that is too wide, and returns it with its width.
func (s style) fit(text string, room float32) (string, float32) {
	if width := s.width(text); width <= room+0.5 {
		return text, width
	}
	if cut := s.prefix(text, room-s.width("…")); cut > 0 {
		text = text[:cut] + "…"
		return text, s.width(text)
	}
	return "", 0
}

// prefix counts the bytes of a text that fit in a width.
func (s style) prefix(text string, room float32) int {
	for i, character := range text {
		if room -= s.measure(character).Width; room < 0 {
			return i
		}
	}
	return len(text)
}

// wrap breaks a text into lines, between words where it can.
func (s style) wrap(text string, room float32) (lines []string) {
	const longest = 4000
	for rest := range strings.SplitSeq(strings.ReplaceAll(plain.Lines(text, longest), "\t", " "), "\n") {
		for {
			cut := s.prefix(rest, max(room, 40))
			if cut == len(rest) || cut == 0 {
				lines = append(lines, rest)
				break
			}
			if space := strings.LastIndexByte(rest[:cut+1], ' '); space > 0 {
				cut = space
			}
			lines, rest = append(lines, rest[:cut]), strings.TrimLeft(rest[cut:], " ")
		}
	}
	return lines
}
