package app

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/physbed/physbed/analysis/check"
	"github.com/physbed/physbed/workbench/command"
	"github.com/physbed/physbed/workbench/project"
	"github.com/samber/lo"
)

// Project is the team's project file, as the window reads and edits it.
type Project struct {
	*core
	file     project.Project
	broken   error // why the file could not be read
	onChange func()
}

func newProject(c *core, onChange func()) *Project {
	file, err := project.Find(".")
	return &Project{core: c, file: file, broken: err, onChange: onChange}
}

func (p *Project) commands() []command.Command {
	const menu = "Tools/Checks"
	code := command.Param{Name: "check", Doc: "Its code, such as top-heavy"}
	return []command.Command{{
		Name: "problems.mute", Title: "Mute or unmute a check…", Menu: menu, Group: 10, Doc: "Switches one kind of problem off or on, in the project file.",
		Params: []command.Param{code}, Run: func(args command.Args) error { return p.toggleMuted(strings.TrimSpace(args.Text(0))) },
	}, {
		Name: "problems.threshold", Title: "Set a check's threshold…", Menu: menu, Group: 10, Doc: "Moves the line at which a check fires, in the project file.",
		Params: []command.Param{code, {Name: "threshold", Kind: command.Number, Doc: "The new figure"}},
		Run:    func(args command.Args) error { return p.setThreshold(strings.TrimSpace(args.Text(0)), args.Number(1)) },
	}, {
		Name: "project.open", Title: "Use a project file…", Menu: menu, Group: 10, Doc: "Takes muted checks, thresholds and group names from a " + project.FileName + ".",
		Params: []command.Param{{Name: "path", Doc: "The project file"}},
		Run: func(args command.Args) error {
			loaded, err := project.Load(args.Text(0))
			if err == nil {
				p.use(loaded)
			}
			return err
		},
	}, {
		Name: "groups.name", Title: "Name a collision group…", Menu: "Tools", Group: 50,
		Doc: "Gives one bit of the collision groups a name, which is remembered and goes into shared files.",
		Params: []command.Param{
			{Name: "bit", Kind: command.Integer, Doc: "The group's bit, from 0"},
			{Name: "name", Doc: "Its name; none restores the source's own"},
		},
		Unavailable: p.Player.NeedsFrame, Run: func(args command.Args) error { return p.nameGroup(args.Int(0), args.Text(1)) },
	}}
}

// Checks is how the project tunes the checks. Don't write to it.
func (p *Project) Checks() check.Config { return p.file.Checks }

func (p *Project) toggleMuted(code string) error {
	mute := !slices.Contains(p.Checks().Mute, code)
	return p.edit(func(file *project.Project) {
		file.Checks.Mute = slices.DeleteFunc(file.Checks.Mute, func(muted string) bool { return muted == code })
		if mute {
			file.Checks.Mute = append(file.Checks.Mute, code)
		}
	})
}

func (p *Project) setThreshold(code string, threshold float64) error {
	return p.edit(func(file *project.Project) {
		file.Checks.Thresholds = lo.Assign(file.Checks.Thresholds, map[string]float64{code: threshold})
	})
}

// edit starts from the file as it is now, since others may have changed it, and saves it.
func (p *Project) edit(change func(*project.Project)) error {
	if p.broken != nil {
		return p.broken
	}
	edited, err := p.file.Reload()
	if err != nil {
		return err
	}
	change(&edited)
	if err := edited.Checks.Validate(); err != nil {
		return err
	}
	if err := edited.Save(); err != nil {
		return err
	}
	p.use(edited)
	p.Say("Saved in %s", edited.Path)
	return nil
}

func (p *Project) use(file project.Project) {
	p.file, p.broken = file, nil
	p.applyGroupNames()
	p.onChange()
	p.changed(ResultsChanged)
}

// groupNames are the team's where the project file has any, and else the user's for sources of that name.
func (p *Project) groupNames(sourceName string) []string {
	if team, err := p.file.Reload(); err == nil && len(team.GroupNames) > 0 {
		return team.GroupNames
	}
	return p.Settings.GroupNames[sourceName]
}

func (p *Project) applyGroupNames() {
	if shown := p.Session(); shown != nil {
		shown.NameGroups(p.groupNames(shown.Source.Info().Name))
		p.Player.Reread()
	}
}

func (p *Project) nameGroup(bit int, name string) error {
	if bits := min(p.Frame().Settings.FilterBits, 64); bit < 0 || bit >= bits {
		return fmt.Errorf("there is no group bit %d: this world has bits 0 to %d", bit, bits-1)
	}
	sourceName := p.Session().Source.Info().Name
	names := p.groupNames(sourceName)
	names = append(names, make([]string, max(0, bit+1-len(names)))...)
	names[bit] = strings.TrimSpace(name)
	if _, err := os.Stat(p.file.Path); err == nil {
		return p.edit(func(file *project.Project) { file.GroupNames = names })
	}
	p.Settings.GroupNames[sourceName] = names
	p.applyGroupNames()
	return nil
}
