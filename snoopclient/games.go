package snoopclient

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/physbed/physbed/snoopclient/kit"
	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/samber/lo"
)

// Game is a running program that has a physics engine.
type Game struct {
	Pid     int      `json:"pid"`
	Name    string   `json:"name"`
	Engines []string `json:"engines"`
	Command []string `json:"command"`
	// Problem says why it can't be read, and what to do. It is empty when it can.
	Problem string `json:"problem,omitempty"`
}

// Games lists the processes that can be snooped and whose name contains part,
// newest first. It searches only their files, and not their memory.
func Games(ctx context.Context, part string) ([]Game, error) {
	processes, err := others()
	games := []Game{}
	for _, process := range processes {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		// physbed has Bullet too, for its sandbox.
		if process.IsNamed("physbed") || !strings.Contains(strings.ToLower(process.Name), strings.ToLower(part)) {
			continue
		}
		mappings, _ := memory.MappingsOf(process.Pid) // another user's can't be looked at
		game := Game{Pid: process.Pid, Name: process.Name, Engines: kit.Used(mappings, nil), Command: process.Command}
		if len(game.Engines) == 0 {
			continue
		}
		if opened, err := memory.OpenProcess(process.Pid); err != nil {
			game.Problem = err.Error()
		} else {
			game.Command = opened.Command
		}
		games = append(games, game)
	}
	return games, err
}

// others lists every process but our own, newest first.
func others() ([]memory.ProcessInfo, error) {
	processes, err := memory.Processes()
	slices.Reverse(processes)
	return slices.DeleteFunc(processes, func(p memory.ProcessInfo) bool { return p.Pid == os.Getpid() }), err
}

var errNoSuchName = errors.New("no process is named")

func named(name string, except ...memory.ProcessInfo) ([]memory.ProcessInfo, error) {
	processes, err := others()
	processes = slices.DeleteFunc(processes, func(p memory.ProcessInfo) bool {
		excepted := slices.ContainsFunc(except, func(other memory.ProcessInfo) bool { return other.Pid == p.Pid })
		return excepted || !p.IsNamed(name)
	})
	if err == nil && len(processes) == 0 {
		err = fmt.Errorf("%w %q; start the game, or see `physbed ps` for those that are running", errNoSuchName, name)
	}
	return processes, err
}

// family lists a process and then its descendants.
func family(root memory.ProcessInfo) ([]memory.ProcessInfo, error) {
	processes, err := others()
	members := []memory.ProcessInfo{root}
	for i := 0; i < len(members) && len(members) <= len(processes); i++ {
		members = append(members, lo.Filter(processes, func(p memory.ProcessInfo, _ int) bool { return p.Parent == members[i].Pid })...)
	}
	return members, err
}
