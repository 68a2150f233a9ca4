package testkit_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/physbed/physbed/internal/testkit"
)

// positions runs the demo game and returns where its bodies were after each step.
func positions(t *testing.T, args ...string) [][][3]float64 {
	t.Helper()
	printed := testkit.Output(t, testkit.DemoGame(t), append(args, "--fast", "--print")...)
	var steps [][][3]float64
	for _, line := range strings.Split(strings.TrimSpace(printed), "\n")[1:] {
		words := strings.Fields(line)[1:]
		bodies := make([][3]float64, len(words)/6)
		for i := range 3 * len(bodies) {
			value, err := strconv.ParseFloat(words[i/3*6+i%3], 64)
			if err != nil {
				t.Fatal(err)
			}
			bodies[i/3][i%3] = value
		}
		steps = append(steps, bodies)
	}
	return steps
}

func TestDemoGameHasAsManyBodiesAsAskedFor(t *testing.T) {
	for _, want := range []int{2, 3, 13, 50, 68, 69, 1000} {
		if got := len(positions(t, "--frames", "1", "--bodies", strconv.Itoa(want))[0]); got != want {
			t.Errorf("--bodies %d gave %d", want, got)
		}
	}
}

func TestDemoGameKeepsMovingAndStaysOnItsTerrain(t *testing.T) {
	steps := positions(t, "--frames", "1500")
	for step := 1; step < len(steps); step++ {
		moved := 0
		for body, p := range steps[step] {
			if p != steps[step-1][body] {
				moved++
			}
			if inside := p[0]*p[0] < 144 && p[2]*p[2] < 144 && p[1] > -0.3; !inside {
				t.Fatalf("step %d: body %d is at %v", step, body, p)
			}
		}
		if moved < 9 {
			t.Fatalf("step %d: only %d bodies moved", step, moved)
		}
	}
}
