#pragma once
#if defined _WIN32
typedef struct { _Alignas(16) long long state[32]; } jmp_buf[1];
#elif defined __aarch64__
typedef struct { long state[39]; } jmp_buf[1], sigjmp_buf[1];
#else
typedef struct { long state[25]; } jmp_buf[1], sigjmp_buf[1];
#endif
