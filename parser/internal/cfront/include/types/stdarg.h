#pragma once
typedef va_list __gnuc_va_list;
