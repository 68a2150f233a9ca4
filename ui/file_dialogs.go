package ui

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/storage"
	"fyne.io/fyne/v2/widget"
)

func (w *window) folder() string {
	if stat, err := os.Stat(w.app.Settings.Folder); err == nil && stat.IsDir() {
		return w.app.Settings.Folder
	}
	folder, _ := os.Getwd()
	return cmp.Or(folder, ".")
}

// browse shows one of Fyne's file dialogs. The test of random input replaces it, to stay in its own folder.
var browse = func(w *window, chooser *dialog.FileDialog) {
	if folder, err := storage.ListerForURI(storage.NewFileURI(w.folder())); err == nil {
		chooser.SetLocation(folder)
	}
	chooser.SetView(dialog.ListView)
	quietly(chooser.Show) // it logs each usual folder that this machine lacks
	chooser.Resize(fyne.NewSize(760, 520).Min(w.frame.Canvas().Size()))
}

// chooseFile asks for a file that exists.
func (w *window) chooseFile(use func(path string)) {
	browse(w, dialog.NewFileOpen(func(file fyne.URIReadCloser, err error) {
		if w.app.Report(err); file != nil {
			file.Close()
			use(filepath.FromSlash(file.URI().Path()))
		}
	}, w.frame))
}

// pathField is where a file will be saved. Fyne's own dialog for that empties
// the file as soon as it is chosen, and a write that then failed would lose it.
type pathField struct {
	*entry
	row fyne.CanvasObject
}

func (w *window) newPathField(name string) pathField {
	field := pathField{entry: w.newEntry("Where to save it")}
	field.Text = filepath.Join(w.folder(), name)
	field.row = container.NewBorder(nil, nil, nil, widget.NewButton("Folder…", func() {
		browse(w, dialog.NewFolderOpen(func(folder fyne.ListableURI, err error) {
			if w.app.Report(err); folder != nil {
				field.SetText(filepath.Join(folder.Path(), filepath.Base(field.Text)))
			}
		}, w.frame))
	}), field.entry)
	return field
}

// confirm calls save with the path, after asking if a file is there already.
func (f pathField) confirm(save func(path string)) {
	w, path := f.window, strings.TrimSpace(f.Text)
	proceed := func() {
		w.app.Settings.Folder, _ = filepath.Abs(filepath.Dir(path))
		save(path)
	}
	if _, err := os.Stat(path); err != nil {
		proceed()
		return
	}
	var popUp *widget.PopUp
	popUp = w.showDialog("Replace the file?", wrappedLabel(path+" exists already."), fyne.NewSize(480, 0), primaryButton("Replace", func() {
		popUp.Hide()
		proceed()
	}))
}

// askSavePath asks where to save a file, suggesting a name. Write it through package atomicfile.
func (w *window) askSavePath(title, name string, save func(path string)) {
	var popUp *widget.PopUp
	field := w.newPathField(name)
	submit := func() { field.confirm(func(path string) { popUp.Hide(); save(path) }) }
	field.OnSubmitted = func(string) { submit() }
	popUp = w.showDialog(title, container.NewVBox(field.row), fyne.NewSize(620, 0), primaryButton("Save", submit))
	field.focus()
}
