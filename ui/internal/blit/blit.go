// Package blit copies pixels straight into a part of a window, past the toolkit
// that owns it. It imports only GLFW, and must be used on the main goroutine.
package blit
