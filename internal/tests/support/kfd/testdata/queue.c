/* Each queue has a thread, which plays the GPU. A doorbell is plain memory here, so the thread polls it. */
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include "driver.h"

enum { MAX_QUEUES = 1024, SILENT = -1 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct queue queues[MAX_QUEUES];
static _Atomic int64_t *doorbells;

/* It yields at first, and then sleeps ever longer, so that a busy queue is quick and an idle one is cheap. */
bool idle(struct queue *queue) {
    enum { YIELDS = 10, LONGEST_SLEEP_US = 1000 };
    if (queue->idle_rounds < YIELDS) sched_yield();
    else usleep(queue->idle_rounds);
    if (queue->idle_rounds < LONGEST_SLEEP_US) queue->idle_rounds += 1 + queue->idle_rounds / 4;
    return queue->live;
}

static void *serve(void *argument) {
    struct queue *queue = argument;
    do {
        /* Threads that share a queue ring in any order, so the value that they write says nothing. */
        if (atomic_exchange(queue->doorbell, SILENT) != SILENT) queue->announced = *queue->write;
        while (queue->live && queue->step(queue)) queue->idle_rounds = 0;
    } while (idle(queue));
    return NULL;
}

static bool (*step_for(uint32_t type))(struct queue *) {
    if (type == KFD_IOC_QUEUE_TYPE_COMPUTE_AQL) return step_compute;
    if (type == KFD_IOC_QUEUE_TYPE_SDMA) return step_copy;
    fail("unknown type of queue %u", type);
}

void create_queue(struct kfd_ioctl_create_queue_args *args) {
    pthread_mutex_lock(&lock);
    if (!doorbells) doorbells = mmap(NULL, MAX_QUEUES * sizeof *doorbells, PROT_READ | PROT_WRITE, MAP_SHARED, device_file(), DOORBELL_PAGES);
    int id = 0;
    while (queues[id].live) {
        if (++id == MAX_QUEUES) fail("more than %d queues", MAX_QUEUES);
    }
    doorbells[id] = SILENT;
    queues[id] = (struct queue){
        .gpu = args->gpu_id - FIRST_GPU_ID, .ring = (char *)args->ring_base_address, .ring_size = args->ring_size,
        .read = (void *)args->read_pointer_address, .write = (void *)args->write_pointer_address, .doorbell = &doorbells[id],
        .step = step_for(args->queue_type), .live = true,
    };
    if (pthread_create(&queues[id].thread, NULL, serve, &queues[id])) fail("cannot start a queue's thread");
    pthread_mutex_unlock(&lock);
    args->queue_id = id;
    args->doorbell_offset = DOORBELL_PAGES + id * sizeof *doorbells;
}

void destroy_queue(struct kfd_ioctl_destroy_queue_args *args) {
    pthread_mutex_lock(&lock);
    queues[args->queue_id].live = false;
    pthread_join(queues[args->queue_id].thread, NULL);
    pthread_mutex_unlock(&lock);
}
