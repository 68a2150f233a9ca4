// The viewers of one stream, and what each has yet to be sent. Only the stream's thread uses it.
#pragma once

#include "encoder.h"
#include "transport.h"

#include <list>

namespace physbed::detail {

class Audience {
public:
    explicit Audience(const Options& options) : name(options.name), backlogBytes(options.backlogBytes), takesCommands(options.takesCommands) {}

    std::size_t size() const { return viewers.size(); }

    void admit(std::unique_ptr<Connection> connection) {
        if (viewers.size() == mostViewers) return;
        Viewer& viewer = viewers.emplace_back();
        viewer.connection = std::move(connection);
        Encoder::appendStart(viewer.waiting, name, takesCommands);
    }

    void show(Capture& frame) {
        encoder.take(frame);
        const bool periodic = ++frames % keyFrameInterval == 0;
        for (Viewer& viewer : viewers) {
            // One that fell behind gets nothing until it has caught up, so that it sees long runs and few gaps.
            viewer.behind = viewer.backlog() > (viewer.behind ? 0 : backlogBytes);
            if (!viewer.behind) encoder.appendFrame(viewer.waiting, viewer.progress, periodic && viewer.connection->isFile());
        }
        if (periodic) dropMeshes();
    }

    void sayDone() {
        for (Viewer& viewer : viewers) appendRecord(viewer.waiting, "DONE");
    }

    bool caughtUp() const {
        for (const Viewer& viewer : viewers) {
            if (viewer.backlog() > 0) return false;
        }
        return true;
    }

    // Sends what the viewers will take, and reports whether they took any. A host's commands are added to the list.
    bool exchange(std::vector<Command>& commands) {
        bool sentAny = false;
        viewers.remove_if([&](Viewer& viewer) {
            if (send(viewer, sentAny) && (!takesCommands || receive(viewer, commands))) return false;
            if (viewer.commanded) commands.insert(commands.end(), {Command{Command::Kind::letGo}, Command{Command::Kind::resume}});
            return true;
        });
        return sentAny;
    }

private:
    static constexpr std::size_t mostViewers = 16, keyFrameInterval = 60, mostCommandsAtOnce = 64;

    struct Viewer {
        std::unique_ptr<Connection> connection;
        Progress progress;
        Bytes sending, waiting;  // in that order
        std::size_t sent = 0;    // of sending
        bool behind = false, commanded = false;
        unsigned char command[sizeof(Command)] = {};
        std::size_t commandSize = 0;

        std::size_t backlog() const { return sending.size() - sent + waiting.size(); }
    };

    static bool send(Viewer& viewer, bool& sentAny) {
        while (viewer.backlog() > 0) {
            if (viewer.sent == viewer.sending.size()) {
                viewer.sending.swap(viewer.waiting);
                viewer.waiting.clear();
                viewer.sent = 0;
            }
            const auto count = viewer.connection->write(viewer.sending.data() + viewer.sent, viewer.sending.size() - viewer.sent);
            if (!count || *count == 0) return count.has_value();
            viewer.sent += *count;
            sentAny = true;
        }
        return true;
    }

    static bool receive(Viewer& viewer, std::vector<Command>& commands) {
        for (std::size_t reads = 0; reads < mostCommandsAtOnce; reads++) {
            const auto count = viewer.connection->read(viewer.command + viewer.commandSize, sizeof(Command) - viewer.commandSize);
            if (!count || *count == 0) return count.has_value();
            if ((viewer.commandSize += *count) < sizeof(Command)) continue;
            viewer.commandSize = 0;
            const auto command = load<Command>(viewer.command);
            if (!makesSense(command)) continue;
            commands.push_back(command);
            viewer.commanded = true;
        }
        return true;
    }

    static bool makesSense(const Command& command) {
        for (const Vec3& v : {command.point, command.target}) {
            if (!std::isfinite(v.x) || !std::isfinite(v.y) || !std::isfinite(v.z)) return false;
        }
        return command.kind >= Command::Kind::pause && command.kind <= Command::Kind::letGo;
    }

    void dropMeshes() {
        for (const std::uint32_t number : encoder.sweepMeshes()) {
            for (Viewer& viewer : viewers) {
                if (number <= viewer.progress.meshes) appendRecord(viewer.waiting, "DROP", number);
            }
        }
    }

    const std::string name;
    const std::size_t backlogBytes;
    const bool takesCommands;
    Encoder encoder;
    std::list<Viewer> viewers;
    std::uint64_t frames = 0;
};

}  // namespace physbed::detail
