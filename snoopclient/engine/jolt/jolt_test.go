package jolt

import (
	"testing"

	"github.com/physbed/physbed/snoopclient/internal/enginetest"
)

func TestLayoutsAreCurrent(t *testing.T) {
	flags, _ := enginetest.Jolt(t)
	enginetest.CheckLayout(t, builtIn, enginetest.Headers(t, engineName, nil, flags...), roots)
}

func TestAConstantIsReadOnlyFromAFunctionThatJustReturnsIt(t *testing.T) {
	for code, want := range map[string]int{
		"\xb8\x07\x00\x00\x00\xc3":                                     7,
		"\xf3\x0f\x1e\xfa\x31\xc0\xc3":                                 0,
		"\x55\x48\x89\xe5\x48\x89\x7d\xf8\xb8\x02\x00\x00\x00\x5d\xc3": 2,
		"\xb8\x07\x00\x00\x00\xff\xc0\xc3":                             -1,
		"\x8b\x47\x08\xc3":                                             -1,
	} {
		if got, ok := constantReturned(append([]byte(code), make([]byte, 32)...)); ok != (want >= 0) || ok && got != want {
			t.Errorf("% x returns %d, %v; want %d", code, got, ok, want)
		}
	}
}
