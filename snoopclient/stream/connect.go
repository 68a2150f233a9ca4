package stream

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strconv"
	"strings"

	"github.com/physbed/physbed/internal/ring"
	"github.com/physbed/physbed/internal/wire"
)

// errAbsent marks a failure that starting the game would cure.
var errAbsent = errors.New("no game is streaming there")

type dialer func(context.Context) (io.ReadWriteCloser, error)

// parseAddress returns the address in full, and the way to connect to it.
func parseAddress(address string) (string, dialer, error) {
	if name, ok := strings.CutPrefix(address, "shm:"); ok {
		return address, func(ctx context.Context) (io.ReadWriteCloser, error) { return dialShared(ctx, name) }, ring.CheckName(name)
	}
	hostPort := wire.HostPort(strings.TrimPrefix(address, "tcp://"))
	_, port, _ := net.SplitHostPort(hostPort)
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
		return "", nil, fmt.Errorf("%.80q has no port from 1 to 65535; write it like tcp://127.0.0.1:7420", address)
	}
	return "tcp://" + hostPort, func(ctx context.Context) (io.ReadWriteCloser, error) { return dialTCP(ctx, hostPort) }, nil
}

func dialShared(ctx context.Context, name string) (io.ReadWriteCloser, error) {
	conn, err := ring.Dial(ctx, name)
	if errors.Is(err, ring.ErrNoHost) {
		err = errAbsent
	}
	return conn, err
}

func dialTCP(ctx context.Context, hostPort string) (io.ReadWriteCloser, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", hostPort)
	if call, ok := errors.AsType[*os.SyscallError](err); ok && strings.HasPrefix(call.Syscall, "connect") {
		return nil, fmt.Errorf("%w (%w)", errAbsent, call.Err)
	}
	return conn, err
}
