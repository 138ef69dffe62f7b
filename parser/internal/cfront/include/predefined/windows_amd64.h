#define _M_X64 100
#define _M_AMD64 100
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
