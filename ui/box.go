package ui

import "fyne.io/fyne/v2"

// box is a rectangle in a widget's own space.
type box struct{ x, y, w, h float32 }

func (b box) right() float32  { return b.x + b.w }
func (b box) bottom() float32 { return b.y + b.h }

func (b box) holds(at fyne.Position) bool {
	return at.X >= b.x && at.X < b.right() && at.Y >= b.y && at.Y < b.bottom()
}

func (b box) inset(x, y float32) box { return box{b.x + x, b.y + y, b.w - 2*x, b.h - 2*y} }

// top is the strip along the top of the box.
func (b box) top(height float32) box { return b.takeTop(height) }

// takeLeft cuts a strip off the box and returns it, as do the three that follow.
func (b *box) takeLeft(width float32) box {
	b.x, b.w = b.x+width, b.w-width
	return box{b.x - width, b.y, width, b.h}
}

func (b *box) takeRight(width float32) box {
	b.w -= width
	return box{b.right(), b.y, width, b.h}
}

func (b *box) takeTop(height float32) box {
	b.y, b.h = b.y+height, b.h-height
	return box{b.x, b.y - height, b.w, height}
}

func (b *box) takeBottom(height float32) box {
	b.h -= height
	return box{b.x, b.bottom(), b.w, height}
}

func (b box) place(object fyne.CanvasObject) {
	object.Move(fyne.NewPos(b.x, b.y))
	object.Resize(fyne.NewSize(max(b.w, 0), max(b.h, 0)))
}
