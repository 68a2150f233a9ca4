package ui

import (
	"errors"
	"os"
)

func findDisplay() error {
	if os.Getenv("DISPLAY") == "" {
		return errors.New("there is no display to open the window on: DISPLAY is not set")
	}
	return nil
}
