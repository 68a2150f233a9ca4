// Counts the memory that a root reaches, by type.
#pragma once

#include "survey.h"

#include <map>

namespace physbed::objects {

inline Result<std::vector<TypeMemory>> measure(const Model& model, const Type& rootType, const void* root) {
    const Survey survey(model, rootType, root);
    if (!survey.error.empty()) return {{}, survey.error};
    std::map<std::string, TypeMemory> rows;
    const auto add = [&](const std::string& type, std::uint64_t count, std::uint64_t used, std::uint64_t spare) {
        TypeMemory& row = rows[type];
        row = {type, std::size_t(row.count + count), std::size_t(row.used + used), std::size_t(row.reserved + used + spare)};
    };
    for (const std::size_t i : survey.blocks) add(survey.found[i].type->name, survey.found[i].count, survey.found[i].size(), 0);

    constexpr std::uint64_t word = sizeof(void*);
    std::set<Address> counted;
    for (const auto& [at, type] : survey.containers) {
        const char* header = bytesAt(at);
        const Address data = type->data.read(header), control = type->control.read(header);
        if (!counted.insert(type->control ? control : at).second) continue;
        if (type->control) {
            // make_shared puts the counts just before the object; otherwise they have a pointer to it.
            const Survey::Found* object = survey.holding(data);
            const bool joined = object->address - control == word + 8;
            add("(shared pointers' counts)", 1, joined ? word + 8 + (word - object->size() % word) % word : 2 * word + 8, 0);
        } else if (type->isLinked()) {
            if (const std::uint64_t buckets = type->capacity.read(header); buckets > 1) add("(hash buckets)", buckets, buckets * word, 0);
        } else if (data - at >= type->size) {
            const std::uint64_t length = type->length(header);
            const std::uint64_t capacity = type->capacityEnd ? (type->capacityEnd.read(header) - data) / type->elem->size : type->capacity.read(header);
            const std::uint64_t spare = (std::max)(capacity, length) - length + type->terminated;
            if (spare) add(type->elem->name, 0, 0, spare * type->elem->size);
        }
    }
    std::vector<TypeMemory> sorted;
    for (const auto& row : rows) sorted.push_back(row.second);
    std::stable_sort(sorted.begin(), sorted.end(), [](const TypeMemory& a, const TypeMemory& b) { return a.reserved > b.reserved; });
    return {sorted, {}};
}

}  // namespace physbed::objects
