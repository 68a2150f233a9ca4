//go:build !linux

package egl

import (
	"errors"
	"unsafe"
)

// Context is never made on this system.
type Context struct{}

// MakeCurrent always fails here.
func (*Context) MakeCurrent() error {
	return errors.New("this system can only draw through a window")
}

// Release does nothing.
func (*Context) Release() {}

// ProcAddress finds nothing.
func (*Context) ProcAddress(string) unsafe.Pointer { return nil }
