// The little of Visual Studio's runtime that the fixtures need. The rest is in Windows's own msvcrt.dll.
#include <stddef.h>

int main();

using Initializer = void (*)();
extern "C" void _initterm(const Initializer*, const Initializer*);
extern "C" void exit(int);
extern "C" void* malloc(size_t);
extern "C" void free(void*);

// The linker sorts static constructors between these.
__attribute__((section(".CRT$XCA"))) const Initializer firstInitializer = nullptr;
__attribute__((section(".CRT$XCZ"))) const Initializer lastInitializer = nullptr;

extern "C" void mainCRTStartup() {
  _initterm(&firstInitializer, &lastInitializer);
  exit(main());
}

extern "C" int atexit(Initializer) { return 0; }
extern "C" int _fltused = 1;
extern const void* const typeInfoVtable __asm__("??_7type_info@@6B@") = nullptr;

void* operator new(size_t size) { return malloc(size); }
void* operator new[](size_t size) { return malloc(size); }
void operator delete(void* memory) noexcept { free(memory); }
void operator delete[](void* memory) noexcept { free(memory); }

// GNU's headers call these.
namespace std {
struct ios_base {
  struct Init {
    Init();
    ~Init();
  };
};
ios_base::Init::Init() {}
ios_base::Init::~Init() {}
void __throw_bad_alloc() { exit(2); }
void __throw_bad_array_new_length() { exit(2); }
void __throw_length_error(const char*) { exit(2); }
void __throw_logic_error(const char*) { exit(2); }
}  // namespace std
