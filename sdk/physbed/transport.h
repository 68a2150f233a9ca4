// What carries a stream, and the simplest such thing: a file.
#pragma once

#include "system.h"

#include <cstdio>
#include <memory>
#include <optional>

namespace physbed::detail {

// The way to one viewer. Calls don't wait for it; they return how many bytes
// went through, or nothing once it has gone.
struct Connection {
    virtual ~Connection() = default;
    virtual std::optional<std::size_t> write(const unsigned char* bytes, std::size_t size) = 0;
    virtual std::optional<std::size_t> read(unsigned char*, std::size_t) { return 0; }
    // A file gets a key frame now and then, so that it can be sought in.
    virtual bool isFile() const { return false; }
};

// Where viewers come from. It outlives its connections.
struct Transport {
    virtual ~Transport() = default;
    // Returns a new viewer's connection, or null. It doesn't wait.
    virtual std::unique_ptr<Connection> accept() = 0;

    std::string address;  // as a viewer would name it
    std::string error;    // why it didn't open
};

class FileTransport : public Transport {
public:
    explicit FileTransport(const std::string& path) {
        address = path;
#ifdef _MSC_VER
        std::FILE* stream = _fsopen(path.c_str(), "wb", _SH_DENYWR);
#else
        std::FILE* stream = std::fopen(path.c_str(), "wb");
#endif
        if (stream) file = std::make_unique<File>(stream, path);
        else error = std::generic_category().message(errno);
    }

    std::unique_ptr<Connection> accept() override { return std::move(file); }

private:
    class File : public Connection {
    public:
        // With no buffer, a game that crashes leaves all that was sent.
        File(std::FILE* opened, std::string name) : stream(opened), path(std::move(name)) { std::setvbuf(stream, nullptr, _IONBF, 0); }
        ~File() override { std::fclose(stream); }

        std::optional<std::size_t> write(const unsigned char* bytes, std::size_t size) override {
            if (std::fwrite(bytes, 1, size, stream) == size) return size;
            std::fprintf(stderr, "physbed: stopped writing %s: %s\n", path.c_str(), std::generic_category().message(errno).c_str());
            return std::nullopt;
        }
        bool isFile() const override { return true; }

    private:
        std::FILE* stream;
        std::string path;
    };

    std::unique_ptr<File> file;
};

}  // namespace physbed::detail
