/* Two major versions of one library, chosen by MJ_MAJOR. */
typedef enum { MJ_OK, MJ_FAILED } mj_status;
mj_status mj_version(int *major, int *minor);

#if MJ_MAJOR == 1
typedef enum { MJ_FAST, MJ_GONE, MJ_MODES } mj_mode;
typedef struct { float x, y; } mj_point;
typedef struct { int size, reserved[5]; } mj_options;
typedef union { int number; char pad[16]; } mj_value;
typedef struct { int version; short level; } mj_config;
#define MJ_CONFIG_INIT ((mj_config){1, 5})
mj_status mj_count(int *n);
mj_status mj_dropped(mj_mode mode);
#else
typedef enum { MJ_FAST, MJ_SAFE, MJ_SMALL, MJ_MODES } mj_mode;
typedef struct { double x, y, z; } mj_point;
typedef struct { int size, reserved0; int scale, depth, reserved1[2]; } mj_options;
typedef union { int number; short pair[2]; char pad[16]; } mj_value;
typedef struct { int version; long long level; } mj_config;
#define MJ_CONFIG_INIT ((mj_config){2, 6})
#define mj_shut mj_shut_v2
mj_status mj_count(mj_mode mode, long long *n);
mj_status mj_added(const mj_point *at);
#endif

typedef void (*mj_visitor)(mj_point at, void *data);
mj_point mj_move(mj_point from, float by);
mj_status mj_visit(mj_visitor visit, void *data);
mj_status mj_open(const mj_config *config, mj_value *value);
mj_status mj_set(mj_value value);
mj_status mj_tune(const mj_options *options);
mj_status mj_shut(int handle);
