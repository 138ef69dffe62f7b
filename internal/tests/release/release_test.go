// Package release tests that what the first release wrote and read still works. Those files are in testdata/release1.
package release

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/internal/tests/support/clib"
	"github.com/symgen/symgen/internal/tests/support/double"
	"github.com/symgen/symgen/internal/tests/support/expect"
	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/testdata/release1/nccl"
)

func TestItsPackageRuns(t *testing.T) {
	path := double.Double{Library: "nccl", File: "libnccl.so.2", Source: "../standin/testdata/nccl.c"}.Build(t)
	calls := 0
	nc := expect.Value(nccl.Load(ffi.WithPath(path))).With(ffi.Inject(func(ffi.Call) error { calls++; return nil }))
	id := expect.Value(nc.GetUniqueId())
	comm := expect.Value(nc.CommInitRankConfig(8, id, 5, nccl.NewConfig()))
	expect.Equal(t, comm, 8005)
	var child *nccl.Comm
	expect.NoError(t, nc.Group(func() (err error) {
		child, err = nc.CommSplit(comm, 0, 0, nil)
		return err
	}))
	expect.Equal(t, *child, 7001)
	expect.Equal(t, calls, 5)
	expect.NoError(t, id.UnmarshalText(bytes.Repeat([]byte("00"), 128)))
	expect.Error(t, expect.ErrorOf(nc.CommInitRank(1, id, 0)), nccl.InvalidArgument, "that ID is not mine")
	expect.Equal(t, nc.GetErrorString(nccl.InvalidArgument), "invalid argument")
}

func TestItsSnapshotOpensWhole(t *testing.T) {
	data := expect.Value(os.ReadFile(filepath.Join(clib.Root(t), "testdata/release1/api.json")))
	snapshot, diagnostics := model.ReadSnapshot("api.json", data)
	if len(diagnostics) > 0 {
		t.Fatal(diagnostics)
	}
	api := snapshot.APIs[0]
	expect.Equal(t, snapshot.Versions["NCCL_VERSION_CODE"], 23203)
	expect.Equal(t, len(api.Funcs), 73)
	expect.Equal(t, api.Size(api.Typedef("ncclConfig_t").Type), 120)
	expect.Equal(t, api.SpellParams(api.Func("ncclCommInitRank").Sig), "(ncclComm_t *comm, int nranks, ncclUniqueId commId, int rank)")
}

// This generates a package from the release's inputs, and runs the test of the release's own package against it.
func TestItsManifestStillGenerates(t *testing.T) {
	root, fresh := clib.Root(t), t.TempDir()
	goCommand := func(args ...string) string {
		cmd := exec.CommandContext(t.Context(), "go", args...)
		cmd.Dir = root
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", cmd, err, out)
		}
		return string(out)
	}
	if out := goCommand("run", "./cmd/symgen", "testdata/release1", "--package", "nccl", "-o", fresh); !strings.Contains(out, "73 functions, 72 in Go style") {
		t.Errorf("symgen printed %q", out)
	}
	frozen, replace := filepath.Join(root, "testdata/release1/nccl"), map[string]string{}
	for _, file := range expect.Value(os.ReadDir(frozen)) {
		replace[filepath.Join(frozen, file.Name())] = ""
	}
	for _, file := range expect.Value(os.ReadDir(fresh)) {
		replace[filepath.Join(frozen, file.Name())] = filepath.Join(fresh, file.Name())
	}
	overlay := filepath.Join(t.TempDir(), "overlay.json")
	expect.NoError(t, os.WriteFile(overlay, expect.Value(json.Marshal(map[string]map[string]string{"Replace": replace})), 0o600))
	goCommand("test", "-count=1", "-vet=off", "-overlay", overlay, "-run", "TestItsPackageRuns", "./internal/tests/release")
}
