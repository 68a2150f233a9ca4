package csvfile

import (
	"math"
	"strings"
	"testing"

	"github.com/physbed/physbed/world"
)

func TestNamesStayTextAndNumbersStayNumbers(t *testing.T) {
	var out strings.Builder
	err := WriteColumns(&out, 7, []Column{
		{"=SUM(A1)", []world.Opt[float64]{world.Some(-0.1), {}}},
		{" @a,\"b\"\n", []world.Opt[float64]{world.Some(math.Inf(-1))}},
		{"a=b\xff", []world.Opt[float64]{{}, world.Some(math.NaN())}},
	})
	if want := "frame,'=SUM(A1),\"' @a,\"\"b\"\" \",a=b\uFFFD\n7,-0.1,-Infinity,\n8,,,NaN\n"; err != nil || out.String() != want {
		t.Errorf("got %q, %v; want %q", &out, err, want)
	}
}
