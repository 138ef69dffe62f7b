//go:build long || cross || sdk

package conformance

import (
	"path/filepath"
	"testing"

	"github.com/symgen/symgen/internal/tests/support/clib"
)

// TestPackages checks every checked-in package that has a snapshot, in each major version that it supports.
func TestPackages(t *testing.T) {
	snapshots, err := filepath.Glob(filepath.Join(clib.Root(t), "tables", "*", "api.json"))
	if err != nil || len(snapshots) == 0 {
		t.Fatalf("no snapshots were found (%v)", err)
	}
	var subjects []*subject
	for _, snapshot := range snapshots {
		for _, s := range checkedIn(t, filepath.Dir(snapshot)).inEachVersion(t) {
			chooseHeader(t, s)
			subjects = append(subjects, s)
		}
	}
	conform(t, workFolder(t), subjects)
}
