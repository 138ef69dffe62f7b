#pragma once
#include "wchar.h"
typedef uint16_t char16_t;
typedef uint32_t char32_t;
