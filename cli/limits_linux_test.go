package cli

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"flag"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/physbed/physbed/internal/testkit"
	"github.com/physbed/physbed/internal/wire"
	"github.com/physbed/physbed/world"
)

var heavy = flag.Bool("heavy", false, "also try the limits that take gigabytes to reach")

// trial runs physbed on the file "in", and others, under a cap on memory and processor time.
type trial struct {
	command string
	files   func() map[string]string
	// sparse makes "in" that long, with zeros.
	sparse  int64
	refusal string // empty if the command must succeed
	warning string // what it must say as it succeeds
	heavy   bool
	// megabytes is a tighter cap for a heavy trial.
	megabytes int
}

func in(text func() string) func() map[string]string {
	return func() map[string]string { return map[string]string{"in": text()} }
}

func just(text string) func() map[string]string { return in(func() string { return text }) }

func (c trial) skipIfHeavy(t *testing.T) {
	if c.heavy && !*heavy {
		t.Skip("it needs -heavy")
	}
}

func (c trial) run(t *testing.T) {
	c.skipIfHeavy(t)
	megabytes, seconds := 1000, 30
	if c.heavy {
		megabytes, seconds = cmp.Or(c.megabytes, 5000), 120
	}
	dir := t.TempDir()
	for name, text := range c.files() {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if c.sparse > 0 {
		if err := os.Truncate(filepath.Join(dir, "in"), c.sparse); err != nil {
			t.Fatal(err)
		}
	}
	var printed, said strings.Builder
	cmd := exec.CommandContext(t.Context(), "sh", "-c", fmt.Sprintf("ulimit -d %d && ulimit -t %d && exec physbed %s", megabytes<<10, seconds, c.command))
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &printed, &said
	_ = cmd.Run() // the status is checked
	state := cmd.ProcessState
	t.Logf("%s: at most %d MB, %.1f s", t.Name(), state.SysUsage().(*syscall.Rusage).Maxrss>>10, (state.UserTime() + state.SystemTime()).Seconds())
	refused := state.ExitCode() == 2 && strings.HasPrefix(said.String(), "physbed: ") && strings.Contains(said.String(), c.refusal)
	if c.refusal != "" && !refused || c.refusal == "" && state.ExitCode() != 0 && state.ExitCode() != 1 {
		t.Errorf("it ended with %v, saying %.300q; want %q", state, &said, c.refusal)
	}
	if !strings.Contains(printed.String()+said.String(), c.warning) {
		t.Errorf("it printed %.900q and said %.300q; want %q", &printed, &said, c.warning)
	}
}

// many lists an item count times, with # standing for its position.
func many(count int, item string) string {
	var list strings.Builder
	for i := range count {
		list.WriteString(strings.ReplaceAll(item, "#", fmt.Sprint(i)))
	}
	return strings.TrimSuffix(list.String(), ",")
}

func scene(meshes, frame string) string {
	return `{"physbed":1,"meshes":{` + meshes + `},"frames":[{` + frame + `}]}`
}

func stream(records ...wire.Record) string {
	data := wire.AppendGreeting(nil, 0)
	for _, record := range records {
		data = record.Append(data)
	}
	return string(data)
}

func frameOfRows(rows int) wire.Record {
	return wire.Record{Kind: wire.Frame, Payload: append(wire.AppendPatch([]byte{0}, nil, make([]byte, 96*rows)), 0, 0, 0, 0)}
}

// roundMesh has all its vertices on its hull.
func roundMesh(vertices int) (points [][3]float32) {
	random := rand.New(rand.NewPCG(1, 2))
	for range vertices {
		v := world.Vec3{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}.Normalize()
		points = append(points, [3]float32{float32(v[0]), float32(v[1]), float32(v[2])})
	}
	return points
}

func model(vertices, primitives int, nodes string) string {
	data, _ := binary.Append(nil, binary.LittleEndian, roundMesh(vertices))
	return fmt.Sprintf(`{"asset":{"version":"2.0"},"buffers":[{"uri":"data:,%s"}],"bufferViews":[{"byteLength":%d}],
		"accessors":[{"bufferView":0,"componentType":5126,"count":%d}],"meshes":[{"primitives":[%s]}],"nodes":[%s]}`,
		base64.StdEncoding.EncodeToString(data), len(data), vertices, many(primitives, `{"attributes":{"POSITION":0}},`), nodes)
}

func collider(geometry string) string {
	return `"extensions":{"KHR_physics_rigid_bodies":{"motion":{},"collider":{"geometry":{` + geometry + `}}}}`
}

func robot(collisions int, mesh func() string) func() map[string]string {
	return func() map[string]string {
		const collision = `<collision><geometry><mesh filename="part.obj"/></geometry></collision>`
		return map[string]string{"in": `<robot><link name="a">` + many(collisions, collision) + `</link></robot>`, "part.obj": "v 0 0 0\nv 1 0 0\nv 0 1 0\n" + mesh()}
	}
}

func nestedTypes(depth int) (types string) {
	for i := range depth {
		types += fmt.Sprintf(`{"name":"%d","kind":"struct","size":4,"fields":[{"name":"a","type":"%d"}]},`, i, i+1)
	}
	return fmt.Sprintf(`{"physbedSchema":1,"pointerSize":8,"types":[%s{"name":"%d","kind":"int","size":4}]}`, types, depth)
}

func TestJustPastALimitComesAQuickClearRefusal(t *testing.T) {
	t.Parallel()
	const info, script, generate = "info in", "simulate demo:lamp --steps 1 -o out.json --script ", "gen in --template all -o out.h"
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	nothing, emptySchema := just(""), just(nestedTypes(0))
	claim := wire.Record{Kind: wire.Mesh}.Append(nil)
	binary.LittleEndian.PutUint32(claim[8:], 1<<30+1)
	binary.LittleEndian.PutUint32(claim[16:], crc32.ChecksumIEEE(claim[:16]))
	for name, c := range map[string]trial{
		"json nesting": {command: info, files: just(`{"physbed":1,"x":` + nested(65) + `}`), refusal: "more than 64 deep"},
		"json bodies": {command: info, refusal: "more than 1000000", heavy: true, files: in(func() string {
			return scene("", `"bodies":[`+many(world.MaxBodies+1, `{"id":#},`)+`]`)
		})},
		"json shapes": {command: info, refusal: "more than 4000000 shapes", heavy: true, files: in(func() string {
			return scene("", `"bodies":[`+many(4001, `{"id":#,"shapes":[`+many(1000, `{"type":"plane"},`)+`]},`)+`]`)
		})},
		"json triangles": {command: info, refusal: "more than 20000000", heavy: true, files: in(func() string {
			return scene(`"m":{"vertices":[[0,0,0]],"triangles":[`+strings.Repeat("[0,0,0],", world.MaxTriangles)+`[0,0,0]]}`, "")
		})},
		"json heightfield": {command: info, refusal: "limit of 20000000", heavy: true, files: in(func() string {
			return scene(`"m":{"columns":3164,"rows":3164,"heights":[`+strings.Repeat("0,", 3164*3164-1)+`0]}`, "")
		})},
		"json size":    {command: info, files: just(`{"physbed":1,"x":[`), sparse: 1<<30 + 1, refusal: "over 1024 MiB", heavy: true, megabytes: 1500},
		"json id":      {command: info, files: just(scene("", `"bodies":[{"id":9007199254740992}]`)), refusal: "9007199254740991"},
		"gltf size":    {command: info, files: just("glTF"), sparse: 1<<30 + 1, refusal: "over 1024 MiB"},
		"gltf nesting": {command: info, files: just(`{"asset":{"version":"2.0"},"extras":` + nested(65) + `}`), refusal: "more than 64 deep"},
		"gltf nodes": {command: info, refusal: "more than 4000000", files: in(func() string {
			return model(3, 1, strings.Repeat("{},", world.MaxShapes)+"{}")
		})},
		"gltf bodies": {command: info, refusal: "more than 1000000 bodies", heavy: true, files: in(func() string {
			return model(3, 1, many(world.MaxBodies+1, `{"extras":{"physbedId":#}},`))
		})},
		"gltf instanced primitives": {command: info, refusal: "vertices", files: in(func() string {
			return model(30_000, 2001, "{"+collider(`"mesh":0`)+"}")
		})},
		"gltf instanced nodes": {command: info, refusal: "vertices", files: in(func() string {
			return model(30_000, 1, many(2001, `{"mesh":0},`)+`,{"children":[`+many(2001, "#,")+"],"+collider(`"node":2001`)+"}")
		})},
		"urdf size":    {command: info, files: just("<robot>"), sparse: 1<<30 + 1, refusal: "over 1024 MiB"},
		"urdf nesting": {command: info, files: just("<robot>" + strings.Repeat("<a>", 64)), refusal: "more than 64 deep"},
		"urdf links": {command: info, refusal: "more than 1000000 links", heavy: true, files: in(func() string {
			return "<robot>" + many(world.MaxBodies+1, `<link name="#"/>`) + "</robot>"
		})},
		"urdf instanced parts": {command: info, files: robot(2001, func() string { return many(2000, "o\nf 1 2 3\n") }), refusal: "more than 4000000 shapes"},
		"bullet size":          {command: info, files: just("BULLETf-v324"), sparse: 2<<30 + 1, refusal: "over 2048 MiB"},
		"stream record":        {command: "info - <in", files: just(stream() + string(claim)), refusal: "limit of 1 GiB"},
		"stream definitions":   {command: "info - <in", files: just(stream(wire.Record{Kind: wire.Body, Number: 1 << 22})), refusal: "numbered below"},
		"stream bodies": {command: "info - <in", refusal: "limit of 1000000", heavy: true, files: in(func() string {
			return stream(wire.Record{Kind: wire.Body}, frameOfRows(world.MaxBodies+1))
		})},
		"stream instanced shapes": {command: "info - <in", refusal: "limit of 4000000", files: in(func() string {
			return stream(wire.Record{Kind: wire.Body, Payload: []byte(strings.Repeat("\x14\x00", 2000))}, frameOfRows(2001))
		})},
		"stream unknown records": {command: "info - <in", refusal: "over 64 MiB", heavy: true, files: in(func() string {
			return stream(wire.Record{Kind: "WHAT", Payload: make([]byte, 64<<20+1)})
		})},
		"schema nesting":    {command: generate, files: just(nestedTypes(65)), refusal: "more than 64 deep"},
		"schema type size":  {command: generate, files: just(strings.Replace(nestedTypes(0), `"size":4`, `"size":16777217`, 1)), refusal: "16777216"},
		"schema size":       {command: generate, files: nothing, sparse: 256<<20 + 1, refusal: "over 256 MiB"},
		"endless template":  {command: "gen in --template /dev/zero -o out.h", files: emptySchema, refusal: "over 16 MiB"},
		"endless adapter":   {command: "info in --adapter /dev/zero", files: just("\x89PBOBJS\n"), refusal: "over 1 MiB"},
		"endless project":   {command: "check demo:lamp --project /dev/zero", files: nothing, refusal: "over 1 MiB"},
		"endless script":    {command: script + "/dev/zero", files: nothing, refusal: "over 1 MiB"},
		"endless source":    {command: "info /dev/zero", files: nothing, refusal: "/dev/zero"},
		"database size":     {command: "reflect -p in --root A -o out.json", files: nothing, sparse: 256<<20 + 1, refusal: "over 256 MiB"},
		"script value":      {command: script + "in", files: just("x = [0] * (1 << 29)"), refusal: "16 MiB for one value"},
		"script steps":      {command: script + "in", files: just("for _ in range(20000000): pass"), refusal: "steps"},
		"side file size":    {command: "reflect --binary /bin/sh --root A --notes in -o out.json", files: nothing, sparse: 16<<20 + 1, refusal: "over 16 MiB"},
		"script memory":     {command: script + "in", files: just("x = ['a' * 9000000 for _ in range(999)]"), refusal: "512 MiB of memory"},
		"picture size":      {command: "render demo:lamp -o out.png --size 8193x1", files: nothing, refusal: "8192"},
		"expression length": {command: "dump demo:lamp --where " + strings.Repeat("1+", 2000) + "1", files: nothing, refusal: "4000"},
	} {
		t.Run(name, c.run)
	}
}

func TestASnoopedWorldJustPastALimitIsShownWithoutThatPartAndSaysSo(t *testing.T) {
	t.Parallel()
	program := testkit.Compile(t, testkit.Build{Name: "excess", Sources: []string{"testdata/excess.cpp"}, Packages: []string{"bullet"}})
	for limit, warning := range map[string]string{
		"nesting": "nests more than 64 deep", "doubling": "limit of 262144 parts", "parts": "limit of 262144", "instances": "limit of 4000000",
		"bodies": "limit of 1000000", "links": "limit of 1024", "points": "limit of 4194304", "triangles": "limit of 20000000",
	} {
		t.Run(limit, func(t *testing.T) {
			c := trial{files: just(""), warning: warning, heavy: limit == "bodies" || limit == "points"}
			c.skipIfHeavy(t)
			game := testkit.Start(t, program, limit)
			game.Line()
			c.command = fmt.Sprint("info pid:", game.Pid())
			c.run(t)
		})
	}
}

func TestASmallFileThatStandsForVeryMuchIsHandledUnderTheSameCap(t *testing.T) {
	t.Parallel()
	const vertices = 20_000
	heap := func(bodies int, shape string) func() map[string]string {
		return in(func() string {
			points := strings.NewReplacer(" ", ",").Replace(fmt.Sprint(roundMesh(vertices)))
			mesh := `"m":{"vertices":` + points + `,"triangles":[` + many(vertices, "[0,1,#],") + `]}`
			return scene(mesh, `"bodies":[`+many(bodies, `{"id":#,"mass":1,"shapes":[`+shape+`]},`)+`]`)
		})
	}
	for name, files := range map[string]func() map[string]string{
		"balls in one place":  heap(20_000, `{"type":"sphere","radius":1}`),
		"hulls in one place":  heap(2000, `{"type":"hull","mesh":"m"}`),
		"meshes in one place": heap(2000, `{"type":"mesh","mesh":"m"}`),
		"huge compounds":      heap(3, many(7000, `{"type":"hull","mesh":"m"},`)),
		"instanced hulls":     in(func() string { return model(vertices, 1, many(2000, "{"+collider(`"mesh":0,"convexHull":true`)+"},")) }),
		"crowded contact": in(func() string {
			return `<robot><link name="a"><contact>` + many(50_000, "<a/>") + "</contact>" + many(50_000, "<collision><geometry><plane/></geometry></collision>") + `</link><link name="b"/></robot>`
		}),
	} {
		for _, command := range []string{"info in", "check in", "why in 1 2", "convert in -o out.glb", "convert in -o out.physrec --near 1", "simulate in --steps 1 -o out.physrec", "render in -o out.png --size 16x16 --hide shadows"} {
			t.Run(name+"/"+command, trial{command: command, files: files}.run)
		}
	}
}
