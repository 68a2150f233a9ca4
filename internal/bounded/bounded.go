// Package bounded reads a whole input unless it is too large, or never ends. It imports nothing of physbed.
package bounded

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// ReadAll reads at most limit bytes, a whole number of MiB. It refuses a larger file without reading it.
func ReadAll(in io.Reader, limit int64) ([]byte, error) {
	var size int64
	if file, ok := in.(fs.File); ok {
		if stat, err := file.Stat(); err == nil && stat.Mode().IsRegular() {
			size = stat.Size()
		}
	}
	if size <= limit {
		data := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
		if _, err := data.ReadFrom(io.LimitReader(in, limit)); err != nil {
			return nil, err
		}
		if more, _ := io.ReadFull(in, make([]byte, 1)); more == 0 {
			return data.Bytes(), nil
		}
	}
	return nil, fmt.Errorf("it is over %d MiB, which is the limit; check that it is the right file", limit>>20)
}

// ReadFile is [ReadAll] for a path, which its errors name.
func ReadFile(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := ReadAll(file, limit)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return data, nil
}
