package explain

import (
	"fmt"
	"strings"

	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

// Symptom is something that looks wrong.
type Symptom struct {
	Name  string
	Words string // as an artist would say it

	// see finds it in a track, of the game or of the sandbox alike.
	see func(*track) *sighting
	// diagnose adds the causes that the engine's state supports, whether or not the symptom was seen.
	diagnose func(*inquiry)
	// guessable says that its causes are settings that can be judged with no sighting.
	guessable bool
	// levers are the changes that may cure it, to try when it was seen.
	levers func(*inquiry) []lever
	// problems are the checks' codes that have this effect, with their weights.
	problems map[string]float64
}

// sighting is one showing of a symptom.
type sighting struct {
	// It shows at the sample at. A simulation of it runs from from to until.
	from, at, until int
	other           world.ID // the body that it has to do with, if any
	text            string
	// ordinary marks what healthy bodies also do, such as lying still.
	ordinary bool
}

// Symptoms lists them all, the most telling first.
var Symptoms = []*Symptom{fallsThrough, fliesOff, jointFails, tipsOver, stuck, jitters, floats, wontBounce, slides, wrongSpeed, trigger, castMisses, wontMove}

// unnamed stands for no symptom, when the body shows none.
var unnamed = &Symptom{see: func(*track) *sighting { return nil }, diagnose: func(*inquiry) {}}

// FindSymptom finds one by its name, which may be empty.
func FindSymptom(name string) (*Symptom, error) {
	if symptom, ok := lo.Find(append([]*Symptom{unnamed}, Symptoms...), func(s *Symptom) bool { return s.Name == name }); ok {
		return symptom, nil
	}
	names := lo.Map(Symptoms, func(s *Symptom, _ int) string { return s.Name })
	return nil, fmt.Errorf("there is no symptom %.40q; give one of %s", name, strings.Join(names, ", "))
}
