//go:build !linux

package memory

import (
	"errors"
	"fmt"
)

var errUnsupported = fmt.Errorf("snooping a process on this system: %w; stream the game with the SDK instead", errors.ErrUnsupported)

// Process is another process's memory.
type Process struct{ ProcessInfo }

// OpenProcess checks that a process exists and may be read.
func OpenProcess(int) (*Process, error) { return nil, errUnsupported }

// Processes lists the processes that run a program.
func Processes() ([]ProcessInfo, error) { return nil, errUnsupported }

// MappingsOf lists a process's readable memory, without reading any.
func MappingsOf(int) ([]Mapping, error) { return nil, errUnsupported }

// Read implements [Reader].
func (*Process) Read([]Range) error { return errUnsupported }

// Mappings implements [Space].
func (*Process) Mappings() ([]Mapping, error) { return nil, errUnsupported }

// State says what the process is doing now.
func (*Process) State() State { return Ended }
