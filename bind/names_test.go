package bind_test

import (
	"testing"

	"github.com/symgen/symgen/bind"
)

func TestGoName(t *testing.T) {
	prefixes := []string{"cu", "CUDA_", "nccl", "hsa_"}
	for name, want := range map[string]string{
		"cuMemAlloc": "MemAlloc", "cuCtxCreate_v4": "CtxCreateV4", "ncclUniqueId": "UniqueId", "hsa_agent_t": "Agent",
		"CUDA_ERROR_OUT_OF_MEMORY": "ErrorOutOfMemory", "CUcontext": "Context", "CUDA_MEMCPY2D": "Memcpy2D",
		"srcPitch": "SrcPitch", "cu": "Cu", "cu3D": "Cu3D", "_1": "X1", "_": "X",
	} {
		if got := bind.GoName(name, prefixes); got != want {
			t.Errorf("GoName(%q) = %q, want %q", name, got, want)
		}
	}
}
