// A stand-in for Open MPI that plays rank 1 of STANDIN_SIZE. It prints MPI's start and end, and exits with 70 when a
// rule of MPI is broken. STANDIN_STUCK names the call to which the other ranks never come. With OTHER_MPI it lacks Open
// MPI's variables, as MPICH does.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef OTHER_MPI
char ompi_mpi_comm_world[8], ompi_mpi_byte[8], ompi_mpi_errors_return[8];
#endif

static int initialized, finalized, level, pending, tests;
static pthread_t main_thread;
static unsigned char *buffer;
static int length;

static void require(int holds, const char *rule) {
  if (!holds) {
    fprintf(stderr, "broken rule: %s\n", rule);
    _exit(70);
  }
}

static int stuck(const char *call) { return getenv("STANDIN_STUCK") && !strcmp(getenv("STANDIN_STUCK"), call); }
static int on_main_thread(void) { return pthread_equal(main_thread, pthread_self()); }

static void enter(void) {
  require(initialized && !finalized, "MPI is running");
  require(level >= 2 || on_main_thread(), "the threading level");
}

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided) {
  require(!initialized, "one MPI_Init");
  while (stuck("init")) sleep(1);
  fputs("[init]\n", stderr);
  main_thread = pthread_self();
  *provided = level = required;
  initialized = 1;
  return 0;
}

int MPI_Finalize(void) {
  enter();
  require(on_main_thread(), "MPI_Finalize on the thread of MPI_Init");
  require(!pending, "no request is pending");
  fputs("[finalize]\n", stderr);
  finalized = 1;
  return 0;
}

int MPI_Initialized(int *flag) { *flag = initialized; return 0; }
int MPI_Finalized(int *flag) { *flag = finalized; return 0; }
int MPI_Query_thread(int *provided) { *provided = level; return 0; }
int MPI_Is_thread_main(int *flag) { *flag = on_main_thread(); return 0; }
int MPI_Comm_set_errhandler(void *comm, void *handler) { enter(); fputs("[errhandler]\n", stderr); return 0; }
int MPI_Comm_size(void *comm, int *size) { enter(); *size = atoi(getenv("STANDIN_SIZE")); return 0; }
int MPI_Comm_rank(void *comm, int *rank) { enter(); *rank = atoi(getenv("STANDIN_SIZE")) > 1; return 0; }

static int begin(void **request, const char *call) {
  enter();
  require(!pending, "one collective at a time");
  pending = 1;
  tests = 0;
  *request = (void *)call;
  return 0;
}

int MPI_Ibarrier(void *comm, void **request) { return begin(request, "barrier"); }

int MPI_Ibcast(void *data, int count, void *type, int root, void *comm, void **request) {
  buffer = data;
  length = count;
  return begin(request, "broadcast");
}

// The broadcast writes late, as a real one does.
int MPI_Test(void **request, int *done, void *status) {
  enter();
  if ((*done = ++tests > 3 && !stuck(*request))) {
    if (!strcmp(*request, "broadcast")) memset(buffer, 0xff, length);
    pending = 0;
  }
  return 0;
}

#define UNUSED(name) int name(void) { require(0, "no call of " #name); return 0; }
UNUSED(MPI_Abort) UNUSED(MPI_Barrier) UNUSED(MPI_Bcast) UNUSED(MPI_Comm_dup) UNUSED(MPI_Comm_free) UNUSED(MPI_Comm_split)
UNUSED(MPI_Error_class) UNUSED(MPI_Error_string) UNUSED(MPI_Get_library_version) UNUSED(MPI_Init)
