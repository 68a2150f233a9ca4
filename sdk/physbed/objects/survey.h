// Finds every object that a root reaches in this program's memory.
#pragma once

#include "model.h"

#include <set>
#include <tuple>

namespace physbed::objects {

// How a block was allocated, and so how it is restored. Of two at one place, the first kind wins.
enum class BlockKind : std::uint32_t { items, node, array, object, text };

class Survey {
public:
    struct Found {
        Address address;
        const Type* type;
        std::uint64_t count;
        BlockKind kind;
        std::size_t outermost = 0;  // the one that it lies within, or itself

        std::uint64_t size() const { return count * type->size; }
    };
    struct Held {
        Address address;
        const Type* type;
    };

    std::vector<Found> found;             // the root is first
    std::vector<std::size_t> blocks;      // the outermost ones, by address
    std::vector<Held> containers;         // and smart pointers; some may come twice
    std::string error;

    Survey(const Model& known, const Type& type, const void* root) : model(known) {
        addObject(addressOf(root), type);
        for (std::size_t i = 0; i < found.size() && error.empty(); i++) {
            const Found next = found[i];
            if (next.kind == BlockKind::node) scan(*next.type->members.back().type, next.address + next.type->members.back().offset);
            for (std::uint64_t n = 0; next.kind != BlockKind::node && !next.type->isNumber() && n < next.count; n++) {
                scan(*next.type, next.address + n * next.type->size);
            }
        }
        nest();
    }

    // The outermost block that holds an address, or null.
    const Found* holding(Address address) const {
        const auto after = std::upper_bound(blocks.begin(), blocks.end(), address, [&](Address a, std::size_t i) { return a < found[i].address; });
        const Found* block = after == blocks.begin() ? nullptr : &found[after[-1]];
        return block && address - block->address < block->size() ? block : nullptr;
    }

private:
    void add(Address address, const Type& type, std::uint64_t count, BlockKind kind) {
        if (address && count && seen.emplace(address, &type, count, kind).second) found.push_back({address, &type, count, kind});
    }

    void addObject(Address address, const Type& pointedAs) {
        if (!address) return;
        if (const Type* type = model.classAt(address, pointedAs)) add(address, *type, 1, BlockKind::object);
        else error = "a " + pointedAs.name + " is of a class that the schema lacks or can't construct; reflect its header, and give it a default constructor";
    }

    void scan(const Type& type, Address at, const Member* member = nullptr, Address owner = 0) {
        if (type.kind == Kind::record) {
            for (const Member& inner : type.members) {
                if (!inner.type->isNumber() && inner.inUse(bytesAt(at))) scan(*inner.type, at + inner.offset, &inner, at);
            }
        } else if (type.isPointer()) {
            scanPointer(type, at, member, owner);
        } else if (type.isInline()) {
            for (std::uint64_t i = 0; !type.elem->isNumber() && i < type.length(bytesAt(at)); i++) {
                scan(*type.elem, at + type.inlineOffset + i * type.elem->size);
            }
        } else if (type.isContainer()) {
            containers.push_back({at, &type});
            if (!type.isLinked()) return add(type.data.read(bytesAt(at)), *type.elem, type.length(bytesAt(at)), BlockKind::items);
            for (const Address item : itemsOf(type, at)) add(item - type.itemOffset(), *type.elem, 1, BlockKind::node);
        }
    }

    void scanPointer(const Type& type, Address at, const Member* member, Address owner) {
        const Address target = type.data.read(bytesAt(at)) & ~(member ? member->tagBits : 0);
        if (!target) return;
        if (type.control) containers.push_back({at, &type});
        if (member && member->length) {
            const auto length = std::int64_t(member->length.read(bytesAt(owner)));
            if (length < 0) error = member->owner->name + "::" + member->name + " has a negative length";
            else add(target, *type.elem, std::uint64_t(length), BlockKind::array);
        } else if (type.kind == Kind::pointer && type.elem->kind == Kind::character) {
            add(target, *type.elem, std::strlen(bytesAt(target)) + 1, BlockKind::text);
        } else {
            addObject(target, *type.elem);
        }
    }

    // A pointer may lead into the middle of something bigger, such as a vector's items.
    void nest() {
        std::vector<std::size_t> order(found.size());
        for (std::size_t i = 0; i < order.size(); i++) order[i] = i;
        std::sort(order.begin(), order.end(), [&](std::size_t i, std::size_t j) {
            const Found &a = found[i], &b = found[j];
            return std::make_tuple(a.address, b.size(), a.kind, b.type->depth) < std::make_tuple(b.address, a.size(), b.kind, a.type->depth);
        });
        for (const std::size_t i : order) {
            const Found* last = blocks.empty() ? nullptr : &found[blocks.back()];
            if (!last || found[i].address + found[i].size() > last->address + last->size()) blocks.push_back(i);
            found[i].outermost = blocks.back();
        }
    }

    const Model& model;
    std::set<std::tuple<Address, const Type*, std::uint64_t, BlockKind>> seen;
};

}  // namespace physbed::objects
