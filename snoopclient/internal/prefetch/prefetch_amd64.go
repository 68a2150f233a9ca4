package prefetch

//go:noescape
func fetch(start *byte, size int)
