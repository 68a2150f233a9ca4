package world

import (
	"runtime"
	"testing"
	"weak"
)

func TestKeepingNothingLetsGoOfTheList(t *testing.T) {
	none := func(*Contact) bool { return false }
	contacts := make([]Contact, 1000)
	whole, kept := weak.Make(&contacts[0]), Keep(contacts, none)
	runtime.GC()
	if whole.Value() != nil {
		t.Error("the whole list is still in memory")
	}
	if kept == nil || Keep(nil, none) != nil {
		t.Error("none and unknown are confused")
	}
	runtime.KeepAlive(kept)
}
