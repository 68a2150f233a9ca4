package digest

import "golang.org/x/sys/cpu"

var hasAES = cpu.X86.HasAES //nolint:unused // the linter doesn't read assembly

// add goes to [addPortably] where the processor has no AES, or the object is too short.
//
//go:noescape
func add(f *Fields, digest uint64, object []byte) uint64
