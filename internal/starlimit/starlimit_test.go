package starlimit

import (
	"strings"
	"testing"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

func run(text string) (starlark.Value, error) {
	file, err := (&syntax.FileOptions{While: true, TopLevelControl: true, GlobalReassign: true}).Parse("test.star", text, 0)
	if err != nil {
		return nil, err
	}
	thread, globals := &starlark.Thread{}, starlark.StringDict{}
	Watch(thread, 1_000_000, "too many steps")
	Guard(file, globals)
	err = starlark.ExecREPLChunk(file, thread, globals)
	return globals["x"], err
}

func TestGuardedOperationsMeanWhatTheyDid(t *testing.T) {
	got, err := run(`y = [2]
y[0] *= 3
x = [y * 2, 2 * "ab", 1.5 * 2, 7 % 4, "%d-%s" % (1, "a"), ",".join(["a", "b"]), "aa".replace("a", "b", 1), "{}{n}".format(1, n=2), str({1: (2,)})]`)
	if want := `[[6, 6], "abab", 3.0, 3, "1-a", "a,b", "ba", "12", "{1: (2,)}"]`; err != nil || got.String() != want {
		t.Errorf("got %v, %v; want %s", got, err, want)
	}
	if _, err := run(`x = "a" * "b"`); err == nil || !strings.Contains(err.Error(), "string * string") {
		t.Error(err)
	}
}

func TestWhatGrowsWithoutBoundIsStopped(t *testing.T) {
	defer func(usual uint64) { maxGrowth = usual }(maxGrowth)
	maxGrowth = 32 << 20
	const doubled, long = "x = [1]\nfor _ in range(60):\n  x = [x, x]\n", "x = 'a' * 1000000\n"
	for text, want := range map[string]string{
		"while True:\n  pass":                                  "too many steps",
		"x = 'a'\nfor _ in range(30):\n  x += x":               "32 MiB of memory",
		"x = [[0] * 100000 for _ in range(500)]":               "32 MiB of memory",
		"x = list(range(1 << 30))":                             "too many steps",
		"x = [0] * (1 << 20 | 1)":                              "for one value",
		"x = (1 << 29) * 'a'":                                  "for one value",
		"x = [0]\nx *= 1 << 29":                                "for one value",
		"x = 3\nwhile True:\n  x *= x":                         "for one value",
		doubled + "print(x)":                                   "for one value",
		doubled + "'%s' % (x,)":                                "for one value",
		doubled + "'{a}'.format(a = {1: x})":                   "for one value",
		long + "x.replace('a', x)":                             "for one value",
		long + "x.join([''] * 1000000)":                        "for one value",
		long + "('{0}' * 1000000).format(x)":                   "for one value",
		"x = []\nfor _ in range(9999):\n  x = [x]\nx = str(x)": "for one value",
	} {
		if _, err := run(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\nfailed with %v; want %q", text, err, want)
		}
	}
}
