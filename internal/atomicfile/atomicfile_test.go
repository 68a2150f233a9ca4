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

func TestAFileIsReplacedWhileItIsBeingRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	open, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	err = Write(path, func(out io.Writer) error {
		_, err := io.WriteString(out, "new")
		return err
	})
	old, _ := io.ReadAll(open)
	open.Close()
	got, _ := os.ReadFile(path)
	if entries, _ := os.ReadDir(filepath.Dir(path)); err != nil || string(old) != "old" || string(got) != "new" || len(entries) != 1 {
		t.Errorf("%v: the reader has %q, the file %q, and there are %d files", err, old, got, len(entries))
	}
}
