package source

import (
	"bytes"
	"debug/elf"
	"io"

	"github.com/physbed/physbed/internal/wire"
	"github.com/physbed/physbed/replay"
	"github.com/physbed/physbed/replay/bulletfile"
	"github.com/physbed/physbed/replay/gltf"
	"github.com/physbed/physbed/replay/pvd"
	"github.com/physbed/physbed/replay/scenejson"
	"github.com/physbed/physbed/replay/urdf"
	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/physbed/physbed/snoopclient/objectfile"
	"github.com/physbed/physbed/snoopclient/stream"
)

// schemes open names such as "pid:1234". An opener gets what follows its prefix.
var schemes = map[string]opener{
	"pid:":    openPid,
	"name:":   openNamed,
	"gdb:":    openDebugger,
	"tcp://":  streamAt("tcp://"),
	"shm:":    streamAt("shm:"),
	"listen:": listenOn("listen:", "7421", nil),
	"pvd:":    listenOn("pvd:", "5425", framesOf(pvd.NewReader)),
	"demo:":   openDemo,
}

// format is a kind of file, told by its first bytes.
type format struct {
	name    string // for the list in an error: ".bullet files"
	matches func(head []byte) bool
	open    opener
	// read opens it from a pipe. Without one, the pipe is copied to a temporary file.
	read func(io.Reader) stream.FrameReader
}

// formats are tried in order, so plain JSON comes after glTF.
var formats = []format{
	{name: "recordings", matches: startsWith(wire.Magic), open: openRecording, read: framesOf(stream.NewReader)},
	{name: "recordings", matches: replay.Matches, open: openRecording},
	{name: ".bullet files", matches: bulletfile.Matches, open: wholeFile(bulletfile.Read)},
	{name: ".physobj files", matches: objectfile.Matches, open: openObjects},
	{name: "a core dump", matches: startsWith(elf.ELFMAG), open: openDump},
	{name: "a minidump", matches: startsWith(memory.MinidumpMagic), open: openDump},
	{name: ".pxd2 files", matches: pvd.Matches, open: wholeFile(pvd.Read), read: framesOf(pvd.NewReader)},
	{name: "glTF", matches: gltf.Matches, open: assetFile(gltf.Read)},
	{name: "URDF", matches: urdf.Matches, open: assetFile(urdf.Read)},
	{name: "scene JSON", matches: scenejson.Matches, open: wholeFile(scenejson.Read), read: framesOf(scenejson.NewReader)},
}

func startsWith(magic string) func([]byte) bool {
	return func(head []byte) bool { return bytes.HasPrefix(head, []byte(magic)) }
}

func framesOf[R stream.FrameReader](newReader func(io.Reader) R) func(io.Reader) stream.FrameReader {
	return func(in io.Reader) stream.FrameReader { return newReader(in) }
}
