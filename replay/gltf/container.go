package gltf

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/physbed/physbed/internal/textfile"
	"github.com/physbed/physbed/replay/internal/asset"
)

const glbMagic = "glTF"

var (
	// A scene's bodies have an "asset" too, but its value is text.
	gltfKey   = regexp.MustCompile(`(?i)"asset"\s*:\s*\{|"(accessors|bufferViews|extensionsUsed|scenes|nodes|buffers)"\s*:\s*\[`)
	sceneKey  = regexp.MustCompile(`"(physbed|frames)"\s*:`)
	errGLBCut = errors.New("the file is cut short or damaged; save or copy it again")
)

// Matches reports whether a file's first bytes are those of glTF or GLB.
func Matches(head []byte) bool {
	text := textfile.Start(head)
	return bytes.HasPrefix(head, []byte(glbMagic)) || bytes.HasPrefix(text, []byte("{")) && gltfKey.Match(text) && !sceneKey.Match(text)
}

// splitGLB returns a binary file's JSON and its buffer.
func splitGLB(data []byte) (text, bin []byte, err error) {
	const header, chunkHeader = 12, 8
	if len(data) < header || int64(binary.LittleEndian.Uint32(data[8:])) > int64(len(data)) {
		return nil, nil, errGLBCut
	}
	if version := binary.LittleEndian.Uint32(data[4:]); version != 2 {
		return nil, nil, fmt.Errorf("it is GLB version %d; export it as glTF 2.0", version)
	}
	for rest := data[header:]; len(rest) >= chunkHeader && bin == nil; {
		length, kind := int64(binary.LittleEndian.Uint32(rest)), string(rest[4:chunkHeader])
		if rest = rest[chunkHeader:]; length > int64(len(rest)) {
			return nil, nil, errGLBCut
		}
		switch kind {
		case "JSON":
			text = bytes.TrimRight(rest[:length], "\x00")
		case "BIN\x00":
			bin = rest[:length]
		}
		rest = rest[length:]
	}
	return text, bin, nil
}

func parse(data []byte, warnings *asset.Warnings) (doc *document, bin []byte, err error) {
	if bytes.HasPrefix(data, []byte(glbMagic)) {
		if data, bin, err = splitGLB(data); err != nil {
			return nil, nil, err
		}
	}
	text, repaired := textfile.Repair(textfile.Decode(data))
	if repaired {
		warnings.Add("the text is not UTF-8, and is read as Windows-1252")
	}
	text = dropPointZero(text)
	line := func(offset int64) int { return 1 + bytes.Count(text[:min(int(offset), len(text))], []byte("\n")) }
	doc = &document{}
	var syntax *json.SyntaxError
	var mismatch *json.UnmarshalTypeError
	switch err := json.NewDecoder(bytes.NewReader(text)).Decode(doc); {
	case strings.HasPrefix(doc.Asset.Version, "1"):
		return nil, nil, errors.New("it is glTF 1; export it as glTF 2.0")
	case errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF):
		return nil, nil, errGLBCut
	case errors.As(err, &syntax):
		return nil, nil, fmt.Errorf("line %d: %w", line(syntax.Offset), err)
	case errors.As(err, &mismatch):
		return nil, nil, fmt.Errorf("line %d, key %s: found a %s, which doesn't belong there", line(mismatch.Offset), mismatch.Field, mismatch.Value)
	default:
		return doc, bin, err
	}
}

// dropPointZero blanks the end of each 1.0, which glTF allows for an index and encoding/json doesn't.
func dropPointZero(text []byte) []byte {
	for i, quoted := 0, false; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case c == '.' && !quoted:
			rest := bytes.TrimLeft(text[i+1:], "0")
			if length := len(text) - len(rest) - i; length > 1 && len(rest) > 0 && strings.IndexByte(",]} \t\r\n", rest[0]) >= 0 {
				copy(text[i:], bytes.Repeat([]byte(" "), length))
			}
		}
	}
	return text
}

// write writes one self-contained file.
func write(out io.Writer, doc *document, bin []byte, asGLB bool) error {
	if len(bin) > 0 {
		doc.Buffers = []buffer{{ByteLength: len(bin)}}
		if !asGLB {
			doc.Buffers[0].URI = "data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString(bin)
		}
	}
	text, err := json.Marshal(doc)
	if err != nil {
		return err
	}
	if !asGLB {
		_, err = out.Write(append(text, '\n'))
		return err
	}
	file := append([]byte(glbMagic), 2, 0, 0, 0, 0, 0, 0, 0)
	chunk := func(kind string, data []byte, padding string) {
		padding = strings.Repeat(padding, -len(data)&3)
		file = binary.LittleEndian.AppendUint32(file, uint32(len(data)+len(padding)))
		file = append(append(append(file, kind...), data...), padding...)
	}
	chunk("JSON", text, " ")
	if len(bin) > 0 {
		chunk("BIN\x00", bin, "\x00")
	}
	binary.LittleEndian.PutUint32(file[8:], uint32(len(file)))
	_, err = out.Write(file)
	return err
}
