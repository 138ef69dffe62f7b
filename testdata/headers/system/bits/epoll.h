#define EPOLL_PACKED __attribute__((packed))
