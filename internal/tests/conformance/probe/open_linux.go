package probe

import "github.com/ebitengine/purego"

// lookUp returns the address of a library's export.
func lookUp(path, name string) (uintptr, error) {
	library, err := purego.Dlopen(path, purego.RTLD_LAZY|purego.RTLD_LOCAL)
	if err != nil {
		return 0, err
	}
	return purego.Dlsym(library, name)
}

func callC(fn, arg uintptr) uintptr {
	result, _, _ := purego.SyscallN(fn, arg)
	return result
}
