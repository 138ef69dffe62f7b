#pragma once
#include "../parts/quoted.h"
int quoted(void);
