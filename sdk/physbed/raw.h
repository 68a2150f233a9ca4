// Raw fields: an engine's own structs, as the inspector shows them.
//
// List a type's fields once, outside any namespace. Private ones are allowed.
// Their offsets and types come from the compiler, and what is not listed never
// leaves the game.
//
//   PHYSBED_RAW(Entity, &Entity::id, &Entity::flags);
//   PHYSBED_RAW_DERIVED(Crate, Entity, &Crate::mass);
#pragma once

#include "model.h"

#include <tuple>
#include <type_traits>

namespace physbed {

struct RawType;

struct RawField {
    std::string name;
    const RawType* type = nullptr;
    std::size_t offset = 0;
    std::vector<Flag> names{};  // of an integer's values or, with flags, of its bits
    bool flags = false;
    std::string lengthField{};  // makes a pointer an array of that many
};

struct RawType {
    std::string name;
    const char* kind = "opaque";
    std::size_t size = 0;
    const RawType* element = nullptr;  // of an array or a pointer
    std::size_t length = 0;
    const RawType* base = nullptr;
    std::size_t baseOffset = 0;
    std::vector<RawField> fields;
    int lanes = 0;  // shows a struct as a vector of that many floats

    void nameValues(std::string_view field, const std::vector<Flag>& names) { setNames(field, names, false); }
    void nameBits(std::string_view field, const std::vector<Flag>& names) { setNames(field, names, true); }

private:
    void setNames(std::string_view field, const std::vector<Flag>& names, bool flags) {
        for (RawField& candidate : fields) {
            if (candidate.name != field) continue;
            candidate.names = names;
            candidate.flags = flags;
        }
    }
};

// Specialise this to name a type's flags and enums, before the type is first used:
//
//   template <> inline void physbed::annotate<Entity>(RawType& type) { type.nameBits("flags", {{"BURNING", 1}}); }
template <class T>
void annotate(RawType&) {}

template <class T>
const RawType& rawType();

namespace detail {

// Access is not checked in an explicit instantiation, so instantiating Members
// with private ones defines a membersOf that anyone may call.
template <class T>
struct Key {};

template <class Tag, auto... pointers>
struct Members {
    friend constexpr auto membersOf(Key<Tag>) { return std::make_tuple(pointers...); }
};

template <class T>
struct Listed {
    static constexpr const char* names = nullptr;
};

template <class T>
std::string typeName() {
#if defined(_MSC_VER) && !defined(__clang__)
    std::string_view text = __FUNCSIG__;
    text.remove_prefix(text.find("typeName<") + 9);
    text = text.substr(0, text.rfind('>'));
    for (const std::string_view keyword : {"class ", "struct ", "enum "}) {
        if (text.substr(0, keyword.size()) == keyword) text.remove_prefix(keyword.size());
    }
    return std::string(text);
#else
    std::string_view text = __PRETTY_FUNCTION__;
    text.remove_prefix(text.find("T = ") + 4);
    const std::size_t semicolon = text.find(';');
    return std::string(text.substr(0, semicolon != text.npos ? semicolon : text.rfind(']')));
#endif
}

// Takes the first name from "&T::a, &T::b".
inline std::string takeName(std::string_view& list) {
    const std::string_view item = list.substr(0, list.find(", &"));
    list.remove_prefix(item.size() < list.size() ? item.size() + 1 : item.size());
    return std::string(item.substr(item.rfind(':') + 1));
}

template <class T>
void listFields(RawType& type) {
    // Only addresses are taken, so there need be no object here.
    alignas(T) static unsigned char room[sizeof(T)];
    T* object = static_cast<T*>(static_cast<void*>(room));
    const auto offsetOf = [](const volatile void* part) { return std::size_t(static_cast<const volatile unsigned char*>(part) - room); };
    using Base = typename Listed<T>::Base;
    if constexpr (!std::is_void_v<Base>) {
        type.base = &rawType<Base>();
        type.baseOffset = offsetOf(static_cast<Base*>(object));
    }
    std::string_view names = Listed<T>::names;
    const auto add = [&](auto member) {
        using Field = std::remove_cv_t<std::remove_reference_t<decltype(object->*member)>>;
        type.fields.push_back({takeName(names), &rawType<Field>(), offsetOf(std::addressof(object->*member))});
    };
    std::apply([&](auto... members) { (add(members), ...); }, membersOf(Key<T>{}));
}

template <class T>
constexpr const char* kindOf() {
    if constexpr (std::is_enum_v<T>) return kindOf<std::underlying_type_t<T>>();
    else if constexpr (std::is_same_v<T, bool>) return "bool";
    else if constexpr (std::is_same_v<T, char>) return "char";
    else if constexpr (std::is_integral_v<T>) return std::is_signed_v<T> ? "int" : "uint";
    else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) return "float";
    else if constexpr (std::is_pointer_v<T>) return "pointer";
    else if constexpr (std::is_array_v<T>) return "array";
    else return Listed<T>::names ? "struct" : "opaque";
}

template <class T>
const RawType* buildType() {
    auto* type = new RawType;  // never freed: a stream's thread may outlive static objects
    type->name = typeName<T>();
    type->kind = kindOf<T>();
    type->size = sizeof(T);
    if constexpr (std::is_array_v<T>) {
        type->element = &rawType<std::remove_extent_t<T>>();
        type->length = std::extent_v<T>;
    } else if constexpr (std::is_pointer_v<T>) {
        // What any other pointer points at is known by the object that is captured there.
        using Target = std::remove_cv_t<std::remove_pointer_t<T>>;
        if constexpr (std::is_arithmetic_v<Target> || std::is_pointer_v<Target>) type->element = &rawType<Target>();
    } else if constexpr (Listed<T>::names != nullptr) {
        listFields<T>(*type);
    }
    annotate<T>(*type);
    return type;
}

}  // namespace detail

template <class T>
const RawType& rawType() {
    static const RawType* const type = detail::buildType<T>();
    return *type;
}

}  // namespace physbed

// Makes membersOf(Key<Tag>{}) a tuple of these pointers to members.
#define PHYSBED_EXPOSE(Tag, ...)        \
    namespace physbed::detail {         \
    constexpr auto membersOf(Key<Tag>); \
    }                                   \
    template struct physbed::detail::Members<Tag, __VA_ARGS__>

#define PHYSBED_LIST(Type, BaseType, text)         \
    template <>                                    \
    struct physbed::detail::Listed<Type> {         \
        using Base = BaseType;                     \
        static constexpr const char* names = text; \
    };

#define PHYSBED_RAW(Type, ...) PHYSBED_LIST(Type, void, #__VA_ARGS__) PHYSBED_EXPOSE(Type, __VA_ARGS__)
#define PHYSBED_RAW_DERIVED(Type, Base, ...) PHYSBED_LIST(Type, Base, #__VA_ARGS__) PHYSBED_EXPOSE(Type, __VA_ARGS__)
