//go:build !wayland

package blit

/*
#cgo LDFLAGS: -lX11 -lXext
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <X11/extensions/XShm.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/shm.h>

// Shared is an image in memory that the X server also has.
typedef struct {
	XShmSegmentInfo segment;
	XImage* image;
	GC context;
	unsigned long reading; // the request that last read it
} Shared;

static int refused;

static int noteRefusal(Display* display, XErrorEvent* error) {
	(void)display, (void)error;
	return refused = 1;
}

// attach fails for a server on another machine.
static int attach(Display* display, XShmSegmentInfo* segment, size_t size) {
	if ((segment->shmid = shmget(IPC_PRIVATE, size, IPC_CREAT | 0600)) < 0) return 0;
	segment->shmaddr = shmat(segment->shmid, NULL, 0);
	segment->readOnly = True;
	if (!(refused = segment->shmaddr == (char*)-1)) {
		XSync(display, False);
		XErrorHandler usual = XSetErrorHandler(noteRefusal);
		XShmAttach(display, segment);
		XSync(display, False);
		XSetErrorHandler(usual);
		if (refused) shmdt(segment->shmaddr);
	}
	shmctl(segment->shmid, IPC_RMID, NULL); // it goes with its last user
	return !refused;
}

// share returns NULL unless the window's pixels are blue, green, red and one more byte.
static Shared* share(Display* display, Window window, int width, int height) {
	XWindowAttributes about;
	if (!XShmQueryExtension(display) || !XGetWindowAttributes(display, window, &about)) return NULL;
	Shared* shared = calloc(1, sizeof *shared);
	XImage* image = shared ? XShmCreateImage(display, about.visual, about.depth, ZPixmap, NULL, &shared->segment, width, height) : NULL;
	if (image && image->bytes_per_line == 4 * width && image->bits_per_pixel == 32 && image->byte_order == LSBFirst &&
		image->red_mask == 0xff0000 && image->blue_mask == 0xff && attach(display, &shared->segment, (size_t)4 * width * height)) {
		image->data = shared->segment.shmaddr;
		shared->image = image;
		shared->context = XCreateGC(display, window, 0, NULL);
		return shared;
	}
	if (image) XDestroyImage(image);
	free(shared);
	return NULL;
}

static void release(Display* display, Shared* shared) {
	XShmDetach(display, &shared->segment);
	XFreeGC(display, shared->context);
	XDestroyImage(shared->image);
	shmdt(shared->segment.shmaddr);
	free(shared);
}

static void swapRedAndBlue(char* to, const char* from, size_t size) {
	uint32_t __attribute__((vector_size(16))) four = {0};
#define SWAP(bytes) memcpy(&four, from, bytes), four = (four & 0xff00ff00) | (four & 0xff) << 16 | (four >> 16 & 0xff), memcpy(to, &four, bytes)
	for (; size >= sizeof four; size -= sizeof four, to += sizeof four, from += sizeof four) SWAP(sizeof four);
	SWAP(size);
#undef SWAP
}

static void put(Display* display, Window window, Shared* shared, const void* pixels, int x, int y) {
	XImage* image = shared->image;
	if (LastKnownRequestProcessed(display) < shared->reading) XSync(display, False);
	swapRedAndBlue(image->data, pixels, (size_t)image->bytes_per_line * image->height);
	shared->reading = NextRequest(display);
	XShmPutImage(display, window, shared->context, image, 0, 0, x, y, image->width, image->height, False);
	XFlush(display);
}
*/
import "C"

import (
	"image"
	"unsafe"

	"github.com/go-gl/glfw/v3.3/glfw"
)

// Surface copies into one window. Its zero value is ready.
type Surface struct {
	size   image.Point
	shared *C.Shared // nil if there can be none of that size
}

// Put copies an opaque picture to a place in the window, and reports whether it could.
func (s *Surface) Put(window *glfw.Window, picture *image.RGBA, at image.Point) bool {
	display, drawable := (*C.Display)(unsafe.Pointer(glfw.GetX11Display())), C.Window(window.GetX11Window())
	if size := picture.Rect.Size(); size != s.size {
		if s.shared != nil {
			C.release(display, s.shared)
		}
		s.size, s.shared = size, C.share(display, drawable, C.int(size.X), C.int(size.Y))
	}
	if s.shared == nil || picture.Stride != 4*s.size.X {
		return false
	}
	C.put(display, drawable, s.shared, unsafe.Pointer(&picture.Pix[0]), C.int(at.X), C.int(at.Y))
	return true
}
