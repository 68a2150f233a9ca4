package main

import "strings"

// goals are the most that each row may cost over its baseline, in the table's order.
var goals = []struct {
	row  string
	most float64
}{
	{"snoop-floor", 2}, {"snoop-gdb", 1.0 / 50}, {"snoop-harm", 1.02}, {"snoop-box2d", 3}, {"snoop-jolt", 3}, {"snoop-custom", 1.5},
	{"stream-cost", 0.03}, {"stream-raw", 0.08}, {"record-awake", 1.0 / 6}, {"record-asleep", 1.0 / 50}, {"seek", 1.5},
	{"draw", 0.5}, {"window", 1.3}, {"scale", 12}, {"sandbox-step", 1.15}, {"check", 2}, {"reflect", 2},
}

// goalIndex finds the goal of a row or of one of its cases. With none it is past the end.
func goalIndex(name string) int {
	for i, goal := range goals {
		if name == goal.row || strings.HasPrefix(name, goal.row+"/") {
			return i
		}
	}
	return len(goals)
}
