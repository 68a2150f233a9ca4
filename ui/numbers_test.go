package ui

import (
	"testing"

	"fyne.io/fyne/v2/test"
)

func TestANumberLosesDigitsUntilItFitsItsColumn(t *testing.T) {
	test.NewTempApp(t)
	room := style{}.width("-0.888")
	for value, want := range map[float64]string{-0.000512345: "-5e-4", 3.14159265: "3.142", -1234.5678: "-1235", 0.5: "0.5"} {
		if got := fitNumber(value, room+2); got != want {
			t.Errorf("%v is shown as %q, want %q", value, got, want)
		}
	}
}
