// Preloaded into a game, this fills each allocation, and the stack below it, with the letter S.
// It stands for a secret that the memory once held.
#include <malloc.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

// Bullet's own allocator clears memory, which a game's need not.
__attribute__((weak)) void btAlignedAllocSetCustomAligned(void* (*)(size_t, int), void (*)(void*));

__attribute__((constructor)) static void replaceBulletsAllocator() {
  if (btAlignedAllocSetCustomAligned) btAlignedAllocSetCustomAligned([](size_t size, int) { return malloc(size); }, free);
}

extern "C" {

void* __libc_memalign(size_t alignment, size_t size);

void* memalign(size_t alignment, size_t size) noexcept {
  char stack[4096];
  std::memset(stack, 'S', sizeof stack);
  asm volatile("" : : "r"(stack) : "memory");
  void* block = __libc_memalign(alignment, size);
  return block ? std::memset(block, 'S', size) : nullptr;
}

void* malloc(size_t size) noexcept { return memalign(16, size); }
void* aligned_alloc(size_t alignment, size_t size) noexcept { return memalign(alignment, size); }
int posix_memalign(void** block, size_t alignment, size_t size) noexcept { return (*block = memalign(alignment, size)) ? 0 : ENOMEM; }
}
