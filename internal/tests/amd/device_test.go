//go:build linux

// Package amd tests generated/hsa and generated/hip with kernels. The same tests run on a real AMD GPU and, with the tag
// sdk, under the real ROCm on a stand-in for its driver.
package amd

import (
	_ "embed"
	"os"
	"testing"

	"github.com/symgen/symgen/internal/tests/support/rocm"
)

//go:embed testdata/kernels.hip
var source string

// codeObjects has the kernels by architecture, since compiling takes a second.
var codeObjects = map[string][]byte{}

func compile(t *testing.T, architecture string) []byte {
	t.Helper()
	if codeObjects[architecture] == nil {
		codeObjects[architecture] = rocm.Compile(t, source, architecture)
	}
	return codeObjects[architecture]
}

func skipWithoutDevice(t *testing.T) {
	t.Helper()
	if _, err := os.Stat("/dev/kfd"); err != nil {
		t.Skip("this machine has no AMD GPU:", err)
	}
}

func TestHSAOnRealDevice(t *testing.T) {
	skipWithoutDevice(t)
	testHSA(t)
}

func TestHIPOnRealDevice(t *testing.T) {
	skipWithoutDevice(t)
	testHIP(t)
}
