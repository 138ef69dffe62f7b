#pragma once
#include <limits.h>
#include <sys/types.h>
