//go:build sdk

package conformance

import (
	"slices"
	"testing"

	"github.com/symgen/symgen/internal/tests/support/clib"
)

// The headers of the packages of one version, and those of the major versions of CUDA and ROCm.
var (
	headerFolders  = map[string][]string{"cuda": {clib.CUDAHeaders}, "nccl": {clib.NCCLHeaders, clib.CUDAHeaders}, "mpi": {clib.MPIHeaders}}
	versionFolders = map[int]string{6: clib.ROCmHeaders, 7: clib.ROCm7Headers, 12: clib.CUDA12Headers, 13: clib.CUDAHeaders}
)

// chooseHeader has the callee compiled against the vendor's headers.
func chooseHeader(t *testing.T, s *subject) {
	folders := headerFolders[s.Plan.Package]
	if s.Version != nil {
		folders = []string{versionFolders[s.Version.Major]}
	}
	if why := clib.WhyMissing(t, folders[0]); why != "" {
		t.Logf("%s%s is checked against its snapshot alone: %s", s.Plan.Package, s.hint, why)
		return
	}
	for _, folder := range folders {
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
