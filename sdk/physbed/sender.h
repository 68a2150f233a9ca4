// The stream's thread, and the bounded queue that feeds it. The thread polls, so
// that handing over a frame costs the game no system call.
#pragma once

#include "audience.h"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace physbed::detail {

using Clock = std::chrono::steady_clock;

class Sender {
public:
    explicit Sender(const Options& options) : backlogBytes(options.backlogBytes), audience(options) {}

    ~Sender() {
        if (!thread.joinable()) return;
        {
            const std::lock_guard<std::mutex> lock(mutex);
            ending = true;
        }
        wake.notify_one();
        thread.join();
    }

    void add(std::unique_ptr<Transport> transport) {
        const std::lock_guard<std::mutex> lock(mutex);
        // A file is there at once, and must not miss the first frame.
        if (auto connection = transport->accept()) {
            arrivals.push_back(std::move(connection));
            viewerCount++;
        }
        transports.push_back(std::move(transport));
        if (!thread.joinable()) thread = std::thread([this] { run(); });
        wake.notify_one();
    }

    std::size_t viewers() const { return viewerCount.load(std::memory_order_relaxed); }

    // Returns an empty capture, or null while the queue is full.
    std::unique_ptr<Capture> borrow() {
        const std::lock_guard<std::mutex> lock(mutex);
        if (queuedBytes > backlogBytes && !queue.empty()) return nullptr;
        if (spares.empty()) return std::make_unique<Capture>();
        auto capture = std::move(spares.back());
        spares.pop_back();
        return capture;
    }

    void send(std::unique_ptr<Capture> capture) {
        const std::lock_guard<std::mutex> lock(mutex);
        queuedBytes += capture->size();
        queue.push_back(std::move(capture));
    }

    std::vector<Command> takeCommands() {
        const std::lock_guard<std::mutex> lock(mutex);
        return std::exchange(commands, {});
    }

private:
    static constexpr std::size_t mostSpares = 4, mostCommands = 1024;
    static constexpr std::chrono::milliseconds busyPoll{2}, idlePoll{50}, farewell{1000};

    void run() {
        blockSignals();
        for (bool more = true; more;) {
            admit();
            const bool shown = showNext();
            const bool sent = exchange();
            std::unique_lock<std::mutex> lock(mutex);
            more = !ending || !queue.empty();
            if (!ending && !shown && !sent) wake.wait_for(lock, viewers() > 0 ? busyPoll : idlePoll);
        }
        admit();
        audience.sayDone();
        // A viewer that has stalled may not keep the game from ending.
        for (const auto deadline = Clock::now() + farewell; !audience.caughtUp() && Clock::now() < deadline;) {
            if (!exchange()) std::this_thread::sleep_for(busyPoll);
        }
    }

    // No lock is held during a system call, where the game might wait for it.
    void admit() {
        std::vector<Transport*> open;
        {
            const std::lock_guard<std::mutex> lock(mutex);
            for (const auto& transport : transports) open.push_back(transport.get());
        }
        for (Transport* transport : open) {
            if (auto connection = transport->accept()) audience.admit(std::move(connection));
        }
        const std::lock_guard<std::mutex> lock(mutex);
        for (auto& connection : std::exchange(arrivals, {})) audience.admit(std::move(connection));
        viewerCount = audience.size();
    }

    bool showNext() {
        std::unique_lock<std::mutex> lock(mutex);
        if (queue.empty() || !arrivals.empty()) return false;
        auto capture = std::move(queue.front());
        queue.pop_front();
        queuedBytes -= capture->size();
        lock.unlock();
        audience.show(*capture);
        capture->clear();
        lock.lock();
        if (spares.size() < mostSpares) spares.push_back(std::move(capture));
        lock.unlock();
        return true;
    }

    bool exchange() {
        std::vector<Command> received;
        const bool sent = audience.exchange(received);
        const std::lock_guard<std::mutex> lock(mutex);
        commands.insert(commands.end(), received.begin(), received.end());
        if (commands.size() > mostCommands) commands.erase(commands.begin(), commands.end() - mostCommands);
        return sent;
    }

    const std::size_t backlogBytes;
    std::atomic<std::size_t> viewerCount{0};

    std::mutex mutex;  // guards these
    std::vector<std::unique_ptr<Transport>> transports;
    std::vector<std::unique_ptr<Connection>> arrivals;
    std::deque<std::unique_ptr<Capture>> queue;
    std::vector<std::unique_ptr<Capture>> spares;
    std::vector<Command> commands;
    std::size_t queuedBytes = 0;
    bool ending = false;

    Audience audience;
    std::condition_variable wake;
    std::thread thread;
};

}  // namespace physbed::detail
