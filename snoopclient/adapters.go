package snoopclient

// Each adapter registers itself.
import (
	_ "github.com/physbed/physbed/snoopclient/engine/bullet"
	_ "github.com/physbed/physbed/snoopclient/engine/custom"
)
