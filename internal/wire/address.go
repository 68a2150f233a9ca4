package wire

import (
	"cmp"
	"net"
	"strconv"
	"strings"
)

// HostPort completes a TCP address with loopback and the usual port. A lone number is a port.
func HostPort(address string) string {
	address = strings.TrimSuffix(address, "/")
	host, port, err := net.SplitHostPort(address)
	if _, notNumber := strconv.Atoi(address); notNumber == nil {
		port = address
	} else if err != nil {
		host = strings.Trim(address, "[]")
	}
	return net.JoinHostPort(cmp.Or(host, "127.0.0.1"), cmp.Or(port, "7420"))
}
