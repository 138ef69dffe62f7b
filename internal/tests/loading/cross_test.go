//go:build cross

package loading

import (
	"testing"

	"github.com/symgen/symgen/internal/tests/support/wine"
)

var noCgo = []string{"CGO_ENABLED=0"}

func TestARM64(t *testing.T) {
	arm := platform{goos: "linux", goarch: "arm64", cc: "aarch64-linux-gnu-gcc", launcher: []string{"qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"}}
	arm.build(t, noCgo).run(t, portable, linux)
}

func TestWindows(t *testing.T) {
	platform{goos: "windows", goarch: "amd64", cc: wine.CC, launcher: wine.Launcher(t)}.build(t, noCgo).run(t, portable, windows)
}

const windowsWheels = "/Lib/site-packages/"

var windows = cases{
	"a library opens its neighbour without PATH": func(m *machine) {
		m.install("~/lib/z.dll", `-DOPENS="extra.dll"`, "-DOPEN_FLAGS=LOAD_LIBRARY_SEARCH_DEFAULT_DIRS")
		m.install("~/lib/extra.dll", "-DANSWER=7")
		m.takes(m.load(request{Names: []string{"z.dll"}, Folders: []string{"~/lib"}}), "~/lib/z.dll", 7)
	},
	"nvrtc": func(m *machine) {
		m.prefers("nvrtc", "cuda-path/bin/x64/nvrtc64_130_0.dll", "cuda-path/bin/nvrtc64_120_0.dll",
			"venv"+windowsWheels+"nvidia/cu13/bin/x86_64/nvrtc64_130_0.dll", "venv"+windowsWheels+"nvidia/cuda_nvrtc/bin/nvrtc64_120_0.dll",
			"conda/Library/bin/x64/nvrtc64_130_0.dll", "search-path/nvrtc64_120_0.dll")
	},
	"cudart": func(m *machine) {
		m.prefers("cudart", "cuda-path/bin/x64/cudart64_13.dll", "venv"+windowsWheels+"torch/lib/cudart64_12.dll")
	},
	"hip": func(m *machine) {
		m.prefers("hip", "hip-path/bin/amdhip64_6.dll", "venv"+windowsWheels+"_rocm_sdk_core/bin/amdhip64_7.dll")
	},
	"hiprtc": func(m *machine) {
		m.write("~/hip-path/bin/hiprtc-builtins0715.dll", "")
		m.prefers("hiprtc", "hip-path/bin/hiprtc0715.dll", "hip-path/bin/hiprtc0702.dll", "hip-path/bin/hiprtc0604.dll", "search-path/hiprtc0716.dll")
	},
}
