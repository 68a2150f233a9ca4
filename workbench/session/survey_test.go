package session

import (
	"testing"

	"github.com/physbed/physbed/world"
)

func TestTheSurveyStaysSmallAndKeepsASpike(t *testing.T) {
	var survey Survey
	const spike = 31_337
	for position := range 50_000 {
		frame := world.NewFrame()
		frame.Timers, frame.Log = []world.Timer{{Name: "step", Milliseconds: 1}}, []string{"tick"}
		if position == spike {
			frame.Timers[0].Milliseconds = 90
		}
		survey.add(position, frame)
	}
	samples, found := survey.Series()[0].Samples, false
	for _, sample := range samples {
		found = found || sample == Sample{spike, 90}
	}
	if log, _ := survey.Entries(); !found || len(samples) > maxSamples || len(log) != maxEntries {
		t.Errorf("spike kept: %v, in %d samples; %d log lines", found, len(samples), len(log))
	}
}
