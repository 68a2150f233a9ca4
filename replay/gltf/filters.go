package gltf

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

// nameSystems gives each collision system a bit. A file of ours says which; in
// another, the first bit is for the colliders that are in none.
func (im *importer) nameSystems(ours []string) {
	const most = 64
	names := slices.Clone(ours[:min(len(ours), most)])
	if len(ours) == 0 {
		names, im.unlisted = []string{"Default"}, 1
	}
	im.systems = map[string]uint64{}
	for bit, name := range ours[:min(len(ours), most)] {
		if im.systems[name] = 1 << bit; name == unnamedSystem(bit) {
			names[bit] = ""
		}
	}
	_, khr, _ := im.libraries(false)
	_, omi, _ := im.libraries(true)
	for _, filter := range slices.Concat(khr.Filters, omi.Filters) {
		for _, name := range slices.Concat(filter.Systems, filter.CollideWith, filter.NotCollideWith) {
			switch {
			case im.systems[name] != 0:
			case len(names) == most:
				im.warnings.Add("it has more than %d collision systems; the rest are ignored", most-1)
			default:
				im.systems[name], names = 1<<len(names), append(names, name)
			}
		}
	}
	if im.frame.Settings.GroupNames = names; len(names) > im.frame.Settings.FilterBits {
		im.frame.Settings.FilterBits = most
	}
}

func (im *importer) filter(filter collisionFilter) (group, mask uint64) {
	bitsOf := func(names []string) (set uint64) {
		for _, name := range names {
			set |= im.systems[name]
		}
		_ = im.spend(len(names) / 16) // the caller's loop sees the error
		return set
	}
	if group = bitsOf(filter.Systems); group == 0 {
		group = 1
	}
	mask = im.frame.Settings.AllGroups()
	if len(filter.CollideWith) > 0 {
		mask = bitsOf(filter.CollideWith) | im.unlisted
	}
	return group, mask &^ bitsOf(filter.NotCollideWith)
}

func unnamedSystem(bit int) string { return fmt.Sprintf("group %d", bit) }

// systemNames names each bit of a world's masks, no two alike.
func systemNames(settings *world.Settings) []string {
	names := lo.Times(settings.FilterBits, unnamedSystem)
	for bit, name := range settings.GroupNames[:min(len(settings.GroupNames), len(names))] {
		if name != "" && !slices.Contains(names, name) {
			names[bit] = name
		}
	}
	return names
}

// filterOf writes a mask as whichever list is shorter, but never an empty one.
func filterOf(group, mask uint64, names []string) collisionFilter {
	namesOf := func(set uint64) []string {
		return lo.Filter(names, func(_ string, bit int) bool { return set>>bit&1 != 0 })
	}
	filter := collisionFilter{Systems: namesOf(group)}
	if len(filter.Systems) == 0 {
		mask = 0
	}
	if filter.CollideWith = namesOf(mask); len(filter.CollideWith) == 0 || bits.OnesCount64(mask) > len(names)/2 {
		filter.CollideWith, filter.NotCollideWith = nil, namesOf(^mask)
	}
	return filter
}
