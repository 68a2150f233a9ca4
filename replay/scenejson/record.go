package scenejson

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

// readRecord reads a JSON object into a struct.
func (d *decoder) readRecord(owner any) {
	keys := keysOf(owner)
	d.start(owner)
	var given uint64
	d.peek()
	start := d.at
	d.object(func(name []byte) {
		i, from := position(keys, name), d.at
		switch {
		case i < 0:
			d.readUnknown(owner, keys, string(name))
		case d.takeWord("null"):
		case given&(1<<i) != 0:
			d.fail("the key is given twice; remove one")
		default:
			given |= 1 << i
			keys[i].read(d, owner)
		}
		if d.definition != nil && len(d.path) == d.definitionDepth && (i < 0 || !keys[i].perFrame) {
			d.definition = append(append(append(d.definition, name...), 0), d.data[from:d.at]...)
		}
	})
	end := d.at
	d.at = start // so that a mistake in the whole names its first line
	for i := range keys {
		if keys[i].required && given&(1<<i) == 0 {
			d.fail("the key %q is missing; add it", keys[i].name)
		}
	}
	d.finish(owner, func(name string) bool { return given&(1<<position(keys, []byte(name))) != 0 })
	d.at = end
}

func position(keys []key, name []byte) int {
	return slices.IndexFunc(keys, func(k key) bool { return k.name == string(name) })
}

// extraOf returns where a struct keeps unknown keys, or nil.
func extraOf(owner any) *world.Extra {
	if field := reflect.ValueOf(owner).Elem().FieldByName("Extra"); field.IsValid() {
		return address(field).(*world.Extra)
	}
	return nil
}

var spelling = strings.NewReplacer("_", "", "-", "", " ", "")

func (d *decoder) readUnknown(owner any, keys []key, name string) {
	bare := spelling.Replace(name)
	for _, k := range keys {
		if strings.EqualFold(k.name, bare) {
			d.warn(name, "physbed doesn't know this key; did you mean "+strconv.Quote(k.name)+"?")
		}
	}
	extra := extraOf(owner)
	if extra == nil {
		d.warn(name, "physbed doesn't know this key, and leaves it out")
		d.skip()
		return
	}
	*extra = append(*extra, world.ExtraKey{Key: name, JSON: d.copy(nil)})
}

func (e *encoder) writeKeys(owner any) {
	var written []string
	if e.options.NoRaw {
		written = append(written, "raw")
	}
	for _, k := range keysOf(owner) {
		if !k.omit(owner) && (k.name != "raw" || !e.options.NoRaw) {
			e.key(k.name)
			k.write(e, owner)
			written = append(written, k.name)
		}
	}
	for _, unknown := range lo.FromPtr(extraOf(owner)) {
		if !slices.Contains(written, unknown.Key) {
			e.key(unknown.Key)
			e.out = appendForeign(e.out, unknown.JSON)
		}
	}
}

// appendForeign copies JSON that may have come from any file, so that it can't break the text around it.
func appendForeign(out, value []byte) []byte {
	s := scanner{data: append(slices.Clip(value), ' ')}
	copied := out
	if err := catch(func() { copied = s.copy(out) }); err != nil {
		return appendText(out, string(value))
	}
	return copied
}
