package box2d

import (
	"testing"

	"github.com/physbed/physbed/snoopclient/engine"
	"github.com/physbed/physbed/snoopclient/internal/enginetest"
)

func TestLayoutsAreCurrent(t *testing.T) {
	for _, abi := range engine.ABIs {
		enginetest.CheckLayout(t, abi.Layout(builtIn), enginetest.HeadersFor(t, abi, engineName, ""), roots)
	}
}
