package kfd

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/symgen/symgen/internal/tests/support/expect"
)

// The C files have these numbers too.
const (
	gpus            = 2
	firstGPUID      = 1001
	firstRenderNode = 128
	vramSize        = 4 << 30
)

// firstSIMD tells which compute units a cache belongs to.
const firstSIMD = 0x80001000

type properties map[string]uint64

func (p properties) String() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(p)) {
		fmt.Fprintln(&text, name, p[name])
	}
	return text.String()
}

// writeTopology writes the driver's sysfs tree. Node 0 is the CPU, and each GPU is linked only to that.
func writeTopology(tb testing.TB, dir string) {
	tb.Helper()
	write := func(content, format string, args ...any) {
		path := filepath.Join(dir, fmt.Sprintf(format, args...))
		expect.NoError(tb, os.MkdirAll(filepath.Dir(path), 0o700))
		expect.NoError(tb, os.WriteFile(path, []byte(content), 0o600))
	}
	write("1\n", "generation_id")
	write(properties{"platform_oem": 0, "platform_id": 0, "platform_rev": 0}.String(), "system_properties")
	write("0\n", "nodes/0/gpu_id")
	write(cpuNode().String(), "nodes/0/properties")
	write(memoryBank(systemHeap, 8<<30, 64).String(), "nodes/0/mem_banks/0/properties")
	for gpu := range uint64(gpus) {
		node := gpu + 1
		write(fmt.Sprintln(firstGPUID+gpu), "nodes/%d/gpu_id", node)
		write(gpuNode(gpu).String(), "nodes/%d/properties", node)
		write(memoryBank(visibleVRAMHeap, vramSize, 384).String(), "nodes/%d/mem_banks/0/properties", node)
		write(cache(1), "nodes/%d/caches/0/properties", node)
		write(cache(2), "nodes/%d/caches/1/properties", node)
		write(pcieLink(node, 0).String(), "nodes/%d/io_links/0/properties", node)
		write(pcieLink(0, node).String(), "nodes/0/io_links/%d/properties", gpu)
	}
}

func cpuNode() properties {
	return properties{
		"cpu_cores_count": uint64(runtime.NumCPU()), "max_engine_clk_ccompute": 2400, "mem_banks_count": 1, "io_links_count": gpus,
	}
}

// gpuNode describes a gfx1100 with two compute units.
func gpuNode(gpu uint64) properties {
	const (
		aqlDoorbells = 2 << 12
		// Without it, ROCr gives pinned host memory a second address, which the twins could not use.
		sharedVirtualMemory = 1 << 27
		otherCapabilities   = 0x78280
	)
	return properties{
		"vendor_id": 0x1002, "device_id": 0x744c, "gfx_target_version": 110000, "fw_version": 2140, "sdma_fw_version": 20,
		"location_id": (gpu + 1) << 8, "drm_render_minor": firstRenderNode + gpu, "unique_id": 0x1122334455667700 + gpu,
		"capability": aqlDoorbells | sharedVirtualMemory | otherCapabilities,
		"num_xcc":    1, "array_count": 1, "simd_arrays_per_engine": 1, "cu_per_simd_array": 2, "simd_per_cu": 2, "simd_count": 4,
		"simd_id_base": firstSIMD, "max_waves_per_simd": 16, "wave_front_size": 32, "max_engine_clk_fcompute": 2400,
		"lds_size_in_kb": 64, "num_gws": 64, "max_slots_scratch_cu": 32,
		"num_cp_queues": 8, "num_sdma_engines": 2, "num_sdma_queues_per_engine": 6,
		"mem_banks_count": 1, "caches_count": 2, "io_links_count": 1,
	}
}

// The kinds of memory bank.
const (
	systemHeap      = 0
	visibleVRAMHeap = 1
)

func memoryBank(heap, size, busWidth uint64) properties {
	return properties{"heap_type": heap, "size_in_bytes": size, "width": busWidth, "mem_clk_max": 1249}
}

// cache ends with the list of its compute units, since ROCr reads nothing after that.
func cache(level uint64) string {
	const gpuData = 9
	return properties{"processor_id_low": firstSIMD, "level": level, "size": 32 * level, "cache_line_size": 64, "type": gpuData}.String() +
		"sibling_map 1\n"
}

func pcieLink(from, to uint64) properties {
	const pcie, enabled = 2, 1
	return properties{"type": pcie, "node_from": from, "node_to": to, "weight": 20, "max_bandwidth": 32000, "flags": enabled}
}
