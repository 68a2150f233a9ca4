//go:build !linux || wayland

package blit

import (
	"image"

	"github.com/go-gl/glfw/v3.3/glfw"
)

// Surface is a window to copy into. This system has none.
type Surface struct{}

// Put reports false, so the toolkit must show the picture.
func (*Surface) Put(*glfw.Window, *image.RGBA, image.Point) bool { return false }
