// Package egl makes an OpenGL context that needs no window and no display. It
// loads EGL when asked, so that a machine without it can still run the rest.
// It imports nothing of physbed.
package egl
