package plain

import "testing"

func TestHostileTextIsShownAsEscapes(t *testing.T) {
	for text, want := range map[string]string{
		"café ☂":         "café ☂",
		"a\x1b[2Jb":      `a\x1b[2Jb`,
		"a\nb\xff\u202e": `a\nb\xff\u202e`,
		"0123456789!":    "0123456789…",
	} {
		if got := Line(text, 10); got != want {
			t.Errorf("%q becomes %q, want %q", text, got, want)
		}
	}
	if got := Lines("a\nb\r", 10); got != "a\nb\\r" {
		t.Errorf("lines become %q", got)
	}
}
