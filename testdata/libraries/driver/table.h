// A table of the kind that a project keeps for itself.
IREE_CU_PFN_DECL(cuInit, unsigned int)
IREE_CU_PFN_DECL(cuMemAlloc, CUdeviceptr*, size_t)
IREE_NCCL_PFN_DECL(ncclGetVersion, int*)
