//go:build cross

package conformance

import (
	"testing"

	"github.com/symgen/symgen/internal/tests/support/wine"
	"github.com/symgen/symgen/model"
)

func platforms() []platform {
	host := native()
	host.backends = bothBackends
	qemu := func(*testing.T) []string { return []string{"qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"} }
	return []platform{host, {model.LinuxARM64, "aarch64-linux-gnu-gcc", qemu, bothBackends}, {model.WindowsAMD64, wine.CC, wine.Launcher, bothBackends}}
}
