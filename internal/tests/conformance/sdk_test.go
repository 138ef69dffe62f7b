//go:build sdk

package conformance

import (
	"slices"
	"testing"

	"github.com/symgen/symgen/internal/tests/support/clib"
)

// chooseHeader has the callee compiled against the vendor's headers.
func chooseHeader(t *testing.T, s *subject) {
	for _, folder := range []string{clib.CUDAHeaders, clib.NCCLHeaders, clib.ROCmHeaders, clib.MPIHeaders} {
		s.flags = append(s.flags, "-isystem", clib.SDK(t, folder))
	}
	// nccl.h reaches this header of another package through cuda_fp16.h, but C needs nothing in it.
	empty := t.TempDir()
	writeFile(t, nil, empty, "nv", "target")
	s.flags = append(s.flags, "-isystem", empty)
	settings := s.Manifest.Header
	for _, define := range slices.Concat(settings.Defines, settings.LegacyDefines) {
		s.flags = append(s.flags, "-D"+define)
	}
	// The model has no volatile, which changes neither a layout nor a call.
	s.Header = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#define volatile\n"
	for _, file := range settings.Files {
		s.Header += "#include <" + file + ">\n"
	}
}
