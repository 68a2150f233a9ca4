package ui

func (w *window) recordButton() button { return w.commandButton("record.toggle", "Record", iconDot) }
