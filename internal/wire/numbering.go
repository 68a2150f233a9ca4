package wire

import "fmt"

// numbering gives equal definitions one number, and sends each once.
type numbering[T any] struct {
	kind Kind

	byPayload map[string]uint32
	// These spare a key frame from encoding again. A payload is empty if it names a mesh, whose use must be seen.
	payloads, oldPayloads []string
	restarting            bool

	last, current []numbered[T] // in the order of their frames
	byPointer     map[*T]uint32 // last, once enough has moved to be worth a map
	misses        int
}

type numbered[T any] struct {
	definition *T
	number     uint32
}

// restart makes the next frame send its definitions again.
func (n *numbering[T]) restart() { n.restarting = true }

func (n *numbering[T]) beginFrame() {
	if n.oldPayloads = nil; n.restarting {
		n.byPayload, n.restarting = make(map[string]uint32, len(n.current)), false
		n.payloads, n.oldPayloads = make([]string, 0, len(n.current)), n.payloads
	}
	n.last, n.current, n.byPointer, n.misses = n.current, n.last[:0], nil, 0
}

func (n *numbering[T]) next(f *Flattener, definition *T) uint32 {
	if definition == nil {
		f.fail(fmt.Errorf("an object has no %T", definition))
		return 0
	}
	number, ok := n.inLastFrame(definition)
	switch {
	case ok && n.oldPayloads == nil:
	case ok && n.oldPayloads[number] != "":
		number = n.numberOf(f, n.oldPayloads[number], true)
	default:
		uses := f.meshUses
		payload := f.coder.encode(definition)
		if number, ok = n.byPayload[string(payload)]; !ok {
			number = n.numberOf(f, string(payload), f.meshUses == uses)
		}
	}
	n.current = append(n.current, numbered[T]{definition, number})
	return number
}

func (n *numbering[T]) numberOf(f *Flattener, payload string, reusable bool) uint32 {
	number, ok := n.byPayload[payload]
	if ok {
		return number
	}
	number = uint32(len(n.payloads))
	if n.byPayload[payload], n.payloads = number, append(n.payloads, ""); reusable {
		n.payloads[number] = payload
	}
	f.payload = append(f.payload[:0], payload...)
	f.define(n.kind, number, f.payload)
	return number
}

func (n *numbering[T]) inLastFrame(definition *T) (uint32, bool) {
	if i := len(n.current); i < len(n.last) && n.last[i].definition == definition {
		return n.last[i].number, true
	}
	if n.misses++; n.byPointer == nil && n.misses > len(n.last)/16 {
		n.byPointer = make(map[*T]uint32, len(n.last))
		for _, entry := range n.last {
			n.byPointer[entry.definition] = entry.number
		}
	}
	number, ok := n.byPointer[definition]
	return number, ok
}
