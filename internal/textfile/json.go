package textfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

// ExplainJSON gives an error that encoding/json found in a text its line, and drops the names of Go's types.
func ExplainJSON(text []byte, err error) error {
	line := func(offset int64) int { return 1 + bytes.Count(text[:min(int(offset), len(text))], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: %w", line(syntax.Offset), err)
	}
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		where := fmt.Sprint("line ", line(mistyped.Offset))
		if mistyped.Field != "" {
			where += ", key " + mistyped.Field
		}
		return fmt.Errorf("%s: found a %s, which doesn't belong there", where, mistyped.Value)
	}
	return err
}
