package snoopclient

import (
	"bufio"
	"bytes"
	"io"
	"net"
	"testing"
	"time"

	"github.com/physbed/physbed/snoopclient/memory"
)

func FuzzDebuggerLink(f *testing.F) {
	f.Add([]byte(`{"event":"stop","pid":1,"where":"a.cpp:3","serve":true}` + "\n\x02\x00\x00\x00\x00\x00\x00\x00ab\x00\x00\x00\x00\x00\x00\x00\x00"))
	ours, gdb := net.Pipe()
	f.Cleanup(func() { ours.Close() })
	go func() { _, _ = io.Copy(io.Discard, gdb) }()
	f.Fuzz(func(t *testing.T, data []byte) {
		link := &debuggerLink{conn: ours, in: bufio.NewReader(bytes.NewReader(data))}
		for _, err := link.next(time.Time{}); err == nil; _, err = link.next(time.Time{}) {
			ranges := []memory.Range{{Data: make([]byte, 4, 64)}, {Data: make([]byte, 8, 64)}}
			if (servedMemory{link: link}).Read(ranges) == nil && (len(ranges[0].Data) > 4 || len(ranges[1].Data) > 8) {
				t.Fatalf("a range grew: %v", ranges)
			}
		}
	})
}
