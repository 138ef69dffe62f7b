#pragma once
#include "stdio.h"
#ifndef _WIN32
typedef unsigned int socklen_t;
#endif
