package render

import (
	"image"
	"unsafe"

	"github.com/go-gl/gl/v3.3-core/gl"
)

// target is a framebuffer that follows the picture's size.
type target struct {
	colorFormat  uint32
	samples      int32
	withDepth    bool
	size         image.Point
	framebuffer  uint32
	color, depth uint32
}

func (t *target) bind(size image.Point) {
	if t.framebuffer == 0 {
		gl.GenFramebuffers(1, &t.framebuffer)
		gl.GenRenderbuffers(1, &t.color)
		gl.GenRenderbuffers(1, &t.depth)
	}
	gl.BindFramebuffer(gl.FRAMEBUFFER, t.framebuffer)
	if size != t.size {
		t.size = size
		t.attach(t.color, gl.COLOR_ATTACHMENT0, t.colorFormat)
		if t.withDepth {
			t.attach(t.depth, gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT24)
		}
	}
	gl.Viewport(0, 0, int32(size.X), int32(size.Y))
}

func (t *target) attach(buffer, attachment, format uint32) {
	gl.BindRenderbuffer(gl.RENDERBUFFER, buffer)
	gl.RenderbufferStorageMultisample(gl.RENDERBUFFER, t.samples, format, int32(t.size.X), int32(t.size.Y))
	gl.FramebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, buffer)
}

// read needs no flip: the projection puts the picture's top in the first row.
func (t *target) read(format uint32, pixels []byte) {
	gl.BindFramebuffer(gl.FRAMEBUFFER, t.framebuffer)
	gl.ReadPixels(0, 0, int32(t.size.X), int32(t.size.Y), format, gl.UNSIGNED_BYTE, gl.Ptr(pixels))
}

// copyFramebuffer leaves the destination bound.
func copyFramebuffer(from, to uint32, size image.Point, buffers uint32) {
	gl.BindFramebuffer(gl.FRAMEBUFFER, to)
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, from)
	gl.BlitFramebuffer(0, 0, int32(size.X), int32(size.Y), 0, 0, int32(size.X), int32(size.Y), buffers, gl.NEAREST)
}

// upload replaces the content of the buffer that is bound, and returns its size.
func upload[T any](binding uint32, data []T, usage uint32) int {
	bytes := len(data) * int(unsafe.Sizeof(*new(T)))
	gl.BufferData(binding, bytes, unsafe.Pointer(unsafe.SliceData(data)), usage)
	return bytes
}

func setEnabled(capability uint32, on bool) {
	if on {
		gl.Enable(capability)
	} else {
		gl.Disable(capability)
	}
}
