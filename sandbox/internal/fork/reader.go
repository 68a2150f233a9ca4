package fork

import (
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

type reader struct{}

func (r *reader) open(uint64) {}

func (w *World) annotate(frame *world.Frame) { frame.Contacts = nil }

func (r *reader) rawNumber(prop.Object, string) float64 { return 0 }

func (r *reader) rawLength(_ prop.Object, _ string, fallback float64) float64 { return fallback }
