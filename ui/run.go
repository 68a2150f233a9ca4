// Package ui is the window, and the only importer of Fyne. Its widgets show the
// state of package app and call its commands; they don't call each other. Each
// panel is a file that registers itself, in the ways that seams.go lists.
//
// All of it runs on the main goroutine, unless a comment says otherwise.
package ui

import (
	"context"
	"os"
	"strings"
	"sync/atomic"

	"fyne.io/fyne/v2"
	fyneapp "fyne.io/fyne/v2/app"

	"github.com/physbed/physbed/internal/app"
	"github.com/physbed/physbed/internal/source"
	"github.com/physbed/physbed/internal/version"
	"github.com/physbed/physbed/ui/internal/early"
)

func init() { early.Done() }

// Run shows the window until the user closes it or ctx ends. With an empty name
// it shows the start page. It must be called on the main goroutine.
func Run(ctx context.Context, name string, options source.Options) error {
	if err := checkDisplay(); err != nil {
		return err
	}
	avoidLocaleErrors()
	about := fyne.AppMetadata{Name: "physbed", Version: version.String(), Migrations: map[string]bool{"fyneDo": true}}
	fyneapp.SetMetadata(about)
	toolkit := fyneapp.NewWithID("")
	// An id given sooner would make Fyne keep a file of preferences. Its file dialog still wants one.
	about.ID = "physbed"
	fyneapp.SetMetadata(about)
	state := app.New(app.Config{Post: post, Options: options, SettingsPath: app.SettingsPath()})
	toolkit.Lifecycle().SetOnStarted(func() { started.Store(true) })
	w := newWindow(toolkit, state)
	if name != "" {
		state.Open(name)
	}
	defer context.AfterFunc(ctx, func() { fyne.Do(w.quit) })()
	w.frame.ShowAndRun()
	w.shutDown()
	return w.closeError
}

// post queues a function for the main goroutine. Before its loop starts, Fyne
// would run one from that goroutine at once, in the middle of its caller.
func post(run func()) {
	if started.Load() {
		fyne.Do(run)
	} else {
		go fyne.Do(run)
	}
}

var started atomic.Bool

// avoidLocaleErrors names a language where the locale has none, since Fyne logs an error for each font otherwise.
func avoidLocaleErrors() {
	for _, variable := range []string{"LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"} {
		if locale := os.Getenv(variable); locale != "" {
			if strings.HasPrefix(locale, "C.") {
				os.Setenv("LANGUAGE", "en")
			}
			return
		}
	}
}
