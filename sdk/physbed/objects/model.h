// What generated code knows of this program's types: their layout, their vtables, and how to build them.
#pragma once

#include "../../physbed_objects.h"
#include "layout.h"

#include <functional>
#include <type_traits>
#include <unordered_map>

namespace physbed::objects {

// What only the compiler can do with one type. What it can't do stays null.
struct Builder {
    void* (*create)() = nullptr;
    void* (*createArray)(std::size_t) = nullptr;
    std::shared_ptr<void> (*share)(void* created) = nullptr;
    std::function<void(void*, std::size_t)> resize;
    void* (*insert)(void* container, const std::function<void(void* key)>& fill) = nullptr;  // null for a repeated key
    const void* (*find)(const void* container, const void* key) = nullptr;
    void (*point)(void* pointer, void* target, const std::shared_ptr<void>& owner) = nullptr;
    void (*afterRestore)(void*) = nullptr;
    bool ownsAlone = false, ownsJointly = false, isMap = false;
};

struct Vtable {
    const void* vtable;
    const char* name;
    std::uint32_t offset;  // of its pointer in the whole object
};

struct Model {
    Layout layout;
    std::string layoutText, schemaText;
    std::vector<Builder> builders;

    Model(std::string layoutIs, std::string schemaIs, const std::vector<Vtable>& vtables, void (*addBuilders)(Builder*))
        : layoutText(std::move(layoutIs)), schemaText(std::move(schemaIs)) {
        layout.parse(layoutText);
        builders.resize(layout.types.size());
        addBuilders(builders.data());
        for (const Vtable& known : vtables) classes[known.vtable] = {layout.find(known.name), known.offset};
    }

    // Moves an address to the start of its whole object, and returns its class, or null for one that the schema lacks.
    const Type* classAt(Address& object, const Type& pointedAs) const {
        if (!pointedAs.hasVtable) return &pointedAs;
        const void* vtable;
        std::memcpy(&vtable, bytesAt(object), sizeof vtable);
        const auto found = classes.find(vtable);
        if (found == classes.end()) return nullptr;
        object -= found->second.offset;
        return found->second.type;
    }

private:
    std::unordered_map<const void*, Type::Base> classes;
};

template <class T, class = void>
constexpr bool canMake = false;
template <class T>
constexpr bool canMake<T, std::void_t<decltype(Make<T>::one())>> = true;

template <class T, class = void>
constexpr bool hasMappedType = false;
template <class T>
constexpr bool hasMappedType<T, std::void_t<typename T::mapped_type>> = true;

// Learns a class's vtables from an object that is made for the purpose. If none
// can be made, symbol is the linker's name for the table, where the ABI gives it one.
template <class T>
void addVtables(std::vector<Vtable>& table, const char* name, const void* const* symbol, std::initializer_list<std::uint32_t> offsets) {
    if constexpr (canMake<T>) {
        T* probe = Make<T>::one();
        for (const std::uint32_t offset : offsets) {
            table.push_back({nullptr, name, offset});
            std::memcpy(&table.back().vtable, reinterpret_cast<const char*>(probe) + offset, sizeof(void*));
        }
        if constexpr (std::is_destructible_v<T>) std::unique_ptr<T> discarded(probe);
    } else if (symbol) {
        table.push_back({symbol + 2, name, 0});  // past the offset to the top and the type information
    }
}

template <class T>
void addCreate(Builder& builder) {
    if constexpr (canMake<T>) builder.create = []() -> void* { return Make<T>::one(); };
}

template <class T>
void addCreateArray(Builder& builder) {
    if constexpr (std::is_default_constructible_v<T>) builder.createArray = [](std::size_t length) -> void* { return new T[length](); };
}

template <class T>
void addShare(Builder& builder) {
    if constexpr (canMake<T> && std::is_destructible_v<T>) {
        builder.share = [](void* created) -> std::shared_ptr<void> { return std::shared_ptr<T>(static_cast<T*>(created)); };
    }
}

template <class Container, class Item, class Resize>
void addResize(Builder& builder, [[maybe_unused]] Resize resize) {
    if constexpr (std::is_default_constructible_v<Item>) {
        builder.resize = [resize](void* container, std::size_t length) { resize(*static_cast<Container*>(container), length); };
    }
}

template <class Container, class Item>
void addKeyed(Builder& builder) {
    using Key = typename Container::key_type;
    builder.isMap = hasMappedType<Container>;
    builder.find = [](const void* erased, const void* key) -> const void* {
        const auto& container = *static_cast<const Container*>(erased);
        const auto found = container.find(*static_cast<const Key*>(key));
        return found == container.end() ? nullptr : &*found;
    };
    if constexpr (std::is_default_constructible_v<Item>) {
        builder.resize = [](void* container, std::size_t) { static_cast<Container*>(container)->clear(); };
        builder.insert = [](void* erased, const std::function<void(void*)>& fill) -> void* {
            auto& container = *static_cast<Container*>(erased);
            Key key{};
            fill(&key);
            const auto [item, added] = [&] {
                if constexpr (hasMappedType<Container>) return container.try_emplace(std::move(key));
                else return container.insert(std::move(key));
            }();
            return added ? bytesAt(addressOf(&*item)) : nullptr;
        };
    }
}

template <class Pointer, class Item>
void addPoint(Builder& builder) {
    constexpr bool joint = std::is_constructible_v<Pointer, std::shared_ptr<void>, Item*>;
    builder.ownsJointly = joint;
    builder.ownsAlone = !std::is_copy_constructible_v<Pointer>;
    if constexpr (joint || std::is_constructible_v<Pointer, Item*>) {
        builder.point = [](void* pointer, void* target, [[maybe_unused]] const std::shared_ptr<void>& owner) {
            if constexpr (joint) *static_cast<Pointer*>(pointer) = Pointer(owner, static_cast<Item*>(target));
            else *static_cast<Pointer*>(pointer) = Pointer(static_cast<Item*>(target));
        };
    }
}

}  // namespace physbed::objects
