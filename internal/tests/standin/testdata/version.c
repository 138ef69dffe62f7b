// Just enough of a library to load, and to report a status.
#include <stddef.h>

int FUNCTION(int *version) { *version = VERSION; return 0; }
const char *hipGetErrorString(int status) { return NULL; }
