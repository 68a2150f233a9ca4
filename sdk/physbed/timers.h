// Time spent in a frame, summed by name. A timer that starts inside another on its thread is its child.
#pragma once

#include "wire.h"

#include <chrono>
#include <mutex>

namespace physbed::detail {

class Timers {
public:
    // One that has started and not stopped. Each thread has a chain of them.
    struct Running {
        Timers* timers = nullptr;
        Running* outer = nullptr;
        std::size_t node = 0;
        std::chrono::steady_clock::time_point start;
    };

    void start(Running& running, std::string_view name) {
        Running* outer = innermost();
        running = {this, outer, 0, {}};
        while (outer && outer->timers != this) outer = outer->outer;
        {
            const std::lock_guard<std::mutex> lock(mutex);
            running.node = child(outer ? outer->node : root, name);
        }
        innermost() = &running;
        running.start = std::chrono::steady_clock::now();
    }

    void stop(Running& running) {
        const std::chrono::duration<double, std::milli> spent = std::chrono::steady_clock::now() - running.start;
        innermost() = running.outer;
        const std::lock_guard<std::mutex> lock(mutex);
        count(running.node, spent.count());
    }

    void add(std::string_view path, double milliseconds) {
        const std::lock_guard<std::mutex> lock(mutex);
        count(child(root, path), milliseconds);
    }

    // Writes the frame's timers, parents first, and starts the next frame's.
    void take(Bytes& out) {
        Message message(out);
        const std::lock_guard<std::mutex> lock(mutex);
        for (std::size_t i = root + 1; i < nodes.size(); i++) {
            Node& node = nodes[i];
            if (!node.milliseconds) continue;
            message.nested(14, [&] {
                message.text(1, node.path);
                message.real(2, *node.milliseconds);
            });
            node.milliseconds.reset();
        }
    }

private:
    // Names made anew for each frame would otherwise grow without end.
    static constexpr std::size_t root = 0, mostNodes = 4096;

    struct Node {
        std::string name, path;
        std::vector<std::size_t> children;
        std::optional<double> milliseconds;
    };

    static Running*& innermost() {
        thread_local Running* running = nullptr;
        return running;
    }

    void count(std::size_t node, double milliseconds) { nodes[node].milliseconds = nodes[node].milliseconds.value_or(0) + milliseconds; }

    std::size_t child(std::size_t parent, std::string_view name) {
        for (const std::size_t node : nodes[parent].children) {
            if (nodes[node].name == name) return node;
        }
        if (nodes.size() == mostNodes) return root;
        nodes.push_back({std::string(name), (parent == root ? "" : nodes[parent].path + "/").append(name), {}, {}});
        nodes[parent].children.push_back(nodes.size() - 1);
        return nodes.size() - 1;
    }

    std::mutex mutex;
    std::vector<Node> nodes = std::vector<Node>(1);
};

}  // namespace physbed::detail
