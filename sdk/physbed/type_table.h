// Numbers raw types, writes them as JSON, and clears what lies between their fields.
#pragma once

#include "raw.h"
#include "wire.h"

#include <cstdio>
#include <unordered_map>

namespace physbed::detail {

class TypeTable {
public:
    std::uint32_t numberOf(const RawType& type) {
        if (const auto found = numbers.find(&type); found != numbers.end()) return found->second;
        Entry entry{toJson(type), std::vector<unsigned char>(type.size)};  // numbers what it refers to first
        markFields(type, entry.mask.data());
        entries.push_back(std::move(entry));
        return numbers[&type] = std::uint32_t(entries.size() - 1);
    }

    // Padding can hold anything that the game once had in memory.
    void clearPadding(std::uint32_t number, unsigned char* objects, std::size_t size) const {
        const unsigned char* mask = entries[number].mask.data();
        const std::size_t each = entries[number].mask.size();
        for (unsigned char* object = objects; object < objects + size; object += each) {
            std::size_t at = 0;
            for (; at + 8 <= each; at += 8) {
                const std::uint64_t word = load<std::uint64_t>(object + at) & load<std::uint64_t>(mask + at);
                std::memcpy(object + at, &word, 8);
            }
            for (; at < each; at++) object[at] &= mask[at];
        }
    }

    // Writes the types from sent on, and raises it.
    void appendNew(Bytes& out, std::uint32_t& sent) const {
        if (sent == entries.size()) return;
        appendRecord(out, "TYPE", sent, [&] {
            for (char before = '['; sent < entries.size(); sent++, before = ',') {
                out.put(before);
                out.append(entries[sent].json.data(), entries[sent].json.size());
            }
            out.put(']');
        });
    }

private:
    struct Entry {
        std::string json;
        std::vector<unsigned char> mask;
    };

    static void markFields(const RawType& type, unsigned char* mask) {
        const std::string_view kind = type.kind;
        if (type.base) markFields(*type.base, mask + type.baseOffset);
        for (const RawField& field : type.fields) markFields(*field.type, mask + field.offset);
        for (std::size_t i = 0; i < type.length; i++) markFields(*type.element, mask + i * type.element->size);
        if (kind != "struct" && kind != "array" && kind != "opaque") std::memset(mask, 0xFF, type.size);
    }

    static std::string quoted(std::string_view text) {
        std::string json = "\"";
        for (const char c : text) {
            char escaped[8] = {c};
            const auto code = static_cast<unsigned char>(c);
            if (c == '"' || c == '\\' || code < ' ') std::snprintf(escaped, sizeof escaped, "\\u%04x", code);
            json += escaped;
        }
        return json + '"';
    }

    template <class Number>
    static std::string member(const char* key, Number value) {
        return std::string(",\"") + key + "\":" + std::to_string(value);
    }

    template <class Item, class ToJson>
    static std::string list(const char* key, const std::vector<Item>& items, ToJson toJson) {
        std::string json;
        for (const Item& item : items) json += (json.empty() ? "" : ",") + toJson(item);
        return std::string(",\"") + key + "\":[" + json + "]";
    }

    std::string toJson(const RawField& field) {
        std::string json = "{\"name\":" + quoted(field.name) + member("offset", field.offset) + member("type", numberOf(*field.type));
        if (!field.names.empty()) {
            json += list("names", field.names, [](const Flag& flag) { return "{\"name\":" + quoted(flag.name) + member("value", flag.value) + "}"; });
        }
        if (field.flags) json += ",\"flags\":true";
        if (!field.lengthField.empty()) json += ",\"lengthField\":" + quoted(field.lengthField);
        return json + "}";
    }

    std::string toJson(const RawType& type) {
        std::string json = "{\"name\":" + quoted(type.name) + ",\"kind\":" + quoted(type.kind) + member("size", type.size);
        if (type.element) json += member("elem", numberOf(*type.element)) + member("len", type.length);
        if (type.lanes > 0) json += member("lanes", type.lanes);
        if (type.base) json += ",\"bases\":[{\"type\":" + std::to_string(numberOf(*type.base)) + member("offset", type.baseOffset) + "}]";
        if (!type.fields.empty()) json += list("fields", type.fields, [this](const RawField& field) { return toJson(field); });
        return json + "}";
    }

    std::vector<Entry> entries;
    std::unordered_map<const RawType*, std::uint32_t> numbers;
};

}  // namespace physbed::detail
