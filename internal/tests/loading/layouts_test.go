package loading

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/symgen/symgen/internal/driver"
	"github.com/symgen/symgen/internal/tests/support/clib"
	"github.com/symgen/symgen/internal/tests/support/expect"
)

// builtin returns the request of a built-in library, with the machine's folder for the root of the file system.
func (m *machine) builtin(name string) request {
	project, diags := driver.Open(clib.Root(m)+"/tables/"+name, driver.Options{})
	if project == nil {
		m.Fatal(diags)
	}
	load := project.Manifest.Load
	r := request{Names: load.Linux, Folders: mapped(load.Folders, func(folder string) string {
		if strings.HasPrefix(folder, "/") {
			return "~" + folder
		}
		return folder
	})}
	if m.goos == "windows" {
		r.Names = load.Windows
	}
	return r
}

// prefers checks that a built-in library takes each of the files, which come in its order of preference, over all later ones.
func (m *machine) prefers(name string, files ...string) {
	m.Helper()
	m.install("~/standin.dll")
	library := string(expect.Value(os.ReadFile(m.host("~/standin.dll"))))
	for variable, folder := range map[string]string{
		"CUDA_HOME": "cuda-home", "CUDA_PATH": "cuda-path", "NCCL_HOME": "nccl-home", "HIP_PATH": "hip-path", "ROCM_PATH": "rocm-path",
		"VIRTUAL_ENV": "venv", "CONDA_PREFIX": "conda",
	} {
		m.setenv(variable, "~/"+folder)
	}
	m.setSearchPath("~/search-path")
	if m.goos != "windows" {
		m.setenv("PATH", "~/python/bin:"+os.Getenv("PATH"))
	}
	r := m.builtin(name)
	for _, file := range slices.Backward(files) {
		m.write(path.Join("~", file), library)
		m.takes(m.load(r), path.Join("~", file), 42)
	}
}

const wheels = "/lib/python3.12/site-packages/"

// rocmFolders returns a library's places in ROCm's layouts: of 6, of 7, and of the releases that are built on TheRock.
func rocmFolders(of6, of7 string) []string {
	return []string{
		"search-path/" + of6, "hip-path/lib/" + of7, "rocm-path/lib/" + of6, "venv" + wheels + "_rocm_sdk_core/lib/" + of7,
		"conda/lib/" + of6, "opt/rocm/lib/" + of6, "opt/rocm/core/lib/" + of7, "opt/rocm/core-10.0/lib/" + of7,
		"opt/rocm/core-7.14/lib/" + of7, "opt/rocm-7.2.4/lib/" + of7, "opt/rocm-6.4.0/lib/" + of6,
		"python" + wheels + "_rocm_sdk_core/lib/" + of7,
	}
}

// toolkitFolders returns a library's places in the layouts of CUDA 12 and 13.
func toolkitFolders(wheel, file string) []string {
	return []string{
		"search-path/" + file + ".12", "cuda-home/lib64/" + file + ".13", "cuda-home/lib64/" + file + ".12", "cuda-path/lib64/" + file + ".13",
		"venv" + wheels + "nvidia/cu13/lib/" + file + ".13", "venv" + wheels + "nvidia/" + wheel + "/lib/" + file + ".12",
		"conda/lib/" + file + ".12", "conda/targets/x86_64-linux/lib/" + file + ".13", "conda" + wheels + "nvidia/cu13/lib/" + file + ".13",
		"usr/local/cuda/lib64/" + file + ".12", "usr/local/cuda-13.0/lib64/" + file + ".13", "usr/local/cuda-12.9/lib64/" + file + ".12",
		"python/lib/python3.12/dist-packages/nvidia/cu13/lib/" + file + ".13",
	}
}

var linuxLayouts = cases{
	"cuda": func(m *machine) {
		m.prefers("cuda", "usr/lib/wsl/lib/libcuda.so.1", "search-path/libcuda.so.1", "usr/local/nvidia/lib64/libcuda.so.1",
			"run/nvidia/driver/usr/lib/x86_64-linux-gnu/libcuda.so.1", "cuda-home/compat/libcuda.so.1", "search-path/libcuda.so")
	},
	"cudart": func(m *machine) {
		files := toolkitFolders("cuda_runtime", "libcudart.so")
		slices.SortStableFunc(files, func(a, b string) int { return strings.Compare(path.Ext(b), path.Ext(a)) }) // Any 13 comes first.
		m.prefers("cudart", files...)
	},
	"nvrtc": func(m *machine) { m.prefers("nvrtc", toolkitFolders("cuda_nvrtc", "libnvrtc.so")...) },
	"nccl": func(m *machine) {
		m.prefers("nccl", "search-path/libnccl.so.2", "nccl-home/lib/libnccl.so.2", "venv"+wheels+"nvidia/nccl/lib/libnccl.so.2",
			"search-path/librccl.so.1", "venv"+wheels+"_rocm_sdk_libraries_gfx94X_dcgpu/lib/librccl.so.1", "opt/rocm-7.2.4/lib/librccl.so.1")
	},
	"hip":    func(m *machine) { m.prefers("hip", rocmFolders("libamdhip64.so.6", "libamdhip64.so.7")...) },
	"hiprtc": func(m *machine) { m.prefers("hiprtc", rocmFolders("libhiprtc.so.6", "libhiprtc.so.7")...) },
	"hsa":    func(m *machine) { m.prefers("hsa", rocmFolders("libhsa-runtime64.so.1", "libhsa-runtime64.so.1")...) },
}
