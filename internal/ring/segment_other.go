//go:build !linux && !windows

package ring

import "errors"

var errUnsupported = errors.New("shared memory streams work on Linux and Windows only; stream over TCP")

type segment struct{ data []byte }

func openSegment(string) (*segment, error)        { return nil, errUnsupported }
func createSegment(string, int) (*segment, error) { return nil, errUnsupported }

func (*segment) claim(side) bool { return false }
func (*segment) alive(side) bool { return false }
func (*segment) close()          {}
