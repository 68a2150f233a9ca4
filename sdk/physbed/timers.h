// Time spent in a frame, summed by name. A timer that starts inside another on its thread is its child.
#pragma once

#include "capture.h"

#include <chrono>
#include <deque>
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

    // Lists the frame's timers, parents first, and starts the next frame's.
    void take(std::vector<Happenings::Time>& times) {
        const std::lock_guard<std::mutex> lock(mutex);
        for (std::size_t i = root + 1; i < nodes.size(); i++) {
            Node& node = nodes[i];
            if (std::exchange(node.counted, false)) times.push_back({node.path, std::exchange(node.milliseconds, 0)});
        }
    }

private:
    // Names made anew for each frame would otherwise grow without end.
    static constexpr std::size_t root = 0, maxNodes = 4096;

    // It is small, since a step leaves none of them in the cache. Links are 0 for none.
    struct Node {
        const std::string* path = nullptr;
        
        double milliseconds = 0;
        std::uint16_t firstChild = 0, nextSibling = 0;
        bool counted = false;
    };

    static Running*& innermost() {
        thread_local Running* running = nullptr;
        return running;
    }

    void count(std::size_t node, double milliseconds) {
        nodes[node].milliseconds += milliseconds;
        nodes[node].counted = true;
    }

    

    std::size_t child(std::size_t parent, std::string_view name) {
        const std::size_t prefix = parent == root ? 0 : nodes[parent].path->size() + 1;
        for (std::size_t node = nodes[parent].firstChild; node != 0; node = nodes[node].nextSibling) {
            if (std::string_view(*nodes[node].path).substr(prefix) == name) return node;
        }
        if (nodes.size() == maxNodes) return root;
        Node node;
        node.path = &paths.emplace_back((parent == root ? "" : *nodes[parent].path + "/").append(name));
        node.nextSibling = std::exchange(nodes[parent].firstChild, std::uint16_t(nodes.size()));
        nodes.push_back(node);
        return nodes.size() - 1;
    }

    std::mutex mutex;
    std::vector<Node> nodes = std::vector<Node>(1);
    std::deque<std::string> paths;  // they never move, so the stream's thread may read them
};

}  // namespace physbed::detail
