package memory

import (
	"sort"

	"github.com/samber/lo"
)

// Image is an address space held in our own memory, in order of address.
type Image []Segment

// Segment is one mapping of an [Image], with its bytes.
type Segment struct {
	Mapping
	Data []byte
}

// Capture copies every mapping that keep accepts.
func Capture(space Space, keep func(Mapping) bool) (Image, error) {
	mappings, err := space.Mappings()
	if err != nil {
		return nil, err
	}
	var image Image
	for _, mapping := range mappings {
		if !keep(mapping) {
			continue
		}
		if data := make([]byte, mapping.End-mapping.Start); Fill(space, mapping.Start, data) {
			image = append(image, Segment{mapping, data})
		}
	}
	return image, nil
}

// Read implements [Reader].
func (image Image) Read(ranges []Range) error {
	return readInParts(ranges, func(address uint64, data []byte) int {
		i := sort.Search(len(image), func(i int) bool { return image[i].End > address })
		if i == len(image) || image[i].Start > address {
			return 0
		}
		return copy(data, image[i].Data[address-image[i].Start:])
	})
}

// Mappings implements [Space].
func (image Image) Mappings() ([]Mapping, error) {
	return lo.Map(image, func(s Segment, _ int) Mapping { return s.Mapping }), nil
}
