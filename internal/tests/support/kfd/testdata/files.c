/* The functions of libc through which ROCr finds the driver. Preloading puts these in their place. */
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "driver.h"

#define NEXT(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))

void fail(const char *format, ...) {
    va_list list;
    va_start(list, format);
    fputs("stand-in driver: ", stderr);
    vfprintf(stderr, format, list);
    fputc('\n', stderr);
    _exit(3);
}

static bool has_prefix(const char *text, const char *prefix) { return text && strncmp(text, prefix, strlen(prefix)) == 0; }

/* Moves a path of the driver's sysfs tree to TOPOLOGY, a folder that the compiler's command line names. */
static const char *redirect(const char *path, char moved[PATH_MAX]) {
    static const char sysfs[] = "/sys/devices/virtual/kfd/kfd/topology";
    if (!has_prefix(path, sysfs)) return path;
    snprintf(moved, PATH_MAX, "%s%s", TOPOLOGY, path + strlen(sysfs));
    return moved;
}

FILE *fopen(const char *path, const char *mode) { return NEXT(fopen)(redirect(path, (char[PATH_MAX]){0}), mode); }
DIR *opendir(const char *path) { return NEXT(opendir)(redirect(path, (char[PATH_MAX]){0})); }

static int device;
static struct stat device_status;

__attribute__((constructor)) static void create_device_file(void) {
    device = memfd_create("kfd", MFD_CLOEXEC);
    if (ftruncate(device, 1L << 44) || fstat(device, &device_status)) fail("cannot make the device's file: %m");
}

int device_file(void) { return device; }

/* What each descriptor of the device's file stands for. */
static uint64_t tags[1 << 16];

int open_device(uint64_t tag) {
    int file = fcntl(device, F_DUPFD_CLOEXEC, 0);
    if (file < 0 || file >= sizeof tags / sizeof *tags) fail("too many files are open");
    tags[file] = tag;
    return file;
}

uint64_t tag_of(int file) { return tags[file]; }

static bool is_device(int file) {
    struct stat status;
    return fstat(file, &status) == 0 && status.st_dev == device_status.st_dev && status.st_ino == device_status.st_ino;
}

int open(const char *path, int flags, ...) {
    static const char render_node[] = "/dev/dri/renderD";
    if (has_prefix(path, "/dev/kfd")) return open_device(0);
    if (has_prefix(path, render_node)) return open_device(atoi(path + strlen(render_node)) - FIRST_RENDER_NODE);
    va_list list;
    va_start(list, flags);
    mode_t mode = va_arg(list, mode_t);
    va_end(list);
    return NEXT(open)(path, flags, mode);
}

int ioctl(int file, unsigned long request, ...) {
    va_list list;
    va_start(list, request);
    void *args = va_arg(list, void *);
    va_end(list);
    return is_device(file) ? handle_ioctl(request, args) : NEXT(ioctl)(file, request, args);
}
