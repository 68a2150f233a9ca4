package wire

import (
	"fmt"
	"sync/atomic"

	"github.com/physbed/physbed/world"
)

const maxDefinitions = 1 << 22

// Definitions remembers what builders have decoded, so that a definition that
// comes again after a key frame keeps its pointer, and what was derived from it
// is kept too. Builders on any goroutines may share one if they share a source.
type Definitions struct {
	settings remembered[world.Settings]
	bodies   remembered[world.BodyDef]
	joints   remembered[world.JointDef]
	cloths   remembered[world.ClothDef]
}

// remembered holds a map by payload that is replaced, and never changed.
type remembered[T any] struct {
	atomic.Pointer[map[string]slot[T]]
}

// slots holds definitions by number, in pages, since numbers may be far apart.
type slots[T any] struct {
	pages   []*[pageSize]slot[T]
	excess  int // over all that is numbered
	earlier *remembered[T]
	news    bool // something is numbered that is not remembered
}

const pageSize = 256

type slot[T any] struct {
	payload    string
	definition *T
	excess     int // bytes of lists that it decoded to, beyond what its size allows
}

func (s *slots[T]) at(number uint32) *T {
	if page := int(number / pageSize); page < len(s.pages) && s.pages[page] != nil {
		return s.pages[page][number%pageSize].definition
	}
	return nil
}

func (s *slots[T]) remember(forget bool) {
	if s.news {
		byPayload := map[string]slot[T]{}
		for _, page := range s.pages {
			for i := 0; page != nil && i < pageSize; i++ {
				if page[i].definition != nil {
					byPayload[page[i].payload] = page[i]
				}
			}
		}
		s.earlier.Store(&byPayload)
	}
	if s.news = false; forget {
		s.pages, s.excess = nil, 0
	}
}

func (s *slots[T]) define(c *coder, number uint32, payload []byte) error {
	if number >= maxDefinitions {
		return fmt.Errorf("definitions are numbered below %d", maxDefinitions)
	}
	var made slot[T]
	if earlier := s.earlier.Load(); earlier != nil {
		made = (*earlier)[string(payload)]
	}
	if made.definition == nil {
		made = slot[T]{payload: string(payload), definition: new(T)}
		if err := c.decode(payload, made.definition); err != nil {
			return err
		}
		made.excess, s.news = c.allocated-decodedPerByte*(HeaderSize+len(payload)), true
	}
	page := int(number / pageSize)
	if s.pages = append(s.pages, make([]*[pageSize]slot[T], max(0, page+1-len(s.pages)))...); s.pages[page] == nil {
		s.pages[page] = new([pageSize]slot[T])
	}
	old := &s.pages[page][number%pageSize]
	if s.excess, *old = s.excess+made.excess-old.excess, made; s.excess > decodedSlack {
		return errTooManyObjects
	}
	return nil
}
