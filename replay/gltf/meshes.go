package gltf

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/physbed/physbed/replay/internal/asset"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
	"github.com/samber/lo"
)

// loaded is something that is read once, even if that fails.
type loaded[T any] struct {
	value T
	err   error
}

func once[K comparable, T any](cache map[K]loaded[T], key K, load func() (T, error)) (T, error) {
	result, known := cache[key]
	if !known {
		result.value, result.err = load()
		cache[key] = result
	}
	return result.value, result.err
}

func (im *importer) buffer(index int) ([]byte, error) {
	source := item(im.doc.Buffers, &index)
	switch {
	case source == nil:
		return nil, fmt.Errorf("there is no buffer %d", index)
	case source.URI == "" && index == 0:
		return im.bin, nil
	case source.URI == "":
		return nil, fmt.Errorf("buffer %d has no data", index)
	}
	return once(im.buffers, source.URI, func() ([]byte, error) {
		if strings.HasPrefix(strings.ToLower(source.URI[:min(5, len(source.URI))]), "data:") {
			_, encoded, _ := strings.Cut(source.URI, ",")
			return base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
		}
		data, err := im.readBeside(source.URI)
		if err != nil {
			return nil, fmt.Errorf("%.200q: %w", source.URI, err)
		}
		im.bytesRead += len(data)
		return data, im.spend(len(data) / 32) // many names can lead to one huge file
	})
}

func (im *importer) readBeside(uri string) ([]byte, error) {
	name, err := url.PathUnescape(uri)
	if err != nil {
		name = uri
	}
	if asset.IsRemote(name) {
		return nil, asset.ErrRemote
	}
	path, found := asset.Find(im.folder, name)
	if !found {
		return nil, errors.New("there is no such file beside this one")
	}
	return asset.ReadFile(path)
}

// needsExtension refuses data that has a required extension. With one that is optional, the file has plain data too.
func (im *importer) needsExtension(extensions map[string]json.RawMessage) error {
	for name := range extensions {
		if im.required[name] && !strings.Contains(name, "_materials_") {
			return fmt.Errorf("it requires the extension %.60s, which physbed doesn't read; export it without compression", name)
		}
	}
	return nil
}

var componentSizes = map[int]int{signedByte: 1, unsignedByte: 1, signedShort: 2, unsignedShort: 2, unsignedInt: 4, float: 4}

// values reads an accessor that has that many lanes in each item.
func (im *importer) values(a *accessor, lanes int) ([]float64, error) {
	if a == nil {
		return nil, errors.New("an accessor is missing")
	}
	size, view := componentSizes[a.ComponentType], item(im.doc.BufferViews, a.BufferView)
	if view == nil || size == 0 {
		return nil, errors.New("its data is absent or compressed; export it without compression")
	}
	if err := im.needsExtension(view.Extensions); err != nil {
		return nil, err
	}
	data, err := im.buffer(view.Buffer)
	if err != nil {
		return nil, err
	}
	stride := max(view.ByteStride, size*lanes)
	outside := func(n int) bool { return n < 0 || n > len(data) }
	if slices.ContainsFunc([]int{view.ByteOffset, view.ByteLength, a.ByteOffset, a.Count, stride, view.ByteOffset + view.ByteLength}, outside) ||
		a.ByteOffset+(a.Count-1)*stride+size*lanes > view.ByteLength {
		return nil, errors.New("its data lies outside its buffer")
	}
	if err := im.spend(a.Count); err != nil {
		return nil, err
	}
	values := make([]float64, a.Count*lanes)
	for i := range values {
		values[i] = component(a, data[view.ByteOffset+a.ByteOffset+i/lanes*stride+i%lanes*size:])
	}
	return values, im.patch(a, values, lanes)
}

func component(a *accessor, data []byte) float64 {
	var value, full float64
	switch a.ComponentType {
	case float:
		return prop.Widen(binary.LittleEndian.Uint32(data))
	case unsignedInt:
		return float64(binary.LittleEndian.Uint32(data))
	case unsignedShort:
		value, full = float64(binary.LittleEndian.Uint16(data)), 65535
	case signedShort:
		value, full = float64(int16(binary.LittleEndian.Uint16(data))), 32767
	case unsignedByte:
		value, full = float64(data[0]), 255
	default:
		value, full = float64(int8(data[0])), 127
	}
	if a.Normalized {
		return max(value/full, -1)
	}
	return value
}

// patch applies a sparse accessor's replacements.
func (im *importer) patch(a *accessor, values []float64, lanes int) error {
	if a.Sparse == nil {
		return nil
	}
	where, what := a.Sparse.Indices, a.Sparse.Values
	where.Count, where.Sparse = a.Sparse.Count, nil
	what.Count, what.Sparse, what.ComponentType, what.Normalized = a.Sparse.Count, nil, a.ComponentType, a.Normalized
	indices, indicesErr := im.values(&where, 1)
	replacements, err := im.values(&what, lanes)
	if err := errors.Join(indicesErr, err); err != nil {
		return err
	}
	for i, index := range indices {
		if index >= 0 && index < float64(a.Count) {
			copy(values[int(index)*lanes:], replacements[i*lanes:(i+1)*lanes])
		}
	}
	return nil
}

// mesh joins a mesh's primitives.
func (im *importer) mesh(index *int) (*world.Mesh, error) {
	source := item(im.doc.Meshes, index)
	if source == nil {
		return nil, fmt.Errorf("there is no mesh %d", lo.FromPtrOr(index, -1))
	}
	return once(im.meshes, source, func() (*world.Mesh, error) {
		joined := &world.Mesh{Name: source.Name}
		for _, part := range source.Primitives {
			if err := im.addPrimitive(joined, part); err != nil {
				return nil, err
			}
		}
		return joined, joined.Validate()
	})
}

func (im *importer) addPrimitive(to *world.Mesh, part primitive) error {
	position, has := part.Attributes["POSITION"]
	if !has {
		return nil
	}
	if err := im.needsExtension(part.Extensions); err != nil {
		return err
	}
	lanes, err := im.values(item(im.doc.Accessors, &position), 3)
	if err != nil {
		return err
	}
	base, count := uint32(len(to.Vertices)), len(lanes)/3
	for ; len(lanes) > 0; lanes = lanes[3:] {
		to.Vertices = append(to.Vertices, world.Vec3(lanes[:3]))
	}
	corner := func(i int) uint32 { return base + uint32(i) }
	if part.Indices != nil {
		indices, err := im.values(item(im.doc.Accessors, part.Indices), 1)
		if err != nil {
			return err
		}
		corner, count = func(i int) uint32 { return base + uint32(indices[i]) }, len(indices)
	}
	for i := 2; i < count; i++ {
		switch mode := lo.FromPtrOr(part.Mode, triangleList); {
		case mode == triangleList && i%3 == 2, mode == triangleStrip && i%2 == 0:
			to.Triangles = append(to.Triangles, [3]uint32{corner(i - 2), corner(i - 1), corner(i)})
		case mode == triangleStrip:
			to.Triangles = append(to.Triangles, [3]uint32{corner(i - 2), corner(i), corner(i - 1)})
		case mode == triangleFan:
			to.Triangles = append(to.Triangles, [3]uint32{corner(0), corner(i - 1), corner(i)})
		}
	}
	return nil
}
