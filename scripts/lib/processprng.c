// Go's runtime needs this function of Windows 10's bcryptprimitives.dll, which Wine 8.0 lacks.
#include <windows.h>

#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE* data, SIZE_T size) { return RtlGenRandom(data, (ULONG)size); }
