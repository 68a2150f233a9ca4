package snoopclient

import (
	"testing"

	"github.com/physbed/physbed/snoopclient/memory"
)

func TestOnTwoCoresAGameThatRanLatelyKeepsOne(t *testing.T) {
	var share coreShare
	if !share.spare(memory.Waiting, 2) || share.spare(memory.Halted, 1) {
		t.Error("a paused game needs no core, and one core is never two")
	}
	share.watching(func() memory.State { return memory.Running })()
	if share.spare(memory.Waiting, 2) || !share.spare(memory.Halted, 2) || !share.spare(memory.Running, plentyOfCores) {
		t.Error("only a game that may wake on a small machine should hold a core back")
	}
	for range calmAfter {
		share.spare(memory.Waiting, 2)
	}
	if !share.spare(memory.Waiting, 2) {
		t.Error("a game that has long been paused still holds a core back")
	}
}
