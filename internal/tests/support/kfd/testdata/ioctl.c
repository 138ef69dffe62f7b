/* The driver's requests. */
#include <time.h>

#include "driver.h"

/* These requests are newer than Debian 12's header. */
enum { EXPORT_DMABUF = 0x24, RUNTIME_ENABLE = 0x25 };
struct export_args { uint64_t buffer; uint32_t flags, file; };

static void export_buffer(struct export_args *args) { args->file = open_device(offset_of(args->buffer)); }

static uint64_t nanoseconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1000000000ull + now.tv_nsec;
}

uint64_t gpu_clock(void) { return nanoseconds(CLOCK_MONOTONIC_RAW) / 10; }

static void read_clocks(struct kfd_ioctl_get_clock_counters_args *args) {
    args->cpu_clock_counter = args->system_clock_counter = nanoseconds(CLOCK_MONOTONIC_RAW);
    args->system_clock_freq = 1000000000;
    args->gpu_clock_counter = gpu_clock();
}

static void list_apertures(struct kfd_ioctl_get_process_apertures_new_args *args) {
    struct kfd_process_device_apertures *list = (void *)args->kfd_process_device_apertures_ptr;
    for (unsigned gpu = 0; gpu < GPUS && gpu < args->num_of_nodes; gpu++) {
        list[gpu] = (struct kfd_process_device_apertures){
            .lds_base = 1ull << 48, .lds_limit = (1ull << 48) + UINT32_MAX,
            .scratch_base = 2ull << 48, .scratch_limit = (2ull << 48) + UINT32_MAX,
            .gpuvm_base = 1 << 16, .gpuvm_limit = (1ull << 47) - 1,
            .gpu_id = FIRST_GPU_ID + gpu,
        };
    }
    args->num_of_nodes = GPUS;
}

static void create_event(struct kfd_ioctl_create_event_args *args) {
    static atomic_uint events;
    args->event_id = args->event_trigger_data = ++events;
    args->event_slot_index = args->event_id % KFD_SIGNAL_EVENT_LIMIT;
    args->event_page_offset = EVENT_PAGE;
}

/* ROCr looks at its signals again after every wait. So events need no state: an interrupt wakes all who wait, and a
   short timeout makes up for one that came too early. */
static pthread_cond_t interrupt = PTHREAD_COND_INITIALIZER;

void raise_interrupt(void) { pthread_cond_broadcast(&interrupt); }

static void wait_for_events(struct kfd_ioctl_wait_events_args *args) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    uint64_t deadline = nanoseconds(CLOCK_REALTIME) + 2000000;
    pthread_mutex_lock(&lock);
    pthread_cond_timedwait(&interrupt, &lock, &(struct timespec){deadline / 1000000000, deadline % 1000000000});
    pthread_mutex_unlock(&lock);
    args->wait_result = KFD_IOC_WAIT_RESULT_TIMEOUT;
}

/* A GPU here reaches all of the host's memory at its own address, so there is nothing to set. */
static void share_range(struct kfd_ioctl_svm_args *args) {
    if (args->op != KFD_IOCTL_SVM_OP_SET_ATTR) fail("it keeps no attributes of shared virtual memory");
}

/* A request's size grows with its struct, so only its number is compared. */
#define REQUEST(name) _IOC_NR(AMDKFD_IOC_##name)

int handle_ioctl(unsigned long request, void *args) {
    if (_IOC_TYPE(request) != AMDKFD_IOCTL_BASE) fail("unknown ioctl %#lx", request);
    switch (_IOC_NR(request)) {
    case REQUEST(GET_VERSION): /* The first with virtual memory management, on which HIP builds its pools. */
        *(struct kfd_ioctl_get_version_args *)args = (struct kfd_ioctl_get_version_args){1, 15};
        break;
    case REQUEST(GET_CLOCK_COUNTERS): read_clocks(args); break;
    case REQUEST(GET_PROCESS_APERTURES_NEW): list_apertures(args); break;
    case REQUEST(SET_XNACK_MODE): ((struct kfd_ioctl_set_xnack_mode_args *)args)->xnack_enabled = 0; break;

    case REQUEST(AVAILABLE_MEMORY): {
        struct kfd_ioctl_get_available_memory_args *query = args;
        query->available = available_memory(query->gpu_id - FIRST_GPU_ID);
        break;
    }
    case REQUEST(ALLOC_MEMORY_OF_GPU): return allocate_buffer(args);
    case REQUEST(MAP_MEMORY_TO_GPU): map_buffer(args); break;
    case REQUEST(UNMAP_MEMORY_FROM_GPU): unmap_buffer(args); break;
    case REQUEST(FREE_MEMORY_OF_GPU): free_buffer(args); break;
    case EXPORT_DMABUF: export_buffer(args); break;
    case REQUEST(SVM): share_range(args); break;

    case REQUEST(CREATE_EVENT): create_event(args); break;
    case REQUEST(SET_EVENT): raise_interrupt(); break;
    case REQUEST(WAIT_EVENTS): wait_for_events(args); break;

    case REQUEST(CREATE_QUEUE): create_queue(args); break;
    case REQUEST(DESTROY_QUEUE): destroy_queue(args); break;

    /* These set up or tear down hardware that has no part here. */
    case REQUEST(ACQUIRE_VM):
    case REQUEST(ALLOC_QUEUE_GWS):
    case REQUEST(DESTROY_EVENT):
    case REQUEST(GET_TILE_CONFIG):
    case REQUEST(RESET_EVENT):
    case REQUEST(SET_CU_MASK):
    case REQUEST(SET_MEMORY_POLICY):
    case REQUEST(SET_SCRATCH_BACKING_VA):
    case REQUEST(SET_TRAP_HANDLER):
    case REQUEST(UPDATE_QUEUE):
    case RUNTIME_ENABLE:
        break;
    default:
        fail("unknown ioctl %#lx", request);
    }
    return 0;
}
