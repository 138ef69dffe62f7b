//go:build sdk

package loading

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/nvrtc"
	"github.com/symgen/symgen/internal/tests/support/clib"
	"github.com/symgen/symgen/internal/tests/support/expect"
)

// CUDA 13.0's wheel has an NVRTC with no RPATH. This spoils that of conda's, to the same effect.
func TestRealNVRTCFindsItsBuiltinsWithoutAnRPATH(t *testing.T) {
	installed, wheel := clib.SDK(t, clib.CUDALibraries), t.TempDir()
	library := expect.Value(os.ReadFile(filepath.Join(installed, "libnvrtc.so.13")))
	expect.Equal(t, bytes.Count(library, []byte("$ORIGIN")), 1)
	library = bytes.Replace(library, []byte("$ORIGIN"), []byte("/absent"), 1)
	expect.NoError(t, os.WriteFile(filepath.Join(wheel, "libnvrtc.so.13"), library, 0o600))
	for _, builtins := range expect.Value(filepath.Glob(filepath.Join(installed, "libnvrtc-builtins.so.*"))) {
		expect.NoError(t, os.Symlink(builtins, filepath.Join(wheel, filepath.Base(builtins))))
	}
	rtc := expect.Value(nvrtc.Load(ffi.WithPath(wheel)))
	program := expect.Value(rtc.CreateProgram("__global__ void k() {}", "k.cu", nil, nil))
	expect.NoError(t, rtc.CompileProgram(program, nil))
	expect.NoError(t, rtc.DestroyProgram(&program))
}
