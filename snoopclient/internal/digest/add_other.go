//go:build !amd64

package digest

func add(f *Fields, digest uint64, object []byte) uint64 { return addPortably(f, digest, object) }
