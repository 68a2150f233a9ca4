package box2d

import (
	"testing"

	"github.com/physbed/physbed/snoopclient/internal/enginetest"
)

func TestLayoutsAreCurrent(t *testing.T) {
	enginetest.CheckLayout(t, builtIn, enginetest.Headers(t, engineName, nil), roots)
}
