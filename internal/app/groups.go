package app

import (
	"fmt"
	"strings"

	"github.com/physbed/physbed/internal/command"
)

func init() {
	extensions = append(extensions, func(a *App) {
		a.Commands.Add(command.Command{
			Name: "groups.name", Title: "Name a collision group…", Menu: "Tools", Group: 50,
			Doc: "Gives one bit of the collision groups a name, which is remembered for this game or file.",
			Params: []command.Param{
				{Name: "bit", Kind: command.Integer, Doc: "The group's bit, from 0"},
				{Name: "name", Doc: "Its name; none restores the source's own"},
			},
			Unavailable: a.NeedsFrame,
			Run:         func(args command.Args) error { return a.NameGroup(args.Int(0), args.Text(1)) },
		})
	})
}

// NameGroup names a bit of the collision groups, for every source of this name.
func (a *App) NameGroup(bit int, name string) error {
	if bits := min(a.frame.Settings.FilterBits, 64); bit < 0 || bit >= bits {
		return fmt.Errorf("there is no group bit %d: this world has bits 0 to %d", bit, bits-1)
	}
	key := a.session.Source.Info().Name
	names := a.Settings.GroupNames[key]
	names = append(names, make([]string, max(0, bit+1-len(names)))...)
	names[bit] = strings.TrimSpace(name)
	a.Settings.GroupNames[key] = names
	a.session.nameGroups(names)
	a.fetch()
	return nil
}
