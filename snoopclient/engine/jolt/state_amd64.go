package jolt

import (
	"unsafe"

	"github.com/physbed/physbed/world"
)

// Where the assembly finds a body's fields.
//
//nolint:unused // the linter doesn't read assembly
const (
	bodyPosition = unsafe.Offsetof(world.Body{}.Pose) + unsafe.Offsetof(world.Pose{}.Position)
	bodyRotation = unsafe.Offsetof(world.Body{}.Pose) + unsafe.Offsetof(world.Pose{}.Rotation)
	quatV        = unsafe.Offsetof(world.Quat{}.V)
	quatW        = unsafe.Offsetof(world.Quat{}.W)
	bodyVelocity = unsafe.Offsetof(world.Body{}.LinearVelocity)
	bodySpin     = unsafe.Offsetof(world.Body{}.AngularVelocity)
	bodyAsleep   = unsafe.Offsetof(world.Body{}.Asleep)
	bodyMin      = unsafe.Offsetof(world.Body{}.EngineBounds) + unsafe.Offsetof(world.Bounds{}.Min)
	bodyMax      = unsafe.Offsetof(world.Body{}.EngineBounds) + unsafe.Offsetof(world.Bounds{}.Max)
	bodyBounded  = unsafe.Offsetof(world.Body{}.EngineBounds) + unsafe.Offsetof(world.Body{}.EngineBounds.Known)
	bodyRawData  = unsafe.Offsetof(world.Body{}.Raw) + unsafe.Offsetof(world.Body{}.Raw.Data)
)

// copyState is [copyStatePortably] with SSE2, and leaves a NaN to that, which keeps its bits. It checks no bounds.
//
//go:noescape
func copyState(to *world.Body, motion []byte, at *stateOffsets)
