#pragma once
#include "../stdint.h"
#include "../sys/socket.h"
