package export

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/physbed/physbed/replay"
	"github.com/physbed/physbed/replay/csvfile"
	"github.com/physbed/physbed/replay/gltf"
	"github.com/physbed/physbed/replay/scenejson"
	"github.com/physbed/physbed/snoopclient/objectfile"
	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

// Format is a kind of file that frames can be saved as.
type Format struct {
	Extension string
	// Title and Doc are for the Share dialog, which offers only the formats that have them.
	Title    string
	Doc      string
	OneFrame bool // it holds one frame, and no range
	Picture  bool // it is drawn, so it has no note or engine fields
	NoRaw    bool // it can't hold the engine's fields
	write    func(*job) error
}

// Recording is physbed's own format.
var Recording = &Format{
	Extension: ".physrec", Title: "Recording", Doc: "Opens in physbed on this very view, with the note and every field.",
	write: writeRecording,
}

// Page is for someone who has nothing installed.
var Page = &Format{
	Extension: ".html", Title: "Web page", Doc: "Plays in any browser, offline, with the note, the problems and the recording inside.",
	write: writePage,
}

// Formats lists all that physbed writes, in the order of the Share dialog.
var Formats = []*Format{
	Recording,
	Page,
	{Extension: ".png", Title: "Picture", Doc: "This frame as you see it, for a bug tracker.", OneFrame: true, Picture: true, write: writePNG},
	{Extension: ".gif", Title: "Animation", Doc: "The frames from this point of view, for a bug tracker or a chat.", Picture: true, write: writeGIF},
	{Extension: ".glb", Title: "3D model", Doc: "Opens in Blender: an animation, or with one frame, its physics.", NoRaw: true, write: writeGLTF},
	{Extension: ".json", Title: "Scene JSON", Doc: "The recording as text, for scripts and text editors.", write: writeScene},
	{Extension: ".jsonl", write: writeScene},
	{Extension: ".gltf", NoRaw: true, write: writeGLTF},
	{Extension: ".csv", NoRaw: true, write: writeCSV},
	{Extension: ".physobj", OneFrame: true, write: writeObjects},
}

// Extensions lists those of all the formats, for a message.
func Extensions() string {
	extensions := lo.Map(Formats, func(format *Format, _ int) string { return format.Extension })
	slices.Sort(extensions)
	return strings.Join(extensions, " ")
}

// ByExtension returns the format that a path's extension names.
func ByExtension(path string) (*Format, error) {
	for _, format := range Formats {
		if strings.EqualFold(filepath.Ext(path), format.Extension) {
			return format, nil
		}
	}
	return nil, fmt.Errorf("%s has no extension that physbed writes; use one of %s", path, Extensions())
}

func writeRecording(j *job) error {
	out := replay.NewWriter(j.out)
	if err := j.each(out.Write); err != nil {
		return err
	}
	return out.Close(j.frames.Info().Repro)
}

func writeScene(j *job) error {
	out := scenejson.NewWriter(j.out, scenejson.Options{Lines: j.Format.Extension == ".jsonl", Repro: j.frames.Info().Repro})
	if err := j.each(out.Write); err != nil {
		return err
	}
	return out.Close()
}

func writeGLTF(j *job) error {
	out := gltf.NewWriter(j.out, gltf.Options{Binary: j.Format.Extension == ".glb", Note: j.frames.Info().Repro.Note})
	if err := j.each(out.Write); err != nil {
		return err
	}
	err := out.Close()
	j.Warnings = out.Warnings()
	return err
}

func writeCSV(j *job) error {
	table, position := csvfile.NewBodies(j.out), -1
	err := j.each(func(frame *world.Frame) error {
		position++
		return table.Write(position, frame)
	})
	if err != nil {
		return err
	}
	return table.Close()
}

func writeObjects(j *job) error {
	frame, err := j.frames.Frame(0)
	if err != nil {
		return err
	}
	data, lost, err := objectfile.Encode(frame)
	if err != nil {
		return err
	}
	if lost > 0 {
		j.Warnings = append(j.Warnings, fmt.Sprintf("%d pointers and containers led to something unreadable, and are saved as null or empty", lost))
	}
	_, err = j.out.Write(data)
	return err
}
