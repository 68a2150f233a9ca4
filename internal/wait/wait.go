// Package wait has the waits that a context can end.
package wait

import (
	"context"
	"time"
)

// For sleeps, and returns the context's error if it has ended.
func For(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(duration):
	}
	return ctx.Err()
}

// Next receives from a channel. Once that is closed, it returns what ended says.
func Next[T any](ctx context.Context, items <-chan T, ended func() error) (item T, err error) {
	open := true
	select {
	case <-ctx.Done():
		err = ctx.Err()
	case item, open = <-items:
	}
	if !open {
		err = ended()
	}
	return item, err
}
