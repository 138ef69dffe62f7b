//go:build amd64 || arm64

package ffi

import (
	"syscall"
	"unsafe"
)

// signalAction is the kernel's struct sigaction.
type signalAction struct{ handler, flags, restorer, mask uint64 }

func repairSignalHandlers() {
	const lastSignal, ignore, onStack = 64, 1, 0x08000000
	for signal := uintptr(1); signal <= lastSignal; signal++ {
		var action signalAction
		if sigaction(signal, nil, &action) && action.handler > ignore && action.flags&onStack == 0 {
			action.flags |= onStack
			sigaction(signal, &action, nil)
		}
	}
}

func sigaction(signal uintptr, set, get *signalAction) (ok bool) {
	_, _, errno := syscall.RawSyscall6(syscall.SYS_RT_SIGACTION,
		signal, uintptr(unsafe.Pointer(set)), uintptr(unsafe.Pointer(get)), unsafe.Sizeof(signalAction{}.mask), 0, 0)
	return errno == 0
}
