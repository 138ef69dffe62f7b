/* The two vendors' names for one thing. Every type, layout and number comes from the real header. */
#ifdef __HIP_PLATFORM_AMD__
#include <hip/hip_runtime_api.h>
#define PICK(cuda, hip) hip
#else
#include <cuda.h>
#define PICK(cuda, hip) cuda
/* The header renames these to newer signatures than the ones that are bound. */
#undef cuMemPrefetchAsync
#undef cuGraphAddDependencies
#endif

/* A parameter that only HIP has. */
#define KIND PICK(, COMMA hipMemcpyKind kind)
#define COMMA ,

typedef PICK(CUresult, hipError_t) Result;
typedef PICK(CUdeviceptr, hipDeviceptr_t) DevicePtr;
typedef PICK(CUcontext, hipCtx_t) Context;
typedef PICK(CUstream, hipStream_t) Stream;
typedef PICK(CUevent, hipEvent_t) Event;
typedef PICK(CUmodule, hipModule_t) Module;
typedef PICK(CUfunction, hipFunction_t) Function;
typedef PICK(CUgraph, hipGraph_t) Graph;
typedef PICK(CUgraphExec, hipGraphExec_t) GraphExec;
typedef PICK(CUgraphNode, hipGraphNode_t) Node;
typedef PICK(CUgraphNodeType, hipGraphNodeType) NodeType;
typedef PICK(CUDA_MEMCPY3D, HIP_MEMCPY3D) Copy;
typedef PICK(CUDA_MEMSET_NODE_PARAMS, HIP_MEMSET_NODE_PARAMS) Fill;
typedef PICK(CUDA_HOST_NODE_PARAMS, hipHostNodeParams) HostCall;
typedef PICK(CUDA_KERNEL_NODE_PARAMS, hipKernelNodeParams) KernelParams;

#define OK PICK(CUDA_SUCCESS, hipSuccess)
#define INVALID_VALUE PICK(CUDA_ERROR_INVALID_VALUE, hipErrorInvalidValue)
#define INVALID_HANDLE PICK(CUDA_ERROR_INVALID_HANDLE, hipErrorInvalidHandle)
#define INVALID_DEVICE PICK(CUDA_ERROR_INVALID_DEVICE, hipErrorInvalidDevice)
#define INVALID_CONTEXT PICK(CUDA_ERROR_INVALID_CONTEXT, hipErrorInvalidContext)
#define OUT_OF_MEMORY PICK(CUDA_ERROR_OUT_OF_MEMORY, hipErrorOutOfMemory)
#define NOT_FOUND PICK(CUDA_ERROR_NOT_FOUND, hipErrorNotFound)
#define NOT_READY PICK(CUDA_ERROR_NOT_READY, hipErrorNotReady)
#define ON_HOST PICK(CU_MEMORYTYPE_HOST, hipMemoryTypeHost)
#define ON_DEVICE PICK(CU_MEMORYTYPE_DEVICE, hipMemoryTypeDevice)
#define ANYWHERE PICK(CU_MEMORYTYPE_UNIFIED, hipMemoryTypeUnified)
#define KERNEL_NODE PICK(CU_GRAPH_NODE_TYPE_KERNEL, hipGraphNodeTypeKernel)
#define COPY_NODE PICK(CU_GRAPH_NODE_TYPE_MEMCPY, hipGraphNodeTypeMemcpy)
#define FILL_NODE PICK(CU_GRAPH_NODE_TYPE_MEMSET, hipGraphNodeTypeMemset)
#define HOST_NODE PICK(CU_GRAPH_NODE_TYPE_HOST, hipGraphNodeTypeHost)
#define EMPTY_NODE PICK(CU_GRAPH_NODE_TYPE_EMPTY, hipGraphNodeTypeEmpty)

#define REQUIRE(condition, status) do { if (!(condition)) return status; } while (0)

enum { MEMORY = 1 << 30 };

/* The calling thread's device, or -1 where CUDA has no current context. */
int current_device(void);
#define REQUIRE_CONTEXT() REQUIRE(current_device() >= 0, INVALID_CONTEXT)
