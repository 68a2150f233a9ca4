package ui

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"github.com/physbed/physbed/analysis/usage"
	"github.com/physbed/physbed/ui/internal/app"
	"github.com/physbed/physbed/workbench/export"
	"github.com/physbed/physbed/workbench/work"
	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

// emailLimit is what common mail services take as an attachment, after its encoding.
const emailLimit = 18_000_000

// shareDialog edits a share, and shows how big its file will be.
type shareDialog struct {
	window *window
	popUp  *widget.PopUp
	share  app.Share // as it was proposed
	format *export.Format

	from, to, radius, note *entry
	near, raw, log, names  *widget.Check
	path                   pathField
	about, length, size    *widget.Label

	draft     *app.Draft
	measuring *work.Scope
}

func (w *window) showShareDialog() {
	w.app.Player.Pause()
	d := &shareDialog{window: w, share: w.app.Saver.Around(), format: export.Recording}
	d.share.View, d.share.Renderer = w.picture.view(), w.picture.renderer
	d.share.View.Hover, d.share.Checks = world.Ref{}, w.app.Project.Checks()
	d.path = w.newPathField(w.app.Saver.SuggestedName() + d.format.Extension)
	d.path.OnSubmitted = func(string) { d.save() }
	d.popUp = w.showDialog("Share", d.form(), fyne.NewSize(760, 0), primaryButton("Save", d.save))
	d.note.focus()
	d.changed()
}

func (d *shareDialog) form() fyne.CanvasObject {
	field := func(text string) *entry {
		e := d.window.newEntry("")
		e.Text, e.OnChanged = text, func(string) { d.changed() }
		return e
	}
	narrow := func(e *entry) fyne.CanvasObject {
		return container.NewGridWrap(fyne.NewSize(80, e.MinSize().Height), e)
	}
	d.from, d.to, d.radius = field(strconv.Itoa(d.share.From)), field(strconv.Itoa(d.share.To-1)), field(fmt.Sprintf("%.4g", d.share.Radius))
	d.note = field(wrappable(d.share.Repro.Note))
	d.note.MultiLine, d.note.Wrapping, d.note.PlaceHolder = true, fyne.TextWrapWord, "What should they look at?"
	d.near = widget.NewCheck("Only what comes within", func(bool) { d.changed() })
	d.raw = &widget.Check{Text: "The engine's own fields, which programmers want", Checked: true, OnChanged: func(bool) { d.changed() }}
	d.log = widget.NewCheck("The game's log", func(bool) { d.changed() })
	d.names = &widget.Check{Checked: true, OnChanged: func(bool) { d.changed() }}
	d.names.Text = guessedNames(d.share.View.Frame)
	d.names.Hidden = d.names.Text == ""
	d.about, d.length, d.size = widget.NewLabel(d.format.Doc), widget.NewLabel(""), wrappedLabel("")
	d.size.TextStyle.Bold = true
	around := "the selection, of which there is none"
	if selected := d.share.Repro.Selection; len(selected) == 1 {
		around = fmt.Sprintf("%.30s", harmless(d.window.label(selected[0])))
	} else if len(selected) > 1 {
		around = "the selection"
	}
	all := widget.NewButton("All", func() {
		d.from.SetText(strconv.Itoa(d.share.Frames.First))
		d.to.SetText(strconv.Itoa(d.share.Frames.End - 1))
	})
	return container.New(layout.NewFormLayout(),
		widget.NewLabel("Save as"), d.formatChoice(),
		layout.NewSpacer(), d.about,
		widget.NewLabel("Frames"), container.NewHBox(narrow(d.from), widget.NewLabel("to"), narrow(d.to), all, d.length),
		widget.NewLabel("Bodies"), container.NewHBox(d.near, narrow(d.radius), widget.NewLabel(d.share.View.Frame.Settings.LengthUnit()+" of "+around)),
		widget.NewLabel("Include"), container.NewVBox(container.NewHBox(d.raw, d.log), d.names),
		widget.NewLabel("Note"), d.note,
		widget.NewLabel("File"), d.path.row,
		widget.NewLabel("Size"), d.size,
	)
}

// guessedNames shows a few of the texts that physbed picked out of the game's memory, or is empty.
func guessedNames(frame *world.Frame) string {
	var samples []string
	for i := range frame.Bodies {
		if body := &frame.Bodies[i]; body.NameGuessed {
			samples = append(samples, fmt.Sprintf("%.18s", body.Name))
		}
	}
	if last := len(samples) - 1; last >= 0 {
		return harmless("Names guessed from the game's memory: " + strings.Join(slices.Compact([]string{samples[0], samples[last/2], samples[last]}), ", ") + "…")
	}
	return ""
}

func (d *shareDialog) formatChoice() fyne.CanvasObject {
	titles := lo.FilterMap(export.Formats, func(f *export.Format, _ int) (string, bool) { return f.Title, f.Title != "" })
	return &widget.RadioGroup{Options: titles, Selected: titles[0], Horizontal: true, Required: true, OnChanged: func(title string) {
		d.format = export.Formats[slices.IndexFunc(export.Formats, func(f *export.Format) bool { return f.Title == title })]
		d.about.SetText(d.format.Doc)
		d.path.SetText(strings.TrimSuffix(d.path.Text, filepath.Ext(d.path.Text)) + d.format.Extension)
		d.changed()
	}}
}

// read makes the share that the fields describe.
func (d *shareDialog) read() (app.Share, error) {
	share := d.share
	share.Format, share.NoRaw = d.format, !d.raw.Checked
	share.ForOthers, share.KeepLog, share.NoGuessedNames = true, d.log.Checked, !d.names.Checked
	if d.note.Text != wrappable(share.Repro.Note) { // an untouched note stays whole
		share.Repro.Note = strings.TrimSpace(d.note.Text)
	}
	from, fromErr := strconv.Atoi(strings.TrimSpace(d.from.Text))
	to, toErr := strconv.Atoi(strings.TrimSpace(d.to.Text))
	if share.From, share.To = from, to+1; !d.format.OneFrame && (fromErr != nil || toErr != nil || from < share.Frames.First || to >= share.Frames.End || from > to) {
		return share, fmt.Errorf("Give two frames from %d to %d, the earlier first", share.Frames.First, share.Frames.End-1)
	}
	if d.near.Checked {
		var err error
		if share.Radius, err = strconv.ParseFloat(strings.TrimSpace(d.radius.Text), 64); err != nil || !(share.Radius >= 0) {
			return share, fmt.Errorf("Give a distance of zero or more, not %.20q", d.radius.Text)
		}
		share.Near = share.Repro.Selection
	}
	return share, nil
}

func enable(on bool, widgets ...fyne.Disableable) {
	for _, w := range widgets {
		if on {
			w.Enable()
		} else {
			w.Disable()
		}
	}
}

func (d *shareDialog) tell(text string, importance widget.Importance) {
	d.size.Importance = importance
	d.size.SetText(harmless(text))
}

// changed measures the file afresh, once the typing has paused.
func (d *shareDialog) changed() {
	state := d.window.app
	enable(!d.format.OneFrame, d.from, d.to)
	enable(!d.format.Picture, d.note, d.log)
	enable(!d.format.Picture && !d.format.NoRaw, d.raw)
	enable(len(d.share.Repro.Selection) > 0, d.near, d.radius)
	d.measuring.Cancel()
	d.draft = nil
	share, err := d.read()
	if err != nil {
		d.tell(err.Error(), widget.DangerImportance)
		return
	}
	count := share.To - share.From
	if d.length.SetText("only the frame on show"); !d.format.OneFrame {
		d.length.SetText(fmt.Sprintf("%s, %.1f seconds", app.Count(count, "frame", "frames"), float64(count)*share.Frames.Session.SecondsPerFrame()))
	}
	d.tell("Measuring…", widget.MediumImportance)
	d.measuring = state.Saver.Measure(share, d.progress, d.measured)
}

func (d *shareDialog) progress(percent int) {
	if !d.popUp.Visible() {
		d.measuring.Cancel()
	}
	d.tell(fmt.Sprintf("Measuring… %d%%", percent), widget.MediumImportance)
}

func (d *shareDialog) measured(draft *app.Draft, err error) {
	switch size := usage.Bytes(int(draft.Size)); {
	case err != nil:
		d.tell(err.Error(), widget.DangerImportance)
		return
	case draft.Size > emailLimit:
		d.tell(size+", too big for most email. Take fewer frames or bodies.", widget.WarningImportance)
	case len(draft.Warnings) > 0:
		d.tell(size+". "+strings.Join(draft.Warnings, ". "), widget.WarningImportance)
	default:
		d.tell(size+", which fits in an email", widget.SuccessImportance)
	}
	d.draft = draft
}

func (d *shareDialog) save() {
	share, err := d.read()
	if err != nil {
		return // the dialog says why
	}
	d.path.confirm(func(path string) {
		d.measuring.Cancel()
		d.popUp.Hide()
		d.window.app.Saver.Save(share, d.draft, path)
	})
}
