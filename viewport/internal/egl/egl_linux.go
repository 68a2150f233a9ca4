package egl

/*
#cgo LDFLAGS: -ldl
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>

// From EGL 1.5 and its platform extensions, so that building needs no EGL headers.
enum {
	EGL_NONE = 0x3038,
	EGL_OPENGL_API = 0x30A2,
	EGL_CONTEXT_MAJOR_VERSION = 0x3098,
	EGL_CONTEXT_MINOR_VERSION = 0x30FB,
	EGL_CONTEXT_OPENGL_PROFILE_MASK = 0x30FD,
	EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT = 1,
	EGL_PLATFORM_DEVICE_EXT = 0x313F,
	EGL_PLATFORM_SURFACELESS_MESA = 0x31DD,
};

static void* (*getProcAddress)(const char*);

#define EGL(result, name, ...) ((result(*)(__VA_ARGS__))getProcAddress(#name))

static int loadEGL(void) {
	void* library = dlopen("libEGL.so.1", RTLD_NOW);
	getProcAddress = library ? (void* (*)(const char*))dlsym(library, "eglGetProcAddress") : NULL;
	return getProcAddress && getProcAddress("eglGetPlatformDisplayEXT") && getProcAddress("eglInitialize");
}

static void* procAddress(const char* name) { return getProcAddress(name); }

static void* platformDisplay(unsigned platform, void* device) {
	return EGL(void*, eglGetPlatformDisplayEXT, unsigned, void*, const int32_t*)(platform, device, NULL);
}

static void* surfacelessDisplay(void) { return platformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL); }

static void* firstDeviceDisplay(void) {
	void* device = NULL;
	int32_t count = 0;
	if (!getProcAddress("eglQueryDevicesEXT")) return NULL;
	EGL(unsigned, eglQueryDevicesEXT, int32_t, void**, int32_t*)(1, &device, &count);
	return count ? platformDisplay(EGL_PLATFORM_DEVICE_EXT, device) : NULL;
}

static int initialize(void* display) {
	return display && EGL(unsigned, eglInitialize, void*, int32_t*, int32_t*)(display, NULL, NULL);
}

static void release(void* display, void* context) {
	EGL(unsigned, eglMakeCurrent, void*, void*, void*, void*)(display, NULL, NULL, NULL);
	EGL(unsigned, eglDestroyContext, void*, void*)(display, context);
}

static void* createCurrent(void* display) {
	const int32_t attributes[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3,
		EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
	if (!EGL(unsigned, eglBindAPI, unsigned)(EGL_OPENGL_API)) return NULL;
	void* context = EGL(void*, eglCreateContext, void*, void*, void*, const int32_t*)(display, NULL, NULL, attributes);
	if (context && !EGL(unsigned, eglMakeCurrent, void*, void*, void*, void*)(display, NULL, NULL, context)) {
		release(display, context);
		return NULL;
	}
	return context;
}
*/
import "C"

import (
	"errors"
	"os"
	"sync"
	"unsafe"
)

// Context is an OpenGL 3.3 core context. Its zero value is ready for MakeCurrent.
type Context struct{ display, context unsafe.Pointer }

var loaded = sync.OnceValue(func() bool {
	if os.Getenv("EGL_LOG_LEVEL") == "" {
		os.Setenv("EGL_LOG_LEVEL", "fatal") // Mesa warns of each device that it can't use
	}
	return C.loadEGL() != 0
})

// MakeCurrent creates the context on the calling thread, which must be locked.
func (c *Context) MakeCurrent() error {
	if !loaded() {
		return errors.New("libEGL.so.1 is missing or has no driver")
	}
	problem := errors.New("EGL found no driver")
	// A device comes first: NVIDIA's driver has one, but no surfaceless platform,
	// where Mesa would answer with its software renderer.
	for _, display := range []unsafe.Pointer{C.firstDeviceDisplay(), C.surfacelessDisplay()} {
		if C.initialize(display) == 0 {
			continue
		}
		if context := C.createCurrent(display); context != nil {
			c.display, c.context = display, context
			return nil
		}
		problem = errors.New("the driver's OpenGL is older")
	}
	return problem
}

// Release destroys the context. The display stays, as other contexts share it.
func (c *Context) Release() { C.release(c.display, c.context) }

// ProcAddress finds an OpenGL function.
func (*Context) ProcAddress(name string) unsafe.Pointer {
	text := C.CString(name)
	defer C.free(unsafe.Pointer(text))
	return C.procAddress(text)
}
