package ui

import (
	"cmp"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

// keyNames are the keys that commands spell differently from Fyne.
var keyNames = map[string]fyne.KeyName{"PageUp": fyne.KeyPageUp, "PageDown": fyne.KeyPageDown, "Backspace": fyne.KeyBackspace, "Enter": fyne.KeyReturn}

var modifierNames = map[string]fyne.KeyModifier{"Ctrl": fyne.KeyModifierShortcutDefault, "Shift": fyne.KeyModifierShift, "Alt": fyne.KeyModifierAlt}

// listKeys say which way a key moves through a list.
var listKeys = map[fyne.KeyName]int{fyne.KeyUp: -1, fyne.KeyDown: 1}

// editingShortcuts arrive only under names of their own, and belong to a text box while one has the focus.
var editingShortcuts = map[string]fyne.Shortcut{
	"Ctrl+Z": &fyne.ShortcutUndo{}, "Ctrl+Y": &fyne.ShortcutRedo{}, "Ctrl+A": &fyne.ShortcutSelectAll{},
	"Ctrl+C": &fyne.ShortcutCopy{}, "Ctrl+X": &fyne.ShortcutCut{}, "Ctrl+V": &fyne.ShortcutPaste{},
}

func parseKey(key string) *desktop.CustomShortcut {
	shortcut := &desktop.CustomShortcut{}
	for {
		modifier, rest, _ := strings.Cut(key, "+")
		if modifierNames[modifier] == 0 {
			shortcut.KeyName = cmp.Or(keyNames[key], fyne.KeyName(key))
			return shortcut
		}
		shortcut.Modifier, key = shortcut.Modifier|modifierNames[modifier], rest
	}
}

func modifiers() fyne.KeyModifier {
	if driver, ok := fyne.CurrentApp().Driver().(desktop.Driver); ok {
		return driver.CurrentKeyModifiers()
	}
	return 0
}

// holdingCtrl is also true of the Command key on a Mac.
func holdingCtrl() bool {
	return modifiers()&(fyne.KeyModifierControl|fyne.KeyModifierShortcutDefault) != 0
}

// listenForKeys takes the keys that no text box has. Nothing else takes the
// focus, so they work wherever the last click was.
func (w *window) listenForKeys() {
	canvas := w.frame.Canvas()
	for _, c := range w.app.Commands.All() {
		shortcut := editingShortcuts[c.Key]
		if shortcut == nil {
			shortcut = parseKey(c.Key)
		}
		canvas.AddShortcut(shortcut, func(fyne.Shortcut) { w.pressKey(parseKey(c.Key)) })
	}
	canvas.SetOnTypedKey(w.typedKey)
	if keyboard, ok := canvas.(desktop.Canvas); ok {
		keyboard.SetOnKeyDown(w.picture.keyDown)
		keyboard.SetOnKeyUp(w.picture.keyUp)
	}
}

func (w *window) typedKey(event *fyne.KeyEvent) {
	if w.menu != nil {
		w.menu.typedKey(event.Name)
		return
	}
	if event.Name == fyne.KeyEscape && w.covered() {
		w.dismissOverlay()
		return
	}
	w.pressKey(&desktop.CustomShortcut{KeyName: event.Name, Modifier: modifiers()})
}

func (w *window) pressKey(pressed *desktop.CustomShortcut) {
	// While flying, Ctrl means slowly, and Ctrl+W must not close the source.
	if w.covered() || w.picture.flying || w.picture.drives(pressed.KeyName) {
		return
	}
	if *pressed == *parseKey("Ctrl+Z") && !w.app.WhatIf.Simulating() { // there are no edits to undo
		pressed = parseKey(w.app.Commands.Find("view.undo").Key)
	}
	for _, c := range w.app.Commands.All() {
		if c.Key != "" && *parseKey(c.Key) == *pressed {
			w.run(c)
			return
		}
	}
}

// covered reports whether a dialog or a menu is open.
func (w *window) covered() bool { return w.frame.Canvas().Overlays().Top() != nil }

func (w *window) dismissOverlay() {
	if w.menu != nil {
		w.menu.close()
	} else if top := w.frame.Canvas().Overlays().Top(); top != nil {
		top.Hide()
	}
}
