package probe

import "syscall"

// lookUp returns the address of a library's export.
func lookUp(path, name string) (uintptr, error) {
	library, err := syscall.LoadLibrary(path)
	if err != nil {
		return 0, err
	}
	return syscall.GetProcAddress(library, name)
}

func callC(fn, arg uintptr) uintptr {
	result, _, _ := syscall.SyscallN(fn, arg)
	return result
}
