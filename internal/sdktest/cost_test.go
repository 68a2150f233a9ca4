//go:build linux

package sdktest

import (
	"encoding/binary"
	"fmt"
	"io"
	"strconv"
	"testing"

	"github.com/physbed/physbed/internal/testkit"
)

func BenchmarkRowStream(b *testing.B) {
	program := testkit.Compile(b, testkit.Build{Name: "cost", Sources: []string{"testdata/cost.cpp"}, Flags: []string{"-O2"}, Packages: []string{"bullet"}})
	for _, size := range []struct{ bodies, frames int }{{1000, 72}, {10000, 28}} {
		for _, row := range []struct{ name, fields, address string }{
			{"stream-cost/", "slim", anyPort}, {"stream-raw/", "raw", anyPort}, {"info/stream-with-no-viewer-", "raw", ""},
			{"info/stream-whole-step-", "whole", anyPort}, {"info/stream-a-shape-for-each-body-", "unshared", anyPort}, {"info/stream-jointed-", "jointed", anyPort},
		} {
			b.Run(row.name+strconv.Itoa(size.bodies), func(b *testing.B) {
				steps := size.frames
				if row.fields == "whole" {
					steps *= 2 // half of them pass the SDK by
				}
				g := start(b, program, strconv.Itoa(size.bodies), strconv.Itoa(steps), row.fields, row.address)
				if row.address != "" {
					// A dropped frame costs nothing, and would flatter the figure.
					if got := countFrames(dial(b, g.address)); got != size.frames {
						b.Fatalf("%d of %d frames came", got, size.frames)
					}
				}
				var sdk, physics float64
				if _, err := fmt.Sscan(g.Line(), &sdk, &physics); err != nil {
					b.Fatal(err)
				}
				if b.ReportMetric(sdk, "ours-ms"); row.address != "" {
					b.ReportMetric(physics, "baseline-ms")
				}
			})
		}
	}
}

// countFrames reads a stream to its end without decoding it, so that it leaves the game a core.
func countFrames(from io.Reader) (frames int) {
	var record struct {
		Kind           [4]byte
		Number, Length uint32
		Checksums      [2]uint32
	}
	for skip := int64(16); ; skip = int64(record.Length) {
		if _, err := io.CopyN(io.Discard, from, skip); err != nil || binary.Read(from, binary.LittleEndian, &record) != nil {
			return frames
		}
		if string(record.Kind[:]) == "FRAM" {
			frames++
		}
	}
}
