package ui

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"github.com/physbed/physbed/internal/plain"
	"github.com/physbed/physbed/workbench/command"
	"github.com/samber/lo"
)

// harmless prepares untrusted text for one of Fyne's own widgets. A pen does this itself.
func harmless(text string) string { return plain.Line(text, longestText) }

// showDialog opens a dialog with a button that closes it, followed by the
// given ones. A height of zero fits the content. Hide closes it, as Escape does.
func (w *window) showDialog(title string, content fyne.CanvasObject, size fyne.Size, buttons ...*widget.Button) *widget.PopUp {
	var popUp *widget.PopUp
	dismiss := widget.NewButton("Close", func() { popUp.Hide() })
	if slices.ContainsFunc(buttons, func(b *widget.Button) bool { return b.Importance == widget.HighImportance }) {
		dismiss.Text = "Cancel"
	}
	heading := widget.NewLabelWithStyle(harmless(title), fyne.TextAlignLeading, fyne.TextStyle{Bold: true})
	footer := container.NewHBox(layout.NewSpacer())
	for _, b := range append([]*widget.Button{dismiss}, buttons...) {
		footer.Add(container.NewGridWrap(fyne.NewSize(max(b.MinSize().Width+16, 84), b.MinSize().Height), b))
	}
	whole := container.New(layout.NewCustomPaddedLayout(4, 8, 10, 10), container.NewBorder(heading, footer, nil, nil, content))
	popUp = widget.NewModalPopUp(whole, w.frame.Canvas())
	size = size.Min(w.frame.Canvas().Size().SubtractWidthHeight(40, 40))
	whole.Resize(size) // wrapped text needs its width before its height is known
	popUp.Resize(size.Max(whole.MinSize()))
	popUp.Show()
	w.setHint("")
	return popUp
}

func primaryButton(label string, tap func()) *widget.Button {
	return &widget.Button{Text: label, Importance: widget.HighImportance, OnTapped: tap}
}

// harmlessLines is [harmless] for a paragraph. Fyne takes minutes over a megabyte.
func harmlessLines(text string) string { return plain.Lines(text, 20_000) }

var longParagraph = regexp.MustCompile(`[^\n]{800}[^\n ]{0,100} ?`)

// wrappable also breaks long paragraphs, since the time to wrap one grows with the square of its length.
func wrappable(text string) string {
	return strings.TrimSuffix(longParagraph.ReplaceAllString(harmlessLines(text), "$0\n"), "\n")
}

func wrappedLabel(text string) *widget.Label {
	return &widget.Label{Text: wrappable(text), Wrapping: fyne.TextWrapWord}
}

// showText shows a message that may be long, and that can be copied. Fyne's selectable
// label would take the focus at a click, and then swallow Escape.
func (w *window) showText(title, text string) {
	lines := len(style{}.wrap(text, 560))
	take := widget.NewButton("Copy", nil)
	take.OnTapped = func() {
		fyne.CurrentApp().Clipboard().SetContent(harmlessLines(text))
		take.SetText("Copied")
	}
	w.showDialog(title, container.NewVScroll(wrappedLabel(text)), fyne.NewSize(620, min(float32(lines)*20+110, 520)), take)
}

// askArguments asks for a command's arguments and runs it. The first few may be given.
func (w *window) askArguments(c *command.Command, given ...string) {
	var popUp *widget.PopUp
	entries, fields, message := make([]*entry, len(c.Params)), container.New(layout.NewFormLayout()), wrappedLabel(c.Doc)
	submit := func() {
		values := lo.Map(entries, func(e *entry, _ int) any { return e.Text })
		if err := w.app.Commands.Call(c.Name, values...); err != nil {
			message.Importance = widget.DangerImportance
			message.SetText(harmless(strings.TrimPrefix(err.Error(), c.Signature()+": ")))
			return
		}
		popUp.Hide()
		w.refreshSoon()
	}
	for i, param := range c.Params {
		entries[i] = w.newEntry(param.Doc)
		entries[i].OnSubmitted = func(string) { submit() }
		if i < len(given) {
			entries[i].Text = harmlessLines(given[i])
		} else if param.Default != nil {
			entries[i].Text = fmt.Sprint(param.Default)
		}
		fields.Objects = append(fields.Objects, widget.NewLabel(strings.ToUpper(param.Name[:1])+param.Name[1:]), entries[i])
	}
	popUp = w.showDialog(strings.TrimSuffix(c.FullTitle(), "…"), container.NewVBox(message, fields), fyne.NewSize(520, 0), primaryButton("OK", submit))
	entries[min(len(given), len(entries)-1)].focus()
}

func (w *window) confirmLoss(loss string, proceed func()) {
	var popUp *widget.PopUp
	save := primaryButton("Save…", func() { popUp.Hide(); w.app.Call("share.dialog") })
	discard := widget.NewButton("Go on without saving", func() { popUp.Hide(); w.app.Scope.Post(proceed) })
	popUp = w.showDialog("Save it first?", wrappedLabel(loss), fyne.NewSize(520, 0), discard, save)
}
