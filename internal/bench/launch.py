"""Times cuLaunchKernel through cuda-python, as gpu.go does through symgen. The PTX comes on standard input."""
import ctypes
import statistics
import sys
import time

from cuda.bindings import driver


def ok(result):
    assert result[0] == driver.CUresult.CUDA_SUCCESS, result
    return result[-1]


ok(driver.cuInit(0))
ok(driver.cuCtxSetCurrent(ok(driver.cuDevicePrimaryCtxRetain(0))))
kernel = ok(driver.cuModuleGetFunction(ok(driver.cuModuleLoadData(sys.stdin.buffer.read() + b"\0")), b"add"))
stream = ok(driver.cuStreamCreate(1))
zero = ctypes.c_uint64(0)
table = (ctypes.c_void_p * 4)(*[ctypes.addressof(zero)] * 4)
params = ctypes.addressof(table)

ROUNDS, LAUNCHES = 101, 250
times = []
for _ in range(ROUNDS):
    start = time.perf_counter_ns()
    for _ in range(LAUNCHES):
        result = driver.cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, stream, params, 0)
    times.append((time.perf_counter_ns() - start) / LAUNCHES)
    ok(result)
    ok(driver.cuStreamSynchronize(stream))
print(f"\ncuLaunchKernel through cuda-python, in a process of its own: {statistics.median(times):.1f} ns")
