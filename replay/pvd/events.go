package pvd

import (
	"cmp"
	"fmt"

	"github.com/physbed/physbed/replay/internal/asset"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

// The kinds of event, in PhysX's order.
const (
	newString = iota + 1
	newClass
	deriveClass
	newProperty
	newMessage
	create
	setValue
	beginValue
	appendValue
	endValue
	setByMessage
	beginMessages
	nextMessage
	endMessages
	destroy
	addReference
	removeReference
	beginSection
	endSection
	setPickable
	setColour
	setTopLevel
	setCamera
	addZone
	addZoneEvent
	endStream
	reportError
	shiftOrigin
)

// Limits on what a stream may declare.
const (
	maxStrings, maxClasses, maxProperties = 1 << 20, 1024, 4096
	maxObjects, maxHeldBytes              = 4 * world.MaxBodies, 1 << 30
)

// model is all that the stream has said so far.
type model struct {
	pointerSize int
	strings     map[uint32]string
	classes     map[string]*class
	messages    map[string]*message
	objects     map[uint64]*object
	held        int // bytes of the objects

	long    *list    // the value that is being appended to
	grouped *message // that of the group of messages under way

	inStep   bool
	stepped  *object // the scene whose frame is not out yet
	scenes   int
	lastID   world.ID
	camera   *world.Camera
	log      []string
	ready    []*world.Frame
	warnings asset.Warnings
	err      error
}

func newModel(pointerSize int) *model {
	return &model{pointerSize: pointerSize, strings: map[uint32]string{}, classes: map[string]*class{}, messages: map[string]*message{}, objects: map[uint64]*object{}}
}

func (m *model) limit(count, limit int, what string) {
	if count > limit {
		m.err = fmt.Errorf("it has more %s than the limit of %d", what, limit)
	}
}

func (m *model) hold(bytes int) {
	m.held += bytes
	m.limit(m.held, maxHeldBytes, "bytes of objects")
}

func (m *model) word(c *cursor) string { return m.strings[c.u32()] }

// name passes over a namespace.
func (m *model) name(c *cursor) string {
	c.u32()
	return m.word(c)
}

func (m *model) class(name string) *class {
	if m.classes[name] == nil {
		m.classes[name] = &class{name: name}
		m.limit(len(m.classes), maxClasses, "classes")
	}
	return m.classes[name]
}

func (m *model) apply(c *cursor) {
	switch kind := c.u8(); kind {
	case newString:
		text := c.text()
		m.strings[c.u32()] = text
		m.hold(len(text))
		m.limit(len(m.strings), maxStrings, "strings")
	case newClass:
		m.class(m.name(c))
	case deriveClass:
		parent := m.class(m.name(c))
		m.class(m.name(c)).parent = parent
	case newProperty:
		m.addProperty(c)
	case newMessage:
		m.addMessage(c)
	case create:
		class, address := m.class(m.name(c)), c.u64()
		m.destroy(address)
		m.objects[address] = m.newObject(class, address)
		m.limit(len(m.objects), maxObjects, "objects")
	case destroy:
		m.destroy(c.u64())
	case beginSection, endSection:
		scene, name := m.objects[c.u64()], m.word(c)
		if c.u64(); name == "frame" && scene.is("PxScene") {
			m.section(scene, kind == beginSection)
		}
	default:
		m.applyValue(kind, c)
	}
}

func (m *model) addProperty(c *cursor) {
	const array = 2
	class, p := m.class(m.name(c)), property{name: m.word(c)}
	m.word(c)
	p.kind, p.array = m.name(c), c.u8() == array
	for count := c.u32(); count > 0 && c.err == nil; count-- {
		p.names = append(p.names, prop.Enumerator{Name: m.word(c), Value: int64(c.u32())})
	}
	class.properties = append(class.properties, p)
	m.hold(64 * (1 + len(p.names)))
	m.limit(len(class.properties), maxProperties, "properties in a class")
}

func (m *model) addMessage(c *cursor) {
	m.name(c)
	name, added := m.name(c), &message{}
	for count := c.u32(); count > 0 && c.err == nil; count-- {
		added.entries = append(added.entries, entry{m.word(c), m.name(c), int(c.u32()), int(c.u32())})
	}
	added.size, m.messages[name] = int(c.u32()), added
	m.hold(64 * len(added.entries))
	m.limit(len(added.entries), maxProperties, "properties in a message")
}

func (m *model) applyValue(kind byte, c *cursor) {
	switch kind {
	case setValue:
		o, name, kind, count := m.objects[c.u64()], m.word(c), m.name(c), c.u32()
		m.set(o, name, kind, int(count), c.blob())
	case beginValue:
		o, name, kind := m.objects[c.u64()], m.word(c), m.name(c)
		m.long = m.setList(o, name, kind)
	case appendValue:
		data, count := c.blob(), c.u32()
		m.extend(m.long, int(count), data)
	case endValue:
		m.long = nil
	case setByMessage:
		o, message := m.objects[c.u64()], m.messages[m.name(c)]
		m.setAll(o, message, c.blob())
	case beginMessages:
		m.grouped = m.messages[m.name(c)]
	case nextMessage:
		m.setAll(m.objects[c.u64()], m.grouped, c.blob())
	case endMessages:
		m.grouped = nil
	case addReference, removeReference:
		o, name, target := m.objects[c.u64()], m.word(c), c.u64()
		m.refer(o, name, target, kind == addReference)
	default:
		m.applyOther(kind, c)
	}
}

func (m *model) applyOther(kind byte, c *cursor) {
	switch kind {
	case setPickable, setTopLevel:
		c.take(8 + 1)
	case setColour:
		c.take(8 + 4)
	case setCamera:
		c.text()
		m.camera = &world.Camera{Position: vecOf(c.take(12)), Up: vecOf(c.take(12)), Target: vecOf(c.take(12))}
	case addZone:
		c.u64()
		c.text()
	case addZoneEvent:
		c.u64()
		c.text()
		c.take(2 + 1)
	case endStream:
		c.text()
	case reportError:
		c.u32()
		if line := fmt.Sprintf("PhysX: %s (%s:%d)", c.text(), c.text(), c.u32()); len(m.log) < 1000 {
			m.log = append(m.log, line)
		}
	case shiftOrigin:
		m.shift(m.objects[c.u64()], vecOf(c.take(12)))
	default:
		c.err = cmp.Or(c.err, fmt.Errorf("an event is of the unknown kind %d", kind))
	}
}

func (m *model) section(scene *object, begins bool) {
	if m.inStep = begins; !begins {
		m.finishStep()
		m.stepped = scene
		return
	}
	m.finishStep()
	// PhysX sends contacts only when there are some.
	if contacts := scene.lists["Contacts"]; contacts != nil {
		m.setList(scene, "Contacts", contacts.kind)
	}
}

func (m *model) finishStep() {
	if m.stepped != nil {
		m.ready, m.stepped = append(m.ready, m.frameOf(m.stepped)), nil
	}
}
