// A library whose macros decide its version, its answer, and what it needs.
#ifdef _WIN32
#include <windows.h>
#define OPEN(name) LoadLibraryExA(name, 0, OPEN_FLAGS)
#define FIND GetProcAddress
#else
#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#define OPEN(name) dlopen(name, RTLD_NOW)
#define FIND dlsym
#endif

#ifndef VERSION
#define VERSION 2
#endif
#ifndef ANSWER
#define ANSWER 42
#endif
#ifndef OPEN_FLAGS
#define OPEN_FLAGS 0
#endif

#ifndef HELPER
int z_version(int *major, int *minor) {
	*major = VERSION;
	return 0;
}
#endif

#if defined HELPER
int HELPER(void) { return ANSWER; }
#elif defined LINKS
int LINKS(void);
int z_answer(void) { return LINKS(); }
#elif defined OPENS
int z_answer(void) {
	void *other = OPEN(OPENS);
	return other ? ((int (*)(void))FIND(other, "z_answer"))() : -1;
}
#elif defined SYMBOL_VERSIONS
int z_plain(void) { return 1; }
int z_old(void) { return 2; }
int z_default(void) { return ANSWER; }
int z_next(void) { return 4; }
__asm__(".symver z_plain,z_answer@\n.symver z_old,z_answer@V1\n.symver z_default,z_answer@@V2\n.symver z_next,z_answer@V3");
#elif !defined NO_ANSWER
int z_answer(void) { return ANSWER; }
#endif

#ifdef THREAD
static void *spin(void *unused) {
	for (;;) sched_yield();
	return unused;
}

__attribute__((constructor)) static void start(void) {
	pthread_t thread;
	pthread_create(&thread, 0, spin, 0);
}
#endif
