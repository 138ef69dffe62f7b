#pragma once
#include <stdio.h>
#define STDIN_FILENO 0
#define STDOUT_FILENO 1
#define STDERR_FILENO 2
#ifndef _WIN32
typedef unsigned int socklen_t;
#endif
