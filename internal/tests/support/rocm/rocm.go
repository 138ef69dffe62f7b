// Package rocm runs tests under the real ROCm releases that "make sdk" installs.
//
// Each needs a process of its own: two releases share the names of some libraries, and ROCm 7 needs a newer C library
// than the system's.
package rocm

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/symgen/symgen/internal/tests/support/clib"
)

// Release is an installed ROCm.
type Release struct {
	Major, Minor int
	// Libraries is its folder, for clib.SDK.
	Libraries string
	// loader is the dynamic loader in that folder, if the system's cannot load the release.
	loader string
}

// The installed releases.
var (
	V6       = Release{Major: 6, Minor: 3, Libraries: clib.ROCmLibraries}
	V7       = Release{Major: 7, Minor: 2, Libraries: clib.ROCm7Libraries, loader: "ld-linux-x86-64.so.2"}
	Releases = []Release{V6, V7}
)

// rerunVariable names the test for which Rerun started this process.
const rerunVariable = "SYMGEN_TEST_RERUN"

func (r Release) String() string { return fmt.Sprintf("ROCm %d.%d", r.Major, r.Minor) }

// Command returns a command that runs a program, in which hip, hiprtc, hsa and gpu load this release.
func (r Release) Command(tb testing.TB, program string, args ...string) *exec.Cmd {
	tb.Helper()
	libraries := clib.SDK(tb, r.Libraries)
	if r.loader != "" {
		program, args = filepath.Join(libraries, r.loader), append([]string{"--library-path", libraries, program}, args...)
	}
	command := exec.CommandContext(tb.Context(), program, args...)
	command.Env = os.Environ()
	for _, name := range []string{"HIP", "HIPRTC", "HSA"} {
		command.Env = append(command.Env, "SYMGEN_"+name+"_PATH="+libraries)
	}
	return command
}

// Rerun runs the calling test again in a new process under this release, with more NAME=value settings in its
// environment, and takes over the result. It reports true only in that process, which is where the test goes on:
//
//	if !release.Rerun(t, "LD_PRELOAD="+driver) {
//		return
//	}
func (r Release) Rerun(t *testing.T, environment ...string) bool {
	t.Helper()
	if os.Getenv(rerunVariable) == t.Name() {
		return true
	}
	only := "^" + strings.ReplaceAll(regexp.QuoteMeta(t.Name()), "/", "$/^") + "$"
	command := r.Command(t, os.Args[0], "-test.v", "-test.run="+only)
	command.Env = append(append(command.Env, rerunVariable+"="+t.Name()), environment...)
	out, err := command.CombinedOutput()
	switch text := string(out); {
	case err == nil && strings.Contains(text, "--- PASS: "+t.Name()+" "):
		t.Logf("under %v:\n%s", r, text)
	case err == nil && strings.Contains(text, "--- SKIP: "+t.Name()+" "):
		t.Skipf("under %v:\n%s", r, text)
	default:
		t.Errorf("under %v, the test did not pass (%v):\n%s", r, err, text)
	}
	return false
}
