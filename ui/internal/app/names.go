package app

import (
	"fmt"
	"slices"
	"time"

	"github.com/physbed/physbed/workbench/command"
	"github.com/physbed/physbed/workbench/project"
	"github.com/physbed/physbed/workbench/work"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

// Names leads from a snooped game's bodies to its own objects, and picks the fields of those that the bodies show.
type Names struct {
	*core
	selection *Selection
	project   *Project

	of     world.Ref
	object *prop.Node
	read   time.Time
	worker work.Latest
}

// GameField starts the path of each field of a game's own object.
const GameField = "game"

func (n *Names) source() world.GameObjects {
	if n.Session() == nil {
		return nil
	}
	objects, _ := n.Session().Source.(world.GameObjects)
	return objects
}

// Object is the game's own object of the inspected body, as it is now, or nil.
func (n *Names) Object() *prop.Node {
	if n.of != n.selection.Inspected() || n.source() == nil {
		return nil
	}
	return n.object
}

// Candidates are the paths that may lead to names, the guess first.
func (n *Names) Candidates() []world.NameCandidate {
	if objects := n.source(); objects != nil {
		return objects.NameCandidates()
	}
	return nil
}

// Naming is what the project file has.
func (n *Names) Naming() world.Naming { return n.project.file.Names }

func (n *Names) update() {
	const fresh = 500 * time.Millisecond
	body, objects := n.selection.Inspected(), n.source()
	if objects == nil || body.Kind != world.KindBody || body == n.of && time.Since(n.read) < fresh {
		return
	}
	if body != n.of {
		n.of, n.object = body, nil
	}
	n.read = time.Now()
	n.worker.Run(n.Player.Scope(), func() func() {
		object, found := objects.GameObject(body.ID)
		object.Name, object.Label, object.Category = GameField, "The game's object, now", "Game"
		return func() {
			if found && body == n.of {
				n.object = &object
				n.changed(ResultsChanged)
			}
		}
	})
}

func (n *Names) commands() []command.Command {
	return []command.Command{{
		Name: "names.use", Title: "Show a field of the game's objects…", Doc: "Makes a field every body's name, owner or asset, or pins it as a property, in the project file.",
		Params:      []command.Param{{Name: "as", Doc: "name, owner, asset or pinned"}, {Name: "field", Doc: "Its path from the user pointer. The same again takes it away"}},
		Unavailable: func() string { return command.Unless(n.source() != nil, "only a snooped game has objects to read") },
		Run:         func(args command.Args) error { return n.use(args.Text(0), args.Text(1)) },
	}}
}

func (n *Names) use(role, path string) error {
	if !slices.Contains([]string{"name", "owner", "asset", "pinned"}, role) {
		return fmt.Errorf("%.20q is not name, owner, asset or pinned", role)
	}
	err := n.project.edit(func(file *project.Project) {
		names := &file.Names
		switch field := map[string]*string{"name": &names.Name, "owner": &names.Owner, "asset": &names.Asset}[role]; {
		case field != nil && *field == path:
			*field = ""
		case field != nil:
			*field = path
		default:
			names.Pinned = toggled(names.Pinned, path)
		}
	})
	if err == nil {
		n.source().SetNaming(n.Naming())
	}
	return err
}
