//go:build !linux

package ui

func findDisplay() error { return nil }
