// Package early sets up what Fyne reads while its packages initialise, which
// they do for every command, window or not. It imports nothing of physbed.
//
// Go initialises packages in order of their paths, each once its imports are
// done. This one needs only log and os, and Fyne also needs packages that sort
// after those, so this one runs first. It must import nothing more.
package early

import (
	"io"
	"log"
	"os"
)

const cacheVariable = "FYNE_CACHE"

var setCache bool

func init() {
	// Fyne logs errors about a locale such as C.UTF-8.
	log.SetOutput(io.Discard)
	// It keeps a texture of each text that it has drawn for a minute, and a live inspector draws many.
	if os.Getenv(cacheVariable) == "" {
		setCache = os.Setenv(cacheVariable, "12s") == nil
	}
}

// Done undoes the changes. Call it once Fyne has initialised.
func Done() {
	log.SetOutput(os.Stderr)
	if setCache {
		os.Unsetenv(cacheVariable)
	}
}
