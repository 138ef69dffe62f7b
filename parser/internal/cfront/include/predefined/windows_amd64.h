#define __x86_64__ 1
#define __x86_64 1
#define __amd64__ 1
#define __amd64 1
#define _M_X64 100
#define _M_AMD64 100
#define _WIN32 1
#define _WIN64 1
#define __WIN32__ 1
#define __WIN64__ 1
#define WIN32 1
#define WIN64 1
#define __MINGW32__ 1
#define __MINGW64__ 1
#define __SIZEOF_LONG__ 4
#define __SIZEOF_WCHAR_T__ 2
#define __LONG_MAX__ 0x7fffffffL
#define __int8 char
#define __int16 short
#define __int32 int
#define __int64 long long

/* 64-bit Windows has one calling convention. */
#define __cdecl
#define __stdcall
#define __fastcall
#define _cdecl
#define _stdcall
