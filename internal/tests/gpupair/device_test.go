// Package gpupair tests generated/gpu. One scenario runs on a real GPU and, with the tag sdk, on a stand-in for each
// vendor. Without the tag it needs no compiler and no file, so that "go test -c" can carry it to a GPU.
package gpupair

import (
	"errors"
	"testing"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/gpu"
	"github.com/symgen/symgen/internal/tests/support/expect"
)

func TestScenarioOnRealDevice(t *testing.T) {
	g, err := gpu.Default()
	if errors.Is(err, gpu.ErrNoDevice) {
		t.Skip(err)
	}
	expect.NoError(t, err)
	t.Logf("%s, %s %s, %s back end", expect.Value(g.DeviceGetName(0)), g.Vendor(), g.Info().Version, g.Info().Backend)
	runScenario(t, g, g.Vendor() == gpu.CUDA)
}

func TestLoadWithNeitherLibrary(t *testing.T) {
	_, err := gpu.Load(ffi.WithPath(t.TempDir()))
	expect.Error(t, err, gpu.ErrNoDevice, "NVIDIA: cuda: library not found", "AMD: hip: library not found")
	expect.Error(t, err, ffi.ErrNotFound)
}
