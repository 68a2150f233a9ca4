// Turns captures into each viewer's stream: a patch for one that has the last
// frame, and a key frame for one that doesn't.
#pragma once


#include "messages.h"
#include "type_table.h"

namespace physbed::detail {

// How much of the stream one viewer has been given.
struct Progress {
    std::uint32_t types = 0, meshes = 0;
    std::uint64_t stamp = 0;                  // of the last frame that it was given
    std::map<int, std::uint64_t> nextSerial;  // for each world, of the capture that would leave no gap
};

// What all worlds' encoders share, since a viewer numbers these once for its whole stream.
struct Tables {
    TypeTable types;
    MeshTable meshes;
    std::uint64_t stamps = 0;
};

// Each world has one.
class Encoder {
public:
    explicit Encoder(Tables& shared) : types(shared.types), meshes(shared.meshes), stamps(shared.stamps) {}

    static void appendStart(Bytes& out, std::string_view name, bool takesCommands) {
        out.append("\x89PBSTRM\n", 8);
        out.put(std::array<std::uint16_t, 2>{1, 1});
        out.put(std::uint32_t(takesCommands));
        if (!name.empty()) appendRecord(out, "HOST", 0, [&] { out.append(name.data(), name.size()); });
    }

    // Makes this the current frame. Its buffers are exchanged for old ones, and it
    // must last until the viewers have been served.
    void take(Capture& next) {
        frame = &next;
        lastStamp = std::exchange(stamp, ++stamps);
        afterGap = next.serial != nextSerial;
        nextSerial = next.serial + 1;
        update.clear();
        patched = false;
        takeDefinitions();
        for (std::size_t i = 0; i < sectionCount; i++) last[i].swap(sections[i]);
        if (std::exchange(detailsDiffer, false)) last[details].clear();
        sections[details].clear();
        writeDetails(sections[details], meshes, next, afterGap);
        takeRawObjects();
        
        sections[bodies].swap(next.bodies);
        sections[contacts].swap(next.contacts);
        sections[pairs].swap(next.pairs);
        sections[data].swap(next.rawData);
    }

    void appendFrame(Bytes& out, Progress& progress, bool forceKeyFrame) {
        types.appendNew(out, progress.types);
        meshes.appendNew(out, progress.meshes);
        if (forceKeyFrame || progress.stamp == 0 || progress.stamp != lastStamp) {
            appendKeyFrame(out, progress.nextSerial[frame->world] != frame->serial);
        } else {
            if (!patched) appendPatches(update, last, sections[details]);
            patched = true;
            out.append(update);
        }
        progress.stamp = stamp;
        progress.nextSerial[frame->world] = nextSerial;
    }

private:
    enum Section : std::size_t { details, bodies, contacts, pairs, objects, data, sectionCount };
    using Sections = std::array<Bytes, sectionCount>;

    struct Defined {
        std::string record;
        std::vector<std::shared_ptr<const Mesh>> meshes;  // kept for viewers that come later
    };

    template <class Definition>
    std::string record(const char (&kind)[5], std::uint32_t number, const Definition& definition) {
        const std::size_t start = update.size();
        appendRecord(update, kind, number, [&] { ModelWriter(update, meshes).write(definition); });
        return std::string(reinterpret_cast<const char*>(update.data()) + start, update.size() - start);
    }

    template <class Definition>
    void apply(const char (&kind)[5], const Changes<Definition>& changes, std::vector<Defined>& table) {
        for (const auto& change : changes) {
            if (change.number >= table.size()) table.resize(change.number + 1);
            Defined& defined = table[change.number] = {};
            if (!change.definition) continue;
            defined.record = record(kind, change.number, *change.definition);
            if constexpr (std::is_same_v<Definition, Body>) {
                for (const Shape& shape : change.definition->shapes) {
                    if (shape.geometry) defined.meshes.push_back(shape.geometry);
                }
            }
        }
    }

    void takeDefinitions() {
        if (frame->settings) settings = record("WRLD", 0, std::pair{frame->settings.get(), frame->world});
        apply("BODY", frame->bodyChanges, definitions[0]);
        apply("JONT", frame->jointChanges, definitions[1]);
        apply("CLTH", frame->clothChanges, definitions[2]);
    }

    void takeRawObjects() {
        sections[objects].clear();
        unsigned char* bytes = frame->rawData.data();
        for (std::size_t at = 0; at < frame->rawObjects.size(); at += sizeof(Capture::RawObject)) {
            const auto object = load<Capture::RawObject>(frame->rawObjects.data() + at);
            const std::uint32_t type = types.numberOf(*object.type);
            sections[objects].put(ObjectRow{reinterpret_cast<std::uintptr_t>(object.address), type, object.size, object.role, object.position});
            types.clearPadding(type, bytes, object.size);
            bytes += object.size;
        }
    }

    void appendKeyFrame(Bytes& out, bool gap) {
        appendRecord(out, "SYNC");
        out.append(settings.data(), settings.size());
        for (const auto& table : definitions) {
            for (const Defined& defined : table) out.append(defined.record.data(), defined.record.size());
        }
        Bytes ownDetails;
        writeDetails(ownDetails, meshes, *frame, gap);
        appendPatches(out, Sections{}, ownDetails);
        if (gap != afterGap) detailsDiffer = true;
    }

    void appendPatches(Bytes& out, const Sections& old, const Bytes& frameDetails) const {
        constexpr std::uint32_t allWide = 0x3F, contactsKnown = 1 << 6, pairsKnown = 1 << 7;
        const std::uint32_t flags = frame->wide * allWide | frame->contactsKnown * contactsKnown | frame->pairsKnown * pairsKnown;
        appendRecord(out, "FRAM", flags, [&] {
            appendPatch(out, old[details], frameDetails);
            for (std::size_t i = bodies; i < sectionCount; i++) appendPatch(out, old[i], sections[i]);
        });
    }

    TypeTable& types;
    MeshTable& meshes;
    std::uint64_t& stamps;
    std::string settings;
    std::array<std::vector<Defined>, 3> definitions;

    Capture* frame = nullptr;
    std::uint64_t stamp = 0, lastStamp = 0, nextSerial = 0;
    bool afterGap = false, patched = false;
    bool detailsDiffer = false;  // a viewer has details of its own, so the next ones can't be a patch
    Sections sections, last;
    Bytes update;  // what takes a viewer from the last frame to this one
};

}  // namespace physbed::detail
