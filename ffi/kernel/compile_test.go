package kernel

import (
	"testing"

	"github.com/symgen/symgen/internal/tests/support/expect"
)

func TestNewerDeviceThanNVRTCGetsPTX(t *testing.T) {
	for capability, want := range map[int]string{90: "sm_90", 120: "compute_90", 87: "compute_80", 50: "sm_50"} {
		expect.Equal(t, architectureFor(capability, []int32{75, 80, 90}), want)
	}
}
