package ui

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"github.com/physbed/physbed/ui/internal/app"
	"github.com/samber/lo"
)

const (
	bannerPadding  = 7
	bannerGap      = 6
	maxBannerWidth = 620
	bannerLines    = 8
)

// banner is a card over the picture. One with no text is left out.
type banner struct {
	text    string
	icon    icon
	color   fyne.ThemeColorName // of the icon
	buttons []button
}

func (w *window) currentBanners() []banner {
	return slices.DeleteFunc([]banner{
		w.whatIfBanner(),
		{text: w.picture.failure, icon: iconError, color: colorError},
		w.noteBanner(), w.noticeBanner(), w.triggerBanner(), w.comparisonBanner(), w.changesBanner(),
		{text: w.app.Reason(), icon: iconInfo, color: colorWarning}, // last, so that no button moves when it comes and goes

	}, func(b banner) bool { return b.text == "" })
}

func (w *window) noteBanner() banner {
	note := w.app.WhatIf.Note()
	if w.dismissed.note {
		return banner{}
	}
	b := banner{text: note, icon: iconBookmark, color: colorAccent}
	if len(style{}.wrap(note, maxBannerWidth/2)) > bannerLines {
		b.buttons = []button{{label: "Read all", tap: func() { w.showText("Note", note) }}}
	}
	b.buttons = append(b.buttons, button{icon: iconCancel, hint: "Hide the note", tap: func() { w.dismissed.note = true }})
	return b
}

func (w *window) triggerBanner() banner {
	trigger := w.app.Trigger
	if trigger.Text == "" {
		return banner{}
	}
	return banner{text: fmt.Sprintf("Watching for %s: %s", trigger.Text, app.Count(trigger.Matches, "match", "matches")), icon: iconEye, color: colorAccent, buttons: []button{
		w.commandButton("trigger.pause", "Pause", ""), w.commandButton("trigger.save", "Save", ""), w.commandButton("trigger.keep", "Keep", ""), w.commandButton("trigger.stop", "", iconCancel),
	}}
}

func (w *window) noticeBanner() banner {
	notice := w.app.Notice()
	b := banner{text: notice.Text, icon: iconInfo, color: colorGood, buttons: []button{{icon: iconCancel, hint: "Dismiss", tap: w.app.Dismiss}}}
	if notice.IsError {
		b.icon, b.color = iconError, colorError
	}
	return b
}

// chrome is the width that a banner takes beside its text.
func (b banner) chrome() float32 {
	return 2*bannerPadding + iconSize + 12 + lo.SumBy(b.buttons, button.width)
}

// layOut wraps a banner's text, and gives the banner's size.
func (b banner) layOut(room float32) (lines []string, width, height float32) {
	lines = style{}.wrap(b.text, room-b.chrome())
	lines = lines[:min(len(lines), bannerLines)]
	for _, line := range lines {
		width = max(width, style{}.width(line))
	}
	return lines, width + b.chrome() + 1, float32(len(lines))*lineHeight + 2*bannerPadding
}

// arrangeBanners makes their sketch no bigger than they are, since it takes the mouse from the picture.
func (w *window) arrangeBanners(picture box) {
	const gizmoWidth = 84
	picture.takeRight(gizmoWidth)
	var at box
	for _, b := range w.currentBanners() {
		_, width, height := b.layOut(min(picture.w-20, maxBannerWidth))
		at.w, at.h = max(at.w, width), at.h+height+bannerGap
	}
	at.x, at.y = float32(int(picture.x+(picture.w-at.w)/2)), picture.y+10
	at.place(w.banners)
	w.banners.Refresh()
}

func (w *window) drawBanners(p *pen) {
	rest := p.box
	for _, b := range w.currentBanners() {
		drawBanner(p, &rest, b)
	}
}

// drawBanner draws at the top of a box, and takes that much off the box.
func drawBanner(p *pen, in *box, b banner) {
	lines, width, height := b.layOut(in.w)
	card := in.takeTop(height).inset((in.w-width)/2, 0)
	in.takeTop(bannerGap)
	p.rounded(card, colorRule, 6)
	p.rounded(card.inset(1, 1), colorCard, 5)
	card = card.inset(bannerPadding, bannerPadding)
	p.icon(box{card.x + 2, card.y, iconSize, lineHeight}, b.icon, b.color)
	card.takeLeft(iconSize + 8)
	for i := len(b.buttons) - 1; i >= 0; i-- {
		at := card.takeRight(b.buttons[i].width())
		p.button(box{at.x, at.y - 4, at.w, lineHeight + 8}, b.buttons[i])
	}
	for _, line := range lines {
		p.text(card.takeTop(lineHeight), line, style{})
	}
}
