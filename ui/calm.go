//go:build !darwin

package ui

import "fyne.io/fyne/v2"

// stopAnimations keeps a text cursor from fading in and out. Fyne repaints the whole
// window for each step of that, which in software takes a sixth of a core for ever.
func stopAnimations(toolkit fyne.App) { fyne.SetCurrentApp(calmApp{toolkit}) }

type calmApp struct{ fyne.App }

func (a calmApp) Settings() fyne.Settings { return calmSettings{a.App.Settings()} }

type calmSettings struct{ fyne.Settings }

func (calmSettings) ShowAnimations() bool { return false }
