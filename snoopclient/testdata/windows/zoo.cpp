// The zoo for Windows. It takes commands on standard input, and answers each with its state as one line of JSON.
#define NOMINMAX
#include <windows.h>

#include <dbghelp.h>

#include <cstring>

#include "../scene.h"

namespace {

char dumpPath[MAX_PATH];
unsigned dumpKind;

DWORD WINAPI writeDump(void* exception) {
  const HANDLE file = CreateFileA(dumpPath, GENERIC_WRITE, 0, nullptr, CREATE_ALWAYS, FILE_ATTRIBUTE_NORMAL, nullptr);
  MiniDumpWriteDump(GetCurrentProcess(), GetCurrentProcessId(), file, MINIDUMP_TYPE(dumpKind),
                    static_cast<MINIDUMP_EXCEPTION_INFORMATION*>(exception), nullptr, nullptr);
  return CloseHandle(file);
}

// As a game's crash handler does, it writes from another thread.
LONG WINAPI onCrash(EXCEPTION_POINTERS* pointers) {
  MINIDUMP_EXCEPTION_INFORMATION exception{GetCurrentThreadId(), pointers, FALSE};
  WaitForSingleObject(CreateThread(nullptr, 0, writeDump, &exception, 0, nullptr), INFINITE);
  ExitProcess(3);
}

}  // namespace

int main() {
  create();
  step(30);
  report();
  int number;
  for (char command[16]; std::scanf("%15s", command) == 1; report()) {
    if (!std::strcmp(command, "step") && std::scanf("%d", &number) == 1) step(number);
    if (!std::strcmp(command, "crash") && std::scanf("%u %259[^\n]", &dumpKind, dumpPath) == 2) {
      report();
      AddVectoredExceptionHandler(0, [](EXCEPTION_POINTERS* pointers) {
        return pointers->ExceptionRecord->ExceptionCode == EXCEPTION_ACCESS_VIOLATION ? onCrash(pointers) : EXCEPTION_CONTINUE_SEARCH;
      });
      *static_cast<volatile int*>(nullptr) = 0;
    }
  }
  return 0;
}
