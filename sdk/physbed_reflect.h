// Annotations for `physbed reflect`. Under any other compiler run they are nothing.
//
//   struct PHYSBED_SERIALIZE PHYSBED_SUMMARY("{name}") Terrain {
//       PHYSBED_ARRAY(count) PHYSBED_UNIT("m") float* heights;
//       int count;
//   };
#pragma once

#ifdef PHYSBED_REFLECTING
#define PHYSBED_NOTE(macro, arguments) __attribute__((annotate("physbed:" macro ":" arguments)))
#else
#define PHYSBED_NOTE(macro, arguments)
#endif

// These go between `struct` or `class` and its name.

// Makes the class a root: it is in the schema, and can be serialized, cloned and compared.
#define PHYSBED_SERIALIZE PHYSBED_NOTE("SERIALIZE", "")
// Calls a method that takes no arguments, once all objects are restored.
#define PHYSBED_AFTER_RESTORE(method) PHYSBED_NOTE("AFTER_RESTORE", #method)
// Shows the class on one line: "{name}, {mass.total} kg".
#define PHYSBED_SUMMARY(text) PHYSBED_NOTE("SUMMARY", #text)
// Shows the class as the floats that it starts with.
#define PHYSBED_VECTOR(floats) PHYSBED_NOTE("VECTOR", #floats)
// Says where a container keeps its items: (sequence, data = items, count = size).
#define PHYSBED_CONTAINER(...) PHYSBED_NOTE("CONTAINER", #__VA_ARGS__)

// These go before a field.

// The field is never read, followed, saved or compared.
#define PHYSBED_SKIP PHYSBED_NOTE("SKIP", "")
// The pointer is an array, whose length is that field. It is restored with new[].
#define PHYSBED_ARRAY(lengthField) PHYSBED_NOTE("ARRAY", #lengthField)
// That field says which member of this union is in use: by PHYSBED_CASE, or else counting from 0.
#define PHYSBED_UNION_TAG(tagField) PHYSBED_NOTE("UNION_TAG", #tagField)
#define PHYSBED_CASE(...) PHYSBED_NOTE("CASE", #__VA_ARGS__)
// These bits of the pointer are not part of its address.
#define PHYSBED_TAG_BITS(mask) PHYSBED_NOTE("TAG_BITS", #mask)
// The integer holds flags of that enum, or one value of it.
#define PHYSBED_FLAGS(enumName) PHYSBED_NOTE("FLAGS", #enumName)
#define PHYSBED_ENUM(enumName) PHYSBED_NOTE("ENUM", #enumName)

// These go before a field too, and are for the inspector.

#define PHYSBED_LABEL(text) PHYSBED_NOTE("LABEL", #text)
#define PHYSBED_CATEGORY(text) PHYSBED_NOTE("CATEGORY", #text)
#define PHYSBED_UNIT(text) PHYSBED_NOTE("UNIT", #text)
#define PHYSBED_RANGE(least, greatest) PHYSBED_NOTE("RANGE", #least "," #greatest)
#define PHYSBED_READ_ONLY PHYSBED_NOTE("READ_ONLY", "")
#define PHYSBED_HIDDEN PHYSBED_NOTE("HIDDEN", "")
