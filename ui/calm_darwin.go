package ui

import "fyne.io/fyne/v2"

// stopAnimations does nothing on macOS, where Fyne needs its settings to be of its own type.
func stopAnimations(fyne.App) {}
