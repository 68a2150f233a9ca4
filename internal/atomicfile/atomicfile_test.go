package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyAFinishedWriteReplacesTheFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "out")
	full := errors.New("disk full")
	for _, step := range []struct {
		text, want string
		err        error
	}{{"old", "old", nil}, {"half", "old", full}, {"new", "new", nil}} {
		err := Write(path, func(out io.Writer) error {
			_, err := io.WriteString(out, step.text)
			return errors.Join(err, step.err)
		})
		got, _ := os.ReadFile(path)
		if entries, _ := os.ReadDir(dir); !errors.Is(err, step.err) || string(got) != step.want || len(entries) != 1 {
			t.Errorf("after writing %q: %v, %q, and %d files", step.text, err, got, len(entries))
		}
	}
}
