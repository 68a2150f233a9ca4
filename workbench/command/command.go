// Package command is the one registry of what a user can ask the window to do.
// Menus, shortcuts, the toolbar, the palette and scripts all read it. It
// imports nothing of physbed.
package command

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"
)

// Command is one named action.
type Command struct {
	// Name is for scripts and never changes: "play.step_forward".
	Name  string
	Title string
	Doc   string
	// Menu is "File", "View", "Play", "Sandbox", "Tools" or "Help", with any submenu after
	// a slash. With none, the command is only in the palette.
	Menu string
	// Group orders a menu, and a line separates one group from the next.
	Group int
	// Key is a shortcut such as "F", "Shift+F", "Space" or "Ctrl+P".
	Key    string
	Params []Param

	// Unavailable says why the command can't run now, or returns "". It may be nil.
	Unavailable func() string
	// Checked makes the command a switch, and may be nil.
	Checked func() bool
	Run     func(Args) error
}

// Do adapts an action that takes nothing and can't fail.
func Do(action func()) func(Args) error {
	return func(Args) error {
		action()
		return nil
	}
}

// Unless helps to write [Command.Unavailable]: it returns why, or "" if all is well.
func Unless(ok bool, why string) string {
	if ok {
		return ""
	}
	return why
}

// WhyNot says why the command can't run now, or returns "".
func (c *Command) WhyNot() string {
	if c.Unavailable == nil {
		return ""
	}
	return c.Unavailable()
}

// On reports whether the command is a switch that is on.
func (c *Command) On() bool { return c.Checked != nil && c.Checked() }

// FullTitle has the submenu in it, so that it reads well out of its menu.
func (c *Command) FullTitle() string {
	if _, submenu, ok := strings.Cut(c.Menu, "/"); ok {
		return submenu + ": " + c.Title
	}
	return c.Title
}

// Signature shows how to call the command: "play.go_to(frame)".
func (c *Command) Signature() string {
	names := lo.Map(c.Params, func(param Param, _ int) string { return param.Name })
	return c.Name + "(" + strings.Join(names, ", ") + ")"
}

// Registry holds commands. The zero Registry is empty and ready.
type Registry struct{ commands []*Command }

// Add registers commands. It panics on a name or key that is taken, or a
// command with no title or description, since that is a programmer's mistake.
func (r *Registry) Add(commands ...Command) {
	for _, c := range commands {
		switch {
		case c.Name == "" || c.Title == "" || c.Doc == "" || c.Run == nil:
			panic(fmt.Sprintf("command %q needs a name, a title, a description and an action", c.Name))
		case r.Find(c.Name) != nil:
			panic(fmt.Sprintf("two commands are named %q", c.Name))
		case r.ByKey(c.Key) != nil:
			panic(fmt.Sprintf("commands %q and %q share the key %s", c.Name, r.ByKey(c.Key).Name, c.Key))
		}
		r.commands = append(r.commands, &c)
	}
}

// All returns the commands by group, and within one in the order they were added.
func (r *Registry) All() []*Command {
	return slices.SortedStableFunc(slices.Values(r.commands), func(a, b *Command) int { return a.Group - b.Group })
}

// Find returns the command of that name, or nil.
func (r *Registry) Find(name string) *Command {
	return r.first(func(c *Command) bool { return c.Name == name })
}

// ByKey returns the command with that shortcut, or nil.
func (r *Registry) ByKey(key string) *Command {
	return r.first(func(c *Command) bool { return key != "" && c.Key == key })
}

func (r *Registry) first(match func(*Command) bool) *Command {
	if i := slices.IndexFunc(r.commands, match); i >= 0 {
		return r.commands[i]
	}
	return nil
}

// Search returns the commands that mention every word, those that do so in their title first.
func (r *Registry) Search(query string) []*Command {
	words := strings.Fields(strings.ToLower(query))
	mentions := func(text string) bool {
		text = strings.ToLower(text)
		return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
	}
	var byTitle, others []*Command
	for _, c := range r.commands {
		if mentions(c.FullTitle()) {
			byTitle = append(byTitle, c)
		} else if mentions(c.FullTitle() + " " + c.Name + " " + c.Doc) {
			others = append(others, c)
		}
	}
	return append(byTitle, others...)
}

// Call checks the arguments and runs a command. Text is accepted for any kind
// of argument that it spells.
func (r *Registry) Call(name string, values ...any) error {
	c := r.Find(name)
	if c == nil {
		return fmt.Errorf("there is no command %q; F1 lists them", name)
	}
	if why := c.WhyNot(); why != "" {
		return fmt.Errorf("%s: %s", c.Title, why)
	}
	if len(values) > len(c.Params) {
		return fmt.Errorf("%s takes %d arguments, not %d", c.Signature(), len(c.Params), len(values))
	}
	args := make(Args, len(c.Params))
	for i, param := range c.Params {
		value := param.Default
		if i < len(values) {
			value = values[i]
		}
		var err error
		if args[i], err = param.Check(value); err != nil {
			return fmt.Errorf("%s: %w", c.Signature(), err)
		}
	}
	return c.Run(args)
}
