#pragma once
#include "sys/types.h"
typedef unsigned char cc_t;
typedef unsigned int speed_t, tcflag_t;
struct termios { tcflag_t c_iflag, c_oflag, c_cflag, c_lflag; cc_t c_line, c_cc[32]; speed_t c_ispeed, c_ospeed; };
