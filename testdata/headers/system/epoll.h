#include <bits/epoll.h>
