package bridge

import (
	"fmt"
	"unsafe"

	"github.com/symgen/symgen/ffi"
)

func (l *library) checkVersion() error {
	spec := &l.spec.Version
	if spec.Function == "" {
		return nil
	}
	fn := l.file.Symbol(spec.Function)
	if fn == 0 {
		return fmt.Errorf("%w: %s lacks %s", ffi.ErrMissingSymbol, l.info.Path, spec.Function)
	}
	s := NewScratch()
	defer s.Free()
	first, second := Out[int32](s), Out[int32](s)
	status := int32(l.spec.Enter(fn, uintptr(unsafe.Pointer(first)), uintptr(unsafe.Pointer(second)), 0))
	if status != 0 && l.spec.Status.Of != nil {
		return l.failure(spec.Function, l.spec.Status.Of(int64(status)))
	}
	found := spec.decode(int(*first), int(*second))
	if found.Compare(spec.Oldest) < 0 || spec.NewestMajor != 0 && found.Major > spec.NewestMajor {
		return fmt.Errorf("%w: %s is %s, and %s is needed", ffi.ErrVersion, l.info.Path, found, spec.needed())
	}
	l.info.Version = found
	return nil
}

func (s *VersionSpec) decode(first, second int) ffi.Version {
	for _, code := range s.Codes {
		if code.Below == 0 || first < code.Below {
			return ffi.Version{Major: first / code.Major, Minor: first % code.Major / code.Minor, Patch: first % code.Minor}
		}
	}
	return ffi.Version{Major: first, Minor: second}
}

func (s *VersionSpec) needed() string {
	if s.NewestMajor == 0 {
		return s.Oldest.String() + " or newer"
	}
	return fmt.Sprintf("%s to %d.x", s.Oldest, s.NewestMajor)
}
