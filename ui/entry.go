package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"
)

// entry is a text box that lets the window's shortcuts through, and that Escape leaves.
type entry struct {
	widget.Entry
	window *window
	// onKey may take a key before the text box does.
	onKey func(fyne.KeyName) bool
	// takesTab sends Tab to onKey, where it would otherwise move the focus.
	takesTab bool
}

func (w *window) newEntry(placeholder string) *entry {
	e := &entry{window: w}
	e.PlaceHolder, e.Wrapping = placeholder, fyne.TextWrap(fyne.TextTruncateClip)
	e.ExtendBaseWidget(e)
	return e
}

func (e *entry) AcceptsTab() bool { return e.takesTab }

func (e *entry) TypedShortcut(shortcut fyne.Shortcut) {
	if custom, ok := shortcut.(*desktop.CustomShortcut); ok && len(custom.KeyName) == 1 {
		e.window.pressKey(custom)
		return
	}
	e.Entry.TypedShortcut(shortcut)
}

func (e *entry) TypedKey(event *fyne.KeyEvent) {
	switch {
	case e.onKey != nil && e.onKey(event.Name):
	case event.Name == fyne.KeyEscape && e.window.covered():
		e.window.dismissOverlay()
	case event.Name == fyne.KeyEscape:
		e.SetText("")
		e.window.frame.Canvas().Unfocus()
	case event.Name == fyne.KeyF1:
		e.window.typedKey(event)
	default:
		e.Entry.TypedKey(event)
	}
}

// focus gives the text box the keyboard, with its text selected.
func (e *entry) focus() {
	e.window.frame.Canvas().Focus(e)
	e.Entry.TypedShortcut(&fyne.ShortcutSelectAll{})
}
