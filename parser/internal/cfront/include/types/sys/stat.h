#pragma once
#include "../time.h"
struct stat;
