package pdb

import "iter"

// Index numbers a type. Those below [FirstIndex] are built in.
type Index uint32

// FirstIndex is that of the first type that a PDB describes.
const FirstIndex Index = 0x1000

// Kind is the sort of a type.
type Kind uint8

// The kinds of type.
const (
	Other         Kind = iota
	BuiltIn            // its Index says which
	Qualified          // Elem, but const or volatile
	Pointer            // to Elem
	Reference          // to Elem
	FieldPointer       // Size is all that is known
	MethodPointer      // Size is all that is known
	Function
	Array // of Elem, filling Size
	Bits  // BitSize bits of an Elem
	Class
	Union
	Enum // stored as Elem
)

// Type is one record of a PDB's types.
type Type struct {
	Kind Kind
	Name string
	// UniqueName tells apart classes that share a Name. It may be empty.
	UniqueName         string
	Size               int
	Elem               Index
	BitOffset, BitSize int
	// Declaration says that another record has the members, if any does.
	Declaration bool

	Members Index
}

// Types are all the types of a PDB.
type Types struct {
	records [][]byte
}

// Types reads the stream of types.
func (f *File) Types() (*Types, error) {
	data, err := f.stream(typeStream)
	if err != nil {
		return nil, err
	}
	c := cursor{data: data}
	c.take(4)
	headerSize, first := c.u32(), c.index()
	if c.take(int(headerSize) - 12); first != FirstIndex {
		return nil, ErrDamaged
	}
	types := &Types{}
	for len(c.data) > 0 {
		types.records = append(types.records, c.take(int(c.u16())))
	}
	return types, c.err()
}

// All goes through the types in order.
func (types *Types) All() iter.Seq2[Index, Type] {
	return func(yield func(Index, Type) bool) {
		for i := range types.records {
			if index := FirstIndex + Index(i); !yield(index, types.At(index)) {
				return
			}
		}
	}
}

func (types *Types) record(index Index) (kind uint16, c cursor) {
	if index >= FirstIndex && int(index-FirstIndex) < len(types.records) {
		c.data = types.records[index-FirstIndex]
	}
	kind = c.u16()
	return kind, c
}

// The kinds of record, as Microsoft's cvinfo.h numbers them.
const (
	leafModifier   = 0x1001
	leafPointer    = 0x1002
	leafProcedure  = 0x1008
	leafMethodType = 0x1009
	leafFieldList  = 0x1203
	leafBitField   = 0x1205
	leafArray      = 0x1503
	leafClass      = 0x1504
	leafStruct     = 0x1505
	leafUnion      = 0x1506
	leafEnum       = 0x1507
	leafInterface  = 0x1519
	// Since Visual Studio 2019, these have wider flags.
	leafClass2     = 0x1608
	leafStruct2    = 0x1609
	leafUnion2     = 0x160a
	leafInterface2 = 0x160b
)

// At decodes a type. One that is missing or damaged is of the kind [Other].
func (types *Types) At(index Index) (t Type) {
	if index < FirstIndex {
		return builtIn(index)
	}
	kind, c := types.record(index)
	switch kind {
	case leafModifier:
		t = Type{Kind: Qualified, Elem: c.index()}
	case leafPointer:
		t.Elem = c.index()
		flags := c.u32()
		t.Kind = [8]Kind{Pointer, Reference, FieldPointer, MethodPointer, Reference}[flags>>5&7]
		t.Size = int(flags >> 13 & 0x3f)
	case leafProcedure, leafMethodType:
		t.Kind = Function
	case leafBitField:
		t = Type{Kind: Bits, Elem: c.index(), BitSize: int(c.unsigned(1)), BitOffset: int(c.unsigned(1))}
	case leafArray:
		t = Type{Kind: Array, Elem: c.index()}
		c.take(4)
		t.Size = int(c.number())
	case leafClass, leafStruct, leafInterface, leafUnion, leafEnum, leafClass2, leafStruct2, leafInterface2, leafUnion2:
		t = readTagged(kind, &c)
	}
	if c.failed || t.Size < 0 {
		return Type{}
	}
	return t
}

// builtIn unpacks an index whose low byte is a built-in type, and whose next says if it is a pointer to that.
func builtIn(index Index) Type {
	const pointer32, pointer64 = 4, 6
	switch index >> 8 {
	case 0:
		return Type{Kind: BuiltIn}
	case pointer32:
		return Type{Kind: Pointer, Size: 4, Elem: index & 0xff}
	case pointer64:
		return Type{Kind: Pointer, Size: 8, Elem: index & 0xff}
	}
	return Type{}
}

// readTagged reads a class, a union or an enum.
func readTagged(kind uint16, c *cursor) Type {
	const declaration, hasUniqueName = 0x80, 0x200
	wide := kind >= leafClass2
	flags := c.u32()
	if !wide {
		flags >>= 16 // a count of members comes first
	}
	t := Type{Kind: Class, Declaration: flags&declaration != 0}
	switch kind {
	case leafEnum:
		t.Kind, t.Elem, t.Members = Enum, c.index(), c.index()
	case leafUnion, leafUnion2:
		t.Kind, t.Members = Union, c.index()
	default:
		t.Members = c.index()
		c.take(8)
	}
	if wide {
		c.number() // the count of members
	}
	if t.Kind != Enum {
		t.Size = int(c.number())
	}
	if t.Name = c.text(); flags&hasUniqueName != 0 {
		t.UniqueName = c.text()
	}
	return t
}
