#include "parts/quoted.h"
#include <parts/angled.h>
#include <stdio.h>
#include <dependency.h>
dep_handle lib_open(void);
