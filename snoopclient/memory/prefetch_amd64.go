package memory

//go:noescape
func prefetch(start *byte, size int)
