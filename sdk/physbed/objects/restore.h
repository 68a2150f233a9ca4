// Builds this program's objects from a .physobj file.
#pragma once

#include "match.h"
#include "saved.h"

#include <deque>
#include <mutex>

namespace physbed::objects {

// Restored `const char*` fields point here, as they may once have at literals.
inline const char* keepText(std::string_view text) {
    static std::mutex mutex;
    static std::set<std::string>& kept = *new std::set<std::string>;
    const std::lock_guard<std::mutex> lock(mutex);
    return kept.emplace(text).first->c_str();
}

// Runs twice. The rehearsal builds nothing and finds every error, so that no
// half-made object ever has to be destroyed.
class Restorer {
public:
    Restorer(const Model& known, const Saved& saved, bool forReal)
        : model(known), file(saved), real(forReal), blocks(saved.rows.size()), budget(64 * saved.heap.size() + 4096) {}

    std::string error;

    void* restore(const Type& rootType) {
        Block* root = reach(file.root, rootType);
        const Placement found = root ? matcher.locate(root->placed, file.root - root->start, rootType) : Placement{};
        if (!found.count || !root->isObject || (root->placed.is != &rootType && !rootType.hasVtable)) {
            fail("the file's root is not a " + rootType.name);
            return nullptr;
        }
        root->ownedAlone = true;
        // Maps come late, as the order of their keys may depend on other objects.
        while (error.empty() && !(unfilled.empty() && maps.empty())) {
            const bool isMap = unfilled.empty();
            std::deque<Job>& jobs = isMap ? maps : unfilled;
            const Job job = jobs.front();
            jobs.pop_front();
            if (isMap) fillKeyed(*job.placed.was, *job.placed.is, job.from, job.placed.at);
            else fillItems(job.placed, job.from);
        }
        for (const Link& link : links) tie(link);
        for (auto hook = hooks.rbegin(); hook != hooks.rend(); ++hook) hook->first(bytesAt(hook->second));
        return bytesAt(found.at);
    }

private:
    struct Block {
        Placement placed;
        Address start = 0;  // of what was placed, in the file
        bool isObject = false, ownedAlone = false, ownedJointly = false;
        std::shared_ptr<void> owner;
    };
    struct Job {
        Placement placed;
        const char* from;
    };
    // A pointer, which is set once every block has its place.
    struct Link {
        const Type* type;
        Address at, target, tag;
        std::uint64_t length;
        const Member* member;
    };

    void fail(const std::string& why) {
        if (error.empty()) error = why;
    }

    const Builder& builderOf(const Type& type) const { return model.builders[type.number]; }
    Block& blockOf(const BlockRow& row) { return blocks[std::size_t(&row - file.rows.data())]; }
    void cannotBuild(const Type& type) { fail("a " + type.name + " can't be built; it and its items must be in a header, with a default constructor"); }

    // Makes the object or array that holds an address. A container's items are made by the container.
    Block* reach(Address address, const Type& pointedAs) {
        const BlockRow* row = file.holding(address);
        if (!row) return fail("a pointer to a " + pointedAs.name + " leads outside the file"), nullptr;
        Block& block = blockOf(*row);
        const bool single = row->kind == BlockKind::object && row->count == 1;
        if (block.start || (!single && row->kind != BlockKind::array)) return &block;
        const Type& was = file.typeOf(*row);
        const Type* is = model.layout.find(was.name);
        if (!is && was.hasVtable) return fail("the file has a " + was.name + ", and this program has no such class"), nullptr;
        if (!is || was.isNumber()) is = &pointedAs;
        const Builder& builder = builderOf(*is);
        if (single ? !builder.create : !builder.createArray) return cannotBuild(*is), nullptr;
        const void* made = !real ? nullptr : single ? builder.create() : builder.createArray(row->count);
        block.placed = {&was, is, addressOf(made), row->count};
        block.start = row->address;
        block.isObject = single;
        unfilled.push_back({block.placed, file.view(row->address, 1)});
        return &block;
    }

    // Records where a container put a block's values, so that pointers to them can follow.
    void claim(Address address, std::uint32_t offset, const Placement& placed) {
        const BlockRow* row = file.holding(address);
        if (inKey || !row || row->address != address || row->kind > BlockKind::node) return;
        if (blockOf(*row).start) return fail("two containers hold the same " + placed.was->name);
        blockOf(*row).placed = placed;
        blockOf(*row).start = address + offset;
    }

    void fillItems(const Placement& items, const char* from) {
        if (items.was->kind == items.is->kind && items.was->size == items.is->size && items.is->isNumber() &&
            items.is->kind != Kind::boolean && items.is->values.empty()) {
            if (spend(items.count) && real && items.count) std::memcpy(bytesAt(items.at), from, items.count * items.is->size);
            return;
        }
        for (std::uint64_t i = 0; i < items.count && error.empty(); i++) {
            fill(*items.was, *items.is, from + i * items.was->size, items.at + i * items.is->size);
        }
    }

    bool spend(std::uint64_t work) {
        constexpr int deepest = 500;
        if (work > budget || depth > deepest) fail("the file's containers repeat or nest without end");
        budget -= (std::min)(work, budget);
        return error.empty();
    }

    // A value whose kind has changed beyond conversion keeps what its constructor gave it.
    void fill(const Type& was, const Type& is, const char* from, Address to) {
        if (!spend(1)) return;
        depth++;
        if (was.isNumber() && is.isNumber()) fillNumber(was, is, was.whole().read(from), is.whole(), to);
        else if (was.kind == Kind::record && is.kind == Kind::record) fillRecord(was, is, from, to);
        else if (was.isPointer() && is.isPointer()) follow({&is, to, was.data.read(from), 0, 1, nullptr});
        else if (was.isContainer() && is.keyed && !inKey) maps.push_back({{&was, &is, to, 1}, from});
        else if (was.isContainer() && is.keyed) fillKeyed(was, is, from, to);
        else if (was.isContainer() && is.isContainer()) fillContainer(was, is, from, to);
        depth--;
    }

    void fillNumber(const Type& was, const Type& is, std::uint64_t bits, Slot slot, Address to) {
        if (real && convert(was, is, bits)) slot.write(bytesAt(to), bits);
    }

    void fillRecord(const Type& was, const Type& is, const char* from, Address to) {
        if (real && !inKey) {
            if (builderOf(is).afterRestore) hooks.emplace_back(builderOf(is).afterRestore, to);
            for (const Type::Base& base : is.bases) {
                if (builderOf(*base.type).afterRestore) hooks.emplace_back(builderOf(*base.type).afterRestore, to + base.offset);
            }
        }
        for (const Matcher::Pair& pair : matcher.members(was, is)) {
            if (pair.was->inUse(from) && (!real || pair.is->inUse(bytesAt(to)))) fillMember(*pair.was, *pair.is, from, to);
        }
    }

    void fillMember(const Member& was, const Member& is, const char* from, Address to) {
        const char* value = from + was.offset;
        if (was.bitField || is.bitField) {
            if (!was.type->isNumber() || !is.type->isNumber()) return;
            const std::uint64_t bits = was.bitField ? was.bitField.read(from) : was.type->whole().read(value);
            fillNumber(*was.type, *is.type, bits, is.bitField ? is.bitField : is.type->whole(), is.bitField ? to : to + is.offset);
        } else if (is.overlaid) {
            if (real && was.type->size == is.type->size) std::memcpy(bytesAt(to + is.offset), value, is.type->size);
        } else if (was.type->isPointer() && is.type->isPointer()) {
            const std::uint64_t word = was.type->data.read(value);
            follow({is.type, to + is.offset, word & ~was.tagBits, word & was.tagBits & is.tagBits, was.length ? was.length.read(from) : 1, &is});
        } else {
            fill(*was.type, *is.type, value, to + is.offset);
        }
    }

    // Lists where a container's items, or its nodes, are in the file. It is empty for inline items.
    bool findItems(const Type& was, const char* from, std::vector<Address>& nodes, const char*& first) {
        const std::uint64_t length = was.length(from);
        bool sound = length <= (was.isInline() ? was.inlineLength : file.heap.size() / was.elem->size) && spend(length);
        if (sound && was.isLinked()) {
            sound = listNodes(was, from, [&](Address at, std::size_t size) { return file.view(at, size); }, nodes);
        } else if (sound && length) {
            first = was.isInline() ? from + was.inlineOffset : file.view(was.data.read(from), length * was.elem->size);
            sound = first != nullptr;
        }
        if (!sound) fail("the items of a " + was.name + " are not in the file");
        return sound;
    }

    const char* itemAt(const Type& was, const std::vector<Address>& nodes, const char* first, std::uint64_t i) const {
        return was.isLinked() ? file.view(nodes[i], 1) + was.itemOffset() : first + i * was.elem->size;
    }

    void fillContainer(const Type& was, const Type& is, const char* from, Address to) {
        std::vector<Address> nodes;
        const char* first = nullptr;
        if (!findItems(was, from, nodes, first)) return;
        const std::uint64_t length = is.isInline() ? (std::min<std::uint64_t>)(was.length(from), is.inlineLength) : was.length(from);
        if (is.kind == Kind::array) {
            if (real) is.count.write(bytesAt(to), length);
        } else if (!builderOf(is).resize) {
            return length ? cannotBuild(is) : void();
        } else if (real) {
            builderOf(is).resize(bytesAt(to), length);
        }
        if (!was.isLinked() && !is.isLinked()) {
            const Placement items{was.elem, is.elem, !real || is.isInline() ? to + is.inlineOffset : is.data.read(bytesAt(to)), length};
            if (!was.isInline() && length) claim(was.data.read(from), 0, items);
            return fillItems(items, first);
        }
        const std::vector<Address> places = real ? itemsOf(is, to) : std::vector<Address>(length);
        for (std::uint64_t i = 0; i < length; i++) {
            if (was.isLinked()) claim(nodes[i], was.itemOffset(), {&was.item(), &is.item(), places[i], 1});
            fill(was.item(), is.item(), itemAt(was, nodes, first, i), places[i]);
        }
    }

    void fillKeyed(const Type& was, const Type& is, const char* from, Address to) {
        std::vector<Address> nodes;
        const char* first = nullptr;
        const Builder& builder = builderOf(is);
        if (!findItems(was, from, nodes, first)) return;
        if (!builder.insert) return was.length(from) ? cannotBuild(is) : void();
        const Type &old = was.item(), &item = is.item();
        if (builder.isMap && (old.members.size() != 2 || old.members[0].bitField)) return;
        if (real) builder.resize(bytesAt(to), 0);
        // A hash table lists its newest item first, so going backwards keeps the order where it can.
        for (std::uint64_t i = was.length(from); i-- > 0 && error.empty();) {
            const char* value = itemAt(was, nodes, first, i);
            const auto fillKey = [&](void* key) {
                inKey++;
                if (builder.isMap) fill(*old.members[0].type, *item.members[0].type, value + old.members[0].offset, addressOf(key));
                else fill(old, item, value, addressOf(key));
                inKey--;
            };
            const Address place = real ? addressOf(builder.insert(bytesAt(to), fillKey)) : (fillKey(nullptr), 0);
            if (real && !place) continue;
            if (was.isLinked()) claim(nodes[i], was.itemOffset(), {&old, &item, place, 1});
            if (builder.isMap) fillMember(old.members[1], item.members[1], value, place);
        }
    }

    static bool isArray(const Link& link) { return link.member && link.member->length; }
    static bool isText(const Link& link) { return link.type->kind == Kind::pointer && link.type->elem->kind == Kind::character && !isArray(link); }

    void follow(const Link& link) {
        if (link.target && !isText(link)) reach(link.target, *link.type->elem);
        if (inKey) tie(link);
        else links.push_back(link);
    }

    // A pointer to something that this program's classes no longer have becomes null.
    void tie(const Link& link) {
        const BlockRow* row = file.holding(link.target);
        if (!error.empty()) return;
        if (isText(link)) return tieText(link, row);
        Block* block = row ? &blockOf(*row) : nullptr;
        const Placement found = block && block->start ? matcher.locate(block->placed, link.target - block->start, *link.type->elem) : Placement{};
        if (link.type->kind == Kind::smartPointer) return own(link, found.count ? block : nullptr, found.at);
        if (isArray(link) && found.count && link.length > found.count) return fail(link.member->name + " is longer than its array");
        if (!real) return;
        link.type->data.write(bytesAt(link.at), found.at | link.tag);
        if (isArray(link) && link.target) link.member->length.write(bytesAt(link.at - link.member->offset), found.count ? link.length : 0);
    }

    void tieText(const Link& link, const BlockRow* row) {
        const std::string_view rest(row ? file.view(link.target, 1) : "", row ? row->address + file.sizeOf(*row) - link.target : 0);
        const std::string_view text = rest.substr(0, rest.find('\0'));
        if (real) link.type->data.write(bytesAt(link.at), row ? addressOf(keepText(text)) : 0);
    }

    void own(const Link& link, Block* block, Address target) {
        const Builder& builder = builderOf(*link.type);
        if (!builder.point) return block ? cannotBuild(*link.type) : void();
        if (block && (builder.ownsAlone || builder.ownsJointly)) {
            const Type& type = *block->placed.is;
            const auto isBase = [&](const Type::Base& base) { return base.type == link.type->elem && block->placed.at + base.offset == target; };
            const bool whole = &type == link.type->elem || std::any_of(type.bases.begin(), type.bases.end(), isBase);
            if (!block->isObject || block->ownedAlone || (builder.ownsAlone && (block->ownedJointly || !whole))) {
                return fail("a " + link.type->name + " points at something that has another owner");
            }
            if (builder.ownsJointly && !builderOf(type).share) return cannotBuild(type);
            if (real && builder.ownsJointly && !block->owner) block->owner = builderOf(type).share(bytesAt(block->placed.at));
            (builder.ownsAlone ? block->ownedAlone : block->ownedJointly) = true;
        }
        if (real) builder.point(bytesAt(link.at), bytesAt(target), block ? block->owner : nullptr);
    }

    const Model& model;
    const Saved& file;
    const bool real;
    Matcher matcher;
    std::vector<Block> blocks;
    std::deque<Job> unfilled, maps;
    std::vector<Link> links;
    std::vector<std::pair<void (*)(void*), Address>> hooks;
    std::uint64_t budget;
    int depth = 0, inKey = 0;
};

template <class Root>
Result<std::unique_ptr<Root>> restore(const Model& model, const Type& type, std::string_view bytes) {
    Saved file;
    if (std::string error = file.open(bytes); !error.empty()) return {nullptr, error};
    Restorer rehearsal(model, file, false);
    rehearsal.restore(type);
    if (!rehearsal.error.empty()) return {nullptr, rehearsal.error};
    Restorer restorer(model, file, true);
    void* root = restorer.restore(type);
    if (!restorer.error.empty()) return {nullptr, restorer.error};
    return {std::unique_ptr<Root>(static_cast<Root*>(root)), {}};
}

}  // namespace physbed::objects
