package testkit

import (
	"bufio"
	"flag"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"testing"

	"time"

	"github.com/stretchr/testify/require"
)

// patience is generous, since a busy machine must not fail a test.
var patience = 90 * time.Second

func init() { flag.DurationVar(&patience, "patience", patience, "how long a test waits for anything") }

// Patience is how long a test waits for anything.
func Patience() time.Duration { return patience }

// Process is a program that a test started and talks to by lines.
type Process struct {
	*exec.Cmd
	t     testing.TB
	stdin io.Writer
	lines chan string
}

// Start runs a program, and kills it when the test ends.
func Start(t testing.TB, program string, args ...string) *Process {
	t.Helper()
	p := &Process{Cmd: exec.Command(program, args...), t: t, lines: make(chan string, 1024)}
	output, outputEnd, err := os.Pipe()
	require.NoError(t, err)
	defer outputEnd.Close()
	p.Stdout, p.Stderr = outputEnd, os.Stderr
	p.stdin, err = p.StdinPipe()
	require.NoError(t, err)
	require.NoError(t, p.Cmd.Start())
	t.Cleanup(p.Kill)
	go func() {
		defer output.Close()
		defer close(p.lines)
		scanner := bufio.NewScanner(output)
		scanner.Buffer(nil, 1<<30)
		for scanner.Scan() {
			p.lines <- scanner.Text()
		}
	}()
	return p
}

// Pid is the process's id.
func (p *Process) Pid() int { return p.Process.Pid }

// Kill ends the process and waits for it.
func (p *Process) Kill() {
	_ = p.Process.Kill() // it may have ended already
	_ = p.Wait()
}

// Send writes a line to the process's standard input.
func (p *Process) Send(line string) {
	p.t.Helper()
	_, err := fmt.Fprintln(p.stdin, line)
	require.NoError(p.t, err)
}

// Line waits for the next line of standard output.
func (p *Process) Line() string {
	p.t.Helper()
	select {
	case line, ok := <-p.lines:
		if !ok {
			p.t.Fatalf("%s ended before printing what the test waits for", p.Path)
		}
		return line
	case <-time.After(patience):
		p.t.Fatalf("%s printed nothing", p.Path)
		return ""
	}
}

// Eventually waits until done reports true.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// ClosedPort returns an address of loopback at which nothing listens.
func ClosedPort(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	return listener.Addr().String()
}
