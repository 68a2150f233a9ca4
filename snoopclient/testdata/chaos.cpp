// A game that frees, moves and scribbles on its world from several threads.
// Only its sentinels are spared: each step moves them, one by one, to x = the step's number.
#include <malloc.h>
#include <sys/mman.h>

#include <cstring>
#include <deque>
#include <random>
#include <thread>

#include "physbed/root.h"
#include "scene.h"

using Word = std::uint64_t;

void rest(int microseconds) { std::this_thread::sleep_for(std::chrono::microseconds(microseconds)); }

// scribble keeps a few of its words wrong at any time.
void scribble(std::vector<volatile Word*> words, unsigned seed) {
  std::mt19937_64 random(seed);
  std::deque<std::pair<volatile Word*, Word>> spoiled;
  for (;; rest(100)) {
    volatile Word* word = words[random() % words.size()];
    const Word old = *word, other = *words[random() % words.size()];
    const Word values[] = {0, random(), other, other, old + 8, old ^ (Word(1) << random() % 64), random() % 64, 0x7fffffff7fffffff, Word(word)};
    spoiled.emplace_back(word, old);
    *word = values[random() % std::size(values)];
    if (spoiled.size() < 200) continue;
    for (; !spoiled.empty(); spoiled.pop_back()) *spoiled.back().first = spoiled.back().second;
  }
}

struct Movable {
  btCollisionObject* volatile* slot;
  void* volatile* client;
  std::vector<char> bytes;
  void* home = nullptr;
};

// reallocate moves bodies to new memory, and gives the old back to the heap or to the system.
void reallocate(std::vector<Movable> bodies) {
  for (size_t turn = 0;; turn++, rest(300)) {
    const size_t index = turn % bodies.size();
    Movable& body = bodies[index];
    const size_t size = body.bytes.size();
    const bool mapped = index % 2;
    void* home = mapped ? mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) : std::malloc(size);
    if (body.home) mapped ? void(munmap(body.home, size)) : std::free(body.home);
    std::memcpy(body.home = home, body.bytes.data(), size);
    *body.slot = static_cast<btCollisionObject*>(home);
    *body.client = home;
  }
}

int main() {
  // All of the world then lies between two allocations.
  std::setvbuf(stdin, nullptr, _IONBF, 0);
  mallopt(M_MMAP_MAX, 0);
  Word* const heap = new Word[1024];
  create();
  step(30);
  constexpr int sentinelCount = 8;
  alignas(16) static char storage[sentinelCount][sizeof(btRigidBody)];
  btRigidBody* sentinels[sentinelCount];
  for (int i = 0; i < sentinelCount; i++) {
    zoo->addRigidBody(sentinels[i] = ::new (storage[i]) btRigidBody(0, nullptr, crate->getCollisionShape()));
    std::printf("%zu ", size_t(sentinels[i]));
  }
  Word* const heapEnd = new Word[1 << 16];
  static physbed::Root root(static_cast<btCollisionWorld*>(zoo), "bullet", "btCollisionWorld");
  std::printf("\n");
  std::fflush(stdout);
  std::getchar();

  // From here on the first heap is ruined, so only threads, which have heaps of their own, allocate.
  std::atomic<bool> mayRuin{false};
  std::thread([&] {
    while (!mayRuin) rest(100);
    std::vector<volatile Word*> words[2];
    for (Word* word = heap; word < heapEnd; word++) {
      if (*word) words[(word - heap) % 2].push_back(word);
    }
    std::vector<Movable> bodies;
    for (int i = 1; i < 20; i++) {
      btCollisionObject*& slot = zoo->getCollisionObjectArray()[i];
      const char* bytes = reinterpret_cast<char*>(slot);
      bodies.push_back({&slot, &slot->getBroadphaseHandle()->m_clientObject, {bytes, bytes + sizeof(btRigidBody)}});
    }
    std::thread(reallocate, bodies).detach();
    std::thread(scribble, words[0], 1).detach();
    scribble(words[1], 2);
  }).detach();
  mayRuin = true;

  for (int number = 1;; number++, rest(number % 7 * 300)) {
    const auto stepping = root.step();
    for (btRigidBody* sentinel : sentinels) {
      static_cast<volatile btScalar&>(sentinel->getWorldTransform().getOrigin()[0]) = number;
      if (sentinel == sentinels[sentinelCount / 2]) rest(20);
    }
  }
}
