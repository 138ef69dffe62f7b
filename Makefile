LIBRARIES := cuda cudart hip hiprtc hsa mpi nccl nvrtc
CUDA_HEADERS := .sdk/cuda/targets/x86_64-linux/include
ROCM_HEADERS := .sdk/rocm-headers/usr/include
HEADERS := -I $(CUDA_HEADERS) -I .sdk/nccl/include -I $(ROCM_HEADERS) -I .sdk/mpi-headers/usr/lib/x86_64-linux-gnu/openmpi/include

.PHONY: generate sdk extract

generate: ## write generated/ from tables/
	go run ./cmd/symgen

sdk: ## install real headers and libraries into .sdk
	.ci/sdk

extract: sdk ## write the snapshots from those headers
	for lib in $(LIBRARIES); do go run ./cmd/symgen extract tables/$$lib $(HEADERS) || exit; done
