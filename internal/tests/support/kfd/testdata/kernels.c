/* Runs a dispatch without its machine code: the kernel's name picks a twin. */
#include <dlfcn.h>
#include <elf.h>
#include <stdio.h>
#include <string.h>

#include "driver.h"

/* The start of what a packet's kernel_object points to. */
struct descriptor {
    uint32_t group_size, private_size, args_size, reserved;
    int64_t code_offset;
};

/* Returns the symbol of a descriptor, which is its kernel's name and ".kd". A loaded code object keeps its ELF header. */
static const char *symbol_of(const struct descriptor *descriptor) {
    const char *base = (const char *)((uintptr_t)descriptor / PAGE * PAGE);
    while (memcmp(base, ELFMAG, SELFMAG) != 0) base -= PAGE;
    const Elf64_Phdr *segment = (const void *)(base + ((const Elf64_Ehdr *)base)->e_phoff);
    while (segment->p_type != PT_DYNAMIC) segment++;

    const Elf64_Sym *symbol = NULL;
    const char *names = NULL;
    for (const Elf64_Dyn *entry = (const void *)(base + segment->p_vaddr); entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_SYMTAB) symbol = (const void *)(base + entry->d_un.d_ptr);
        if (entry->d_tag == DT_STRTAB) names = base + entry->d_un.d_ptr;
    }
    while (base + symbol->st_value != (const char *)descriptor) symbol++;
    return names + symbol->st_name;
}

/* ROCr has three kernels of its own, which are in no code object: a fill, and a copy each for addresses that are and
   are not aligned alike. Only the fill has one workgroup for each compute unit. */
static void run_rocr_kernel(const struct dispatch *dispatch) {
    enum { COMPUTE_UNITS = 2 };
    int gpu = dispatch->gpu;
    if (dispatch->packet->grid_size_x == COMPUTE_UNITS * dispatch->packet->workgroup_size_x) {
        const struct { uint64_t start, rest, end; uint32_t value; } *fill = dispatch->args;
        for (uint32_t *word = reach(gpu, fill->start); word < (uint32_t *)fill->end; word++) *word = fill->value;
        return;
    }
    /* A copy has the start of each of its phases, and then its end. */
    const struct { uint64_t from, to; } *marks = dispatch->args;
    int phases = marks->from % 4 == marks->to % 4 ? 4 : 2;
    memmove(reach(gpu, marks->to), reach(gpu, marks->from), marks[phases].from - marks->from);
}

void run_kernel(const struct dispatch *dispatch) {
    enum { ROCR_CODE_OFFSET = 256 };
    const struct descriptor *descriptor = reach(dispatch->gpu, dispatch->packet->kernel_object);
    if (descriptor->code_offset == ROCR_CODE_OFFSET && descriptor->args_size == 0) {
        run_rocr_kernel(dispatch);
        return;
    }
    const char *symbol = symbol_of(descriptor);
    char name[256];
    snprintf(name, sizeof name, "twin_%.*s", (int)(strlen(symbol) - strlen(".kd")), symbol);
    void (*twin)(const struct dispatch *) = dlsym(RTLD_DEFAULT, name);
    if (!twin) fail("the kernel %s has no twin", symbol);
    twin(dispatch);
}
