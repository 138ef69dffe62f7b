#include <absent.h>
#include <cxx/style>
typedef struct dep *dep_handle;
absent_t dep_broken(void);
int dep_function(void);
#define DEP_LIMIT 1
