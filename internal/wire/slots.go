package wire

import (
	"errors"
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

// slots holds definitions by number.
type slots[T any] struct {
	numbered []slot[T]
	decoded  int // bytes in lists, over all that is numbered
	earlier  *remembered[T]
	news     bool // something is numbered that is not remembered
}

type slot[T any] struct {
	payload    string
	definition *T
	decoded    int
}

// maxDecoded bounds the memory of each kind of definition.
const maxDecoded = 2 << 30

func (s *slots[T]) at(number uint32) *T {
	if int(number) >= len(s.numbered) {
		return nil
	}
	return s.numbered[number].definition
}

func (s *slots[T]) remember(forget bool) {
	if s.news {
		byPayload := make(map[string]slot[T], len(s.numbered))
		for _, slot := range s.numbered {
			if slot.definition != nil {
				byPayload[slot.payload] = slot
			}
		}
		s.earlier.Store(&byPayload)
	}
	if s.news = false; forget {
		s.numbered, s.decoded = nil, 0
	}
}

func (s *slots[T]) define(c *coder, number uint32, payload []byte, fields func(*coder, *T)) error {
	if number >= maxDefinitions {
		return fmt.Errorf("definitions are numbered below %d", maxDefinitions)
	}
	var made slot[T]
	if earlier := s.earlier.Load(); earlier != nil {
		made = (*earlier)[string(payload)]
	}
	if made.definition == nil {
		made = slot[T]{payload: string(payload), definition: new(T)}
		if err := decode(c, payload, made.definition, fields); err != nil {
			return err
		}
		made.decoded, s.news = c.allocated, true
	}
	s.numbered = append(s.numbered, make([]slot[T], max(0, int(number)+1-len(s.numbered)))...)
	s.decoded += made.decoded - s.numbered[number].decoded
	s.numbered[number] = made
	if s.decoded > maxDecoded {
		return errors.New("the definitions take over 2 GiB of memory")
	}
	return nil
}
