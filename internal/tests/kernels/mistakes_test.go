//go:build long

package kernels

import (
	"os/exec"
	"strings"
	"testing"
)

func TestMistakesDoNotCompile(t *testing.T) {
	out, _ := exec.CommandContext(t.Context(), "go", "build", "./testdata/mistakes").CombinedOutput()
	for _, want := range []string{
		"(variable of type float64) as float32 value",
		"too many arguments in call to ks.Saxpy",
		"unpadded) as portable.Line value",
		"ffi.DeviceSlice[float64]) as ffi.DeviceSlice[float32] value",
	} {
		if !strings.Contains(string(out), want) {
			t.Errorf("the compiler does not say %q:\n%s", want, out)
		}
	}
}
