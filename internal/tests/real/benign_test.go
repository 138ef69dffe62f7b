//go:build sdk

package real

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/symgen/symgen/internal/tests/support/clib"
	"github.com/symgen/symgen/internal/tests/support/expect"
	"github.com/symgen/symgen/parser/manifest"
)

// A new SDK may document "not ready" for another function. Somebody must then decide whether that is an answer.
func TestEachFunctionThatIsNotReadyIsDecided(t *testing.T) {
	// This is a doc comment, and the name of the function that follows it.
	documented := regexp.MustCompile(`/\*\*((?:[^*]|\*+[^*/])*)\*+/[^;/,]*?\b((?:cu|cuda|hip)[A-Z]\w+)\s*\(`)
	for library, test := range map[string]struct {
		headers, header, status string
		// failures are those for which it is one, or whose comment only mentions it.
		failures []string
	}{
		"cuda":   {clib.CUDAHeaders, "cuda.h", "CUDA_ERROR_NOT_READY", []string{"cuCheckpointProcessLock", "cuEventDestroy", "cuEventElapsedTime"}},
		"cudart": {clib.CUDAHeaders, "cuda_runtime_api.h", "cudaErrorNotReady", []string{"cudaEventDestroy", "cudaEventElapsedTime", "cudaStreamAttachMemAsync"}},
		"hip":    {clib.ROCmHeaders, "hip/hip_runtime_api.h", "hipErrorNotReady", []string{"hipEventElapsedTime"}},
	} {
		settings, _ := manifest.Parse(library, expect.Value(os.ReadFile(filepath.Join(clib.Root(t), "tables", library, "symgen.toml"))))
		failures := map[string]bool{}
		for _, match := range documented.FindAllStringSubmatch(string(expect.Value(os.ReadFile(clib.SDK(t, filepath.Join(test.headers, test.header))))), -1) {
			if strings.Contains(match[1], test.status) && !slices.Contains(settings.Status.BenignFrom, match[2]) {
				failures[match[2]] = true
			}
		}
		if got := slices.Sorted(maps.Keys(failures)); !slices.Equal(got, test.failures) {
			t.Errorf("%s: %s is a failure from %v, want %v", library, test.status, got, test.failures)
		}
	}
}
