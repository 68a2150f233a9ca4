// Package icon holds physbed's icon. It imports nothing of physbed.
package icon

import _ "embed" // for the drawing

// SVG is the drawing. It keeps to plain shapes and colours, which every renderer draws alike.
//
//go:embed physbed.svg
var SVG []byte
