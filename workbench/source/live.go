package source

import (
	"cmp"
	"context"
	"io"
	"time"

	"github.com/physbed/physbed/sandbox/demo"
	"github.com/physbed/physbed/snoopclient/stream"
	"github.com/physbed/physbed/world"
)

// streamAt opens the streams whose addresses start with a prefix.
func streamAt(prefix string) opener {
	return func(ctx context.Context, rest string, options Options) (world.Source, error) {
		opened, err := stream.Open(ctx, prefix+rest, stream.Options{Patient: options.Patient, Wait: options.Wait})
		switch {
		case err != nil:
			return nil, err
		case !options.oneWorld():
			return opened, nil
		}
		return &streamedWorld{opened, worldFollower{picked: options.World}}, nil
	}
}

// oneWorld is false for a command that names no world, which gets all of a stream's. The window shows one at a time.
func (o Options) oneWorld() bool { return o.Patient || o.World.Known }

// streamedWorld is one world of a stream at a time.
type streamedWorld struct {
	*stream.Source
	worldFollower
}

func (s *streamedWorld) Next(ctx context.Context) (*world.Frame, error) { return s.next(ctx, s.Source) }

// listenOn waits for games that dial in. decode is nil for physbed's own protocols.
func listenOn(scheme, usualPort string, decode func(io.Reader) stream.FrameReader) opener {
	return func(ctx context.Context, port string, options Options) (world.Source, error) {
		listener, err := stream.Listen(ctx, scheme, cmp.Or(port, usualPort), stream.ListenOptions{
			Patient: options.Patient, Wait: options.Wait, Origins: options.Origins, Decode: decode, Say: options.Say,
		})
		switch {
		case err != nil:
			return nil, err
		case !options.oneWorld():
			return listener, nil
		}
		return &dialledWorld{listener, worldFollower{picked: options.World}}, nil
	}
}

// dialledWorld is one world of those games at a time.
type dialledWorld struct {
	*stream.Listener
	worldFollower
}

func (d *dialledWorld) Next(ctx context.Context) (*world.Frame, error) {
	return d.next(ctx, d.Listener)
}

// Worlds implements [world.WorldPicker].
func (d *dialledWorld) Worlds() (worlds []world.WorldInfo) {
	for _, info := range d.worldFollower.Worlds() {
		if info.Game = d.GameOf(info.Number); info.Game != "" {
			worlds = append(worlds, info)
		}
	}
	return worlds
}

func openDemo(_ context.Context, name string, options Options) (world.Source, error) {
	scene, err := demo.Find(name)
	if err != nil {
		return nil, err
	}
	runner := scene.Source()
	if options.Patient { // the window is watching
		runner.SetSpeed(1)
		runner.Delay(1500 * time.Millisecond)
	}
	return runner, nil
}
