package source

import (
	"context"

	"github.com/physbed/physbed/sandbox/demo"
	"github.com/physbed/physbed/world"
)

func init() {
	schemes["demo:"] = func(_ context.Context, name string, _ Options) (world.Source, error) {
		scene, err := demo.Find(name)
		if err != nil {
			return nil, err
		}
		return scene.Source(), nil
	}
}
