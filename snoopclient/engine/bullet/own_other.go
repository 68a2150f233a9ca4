//go:build !windows && !darwin

package bullet

import "github.com/physbed/physbed/snoopclient/engine"

// ownABI is that of the Bullet that cgo links.
const ownABI = engine.SystemV
