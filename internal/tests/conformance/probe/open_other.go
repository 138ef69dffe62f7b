//go:build !linux && !windows

package probe

import "errors"

func lookUp(_, _ string) (uintptr, error) { return 0, errors.ErrUnsupported }

func callC(_, _ uintptr) uintptr { panic(errors.ErrUnsupported) }
