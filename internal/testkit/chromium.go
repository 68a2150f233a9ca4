package testkit

import (
	"context"
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

// Chromium returns the command line that starts a browser with no window, which can reach only loopback.
func Chromium(t testing.TB) []string {
	t.Helper()
	profile, err := os.MkdirTemp("", "chromium") // its helpers may still write there as a test ends
	require.NoError(t, err)
	t.Cleanup(func() { os.RemoveAll(profile) })
	return []string{
		Need(t, "chromium"), "--headless", "--no-sandbox", "--disable-dev-shm-usage", "--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--log-level=3",
		"--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--user-data-dir=" + profile,
	}
}

// StartChromium shows a page until the test ends.
func StartChromium(t testing.TB, page string) *Process {
	t.Helper()
	words := Chromium(t)
	return Start(t, words[0], append(words[1:], "--remote-debugging-port=0", page)...)
}

// Next fails the test unless a source yields something in good time.
func Next[T any](t testing.TB, next func(context.Context) (T, error)) T {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	value, err := next(ctx)
	require.NoError(t, err)
	return value
}
