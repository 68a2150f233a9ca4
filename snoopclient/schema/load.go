package schema

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"github.com/physbed/physbed/internal/textfile"
)

// Load reads a schema's JSON from a file.
func Load(path string) (*Schema, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	s, err := Decode(textfile.Decode(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

// IsBinary reports whether a file starts as a program, a library or an ELF object does.
func IsBinary(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, 4))
	return bytes.HasPrefix(head, []byte("\x7fELF")) || bytes.HasPrefix(head, []byte("MZ"))
}

// LoadSideFile reads annotations from a file; see [ParseSideFile].
func LoadSideFile(path string) ([]Note, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text, _ := textfile.Repair(textfile.Decode(data))
	return ParseSideFile(path, string(text))
}
