package snoopclient

// Each adapter registers itself.
import (
	_ "github.com/physbed/physbed/snoopclient/engine/box2d"
	_ "github.com/physbed/physbed/snoopclient/engine/bullet"
	_ "github.com/physbed/physbed/snoopclient/engine/custom"
	_ "github.com/physbed/physbed/snoopclient/engine/jolt"
)
