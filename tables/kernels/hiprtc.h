/* What hiprtc adds to common.h. */
#define __HIP__ 1
#define __HIPCC__ 1
#define __HIPCC_RTC__ 1
#define __HIP_PLATFORM_AMD__ 1
#define __HIP_DEVICE_COMPILE__ 1

/* No vector is aligned to more bytes than this. */
#define SYMGEN_WIDEST 32

typedef unsigned short hip_bfloat16;
typedef unsigned char uchar;
typedef void *hipTextureObject_t, *hipSurfaceObject_t;
