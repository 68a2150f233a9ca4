//go:build !linux

package unzeroed

func wantHugePages([]byte) {}
