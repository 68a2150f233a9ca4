// A .physobj file that has been checked, so that its blocks can be read.
#pragma once

#include "file.h"

namespace physbed::objects {

class Saved {
public:
    Layout layout;
    std::vector<BlockRow> rows;
    std::string_view heap;
    Address root = 0;

    // Returns why the bytes can't be read, or nothing.
    std::string open(std::string_view file) {
        FileHeader header;
        if (file.substr(0, fileMagic.size()) != fileMagic) return "it is not a .physobj file";
        if (file.size() < sizeof header) return "the file is cut short";
        std::memcpy(&header, file.data(), sizeof header);
        if (header.version != fileVersion) return "the file is of another version; update the physbed SDK";
        const std::uint64_t largest = (std::max)({header.layoutSize, header.schemaSize, header.blockCount, header.heapSize});
        const std::uint64_t rowsAt = sizeof header + header.layoutSize + header.schemaSize;
        if (largest > file.size() || rowsAt + header.blockCount * sizeof(BlockRow) + header.heapSize != file.size()) {
            return "the file is cut short, or its header is damaged";
        }
        if (header.checksum != checksumOf(file)) return "the file is damaged: its checksum is wrong";
        if (!layout.parse(file.substr(sizeof header, header.layoutSize))) return "the file's layout of types is damaged";
        root = header.root;
        heap = file.substr(file.size() - header.heapSize);
        rows.resize(header.blockCount);
        Address end = heapStart;
        for (std::size_t i = 0; i < rows.size(); i++) {
            BlockRow& row = rows[i];
            std::memcpy(&row, file.data() + rowsAt + i * sizeof row, sizeof row);
            if (row.type >= layout.types.size() || row.count > heap.size() || row.address < end || !sizeOf(row) || !view(row.address, sizeOf(row))) {
                return "one of the file's blocks lies outside it";
            }
            end = row.address + sizeOf(row);
        }
        return {};
    }

    const Type& typeOf(const BlockRow& row) const { return layout.types[row.type]; }
    std::uint64_t sizeOf(const BlockRow& row) const { return row.count * typeOf(row).size; }

    // Returns null unless all the bytes are there.
    const char* view(Address address, std::uint64_t size) const {
        const std::uint64_t offset = address - heapStart;
        return offset < heap.size() && size <= heap.size() - offset ? heap.data() + offset : nullptr;
    }

    const BlockRow* holding(Address address) const {
        const auto after = std::upper_bound(rows.begin(), rows.end(), address, [](Address a, const BlockRow& row) { return a < row.address; });
        return after != rows.begin() && address - after[-1].address < sizeOf(after[-1]) ? &after[-1] : nullptr;
    }
};

}  // namespace physbed::objects
