package driver

import (
	"bytes"
	"path/filepath"
	"testing"
)

func TestBuiltinsAreWhatExtractWrites(t *testing.T) {
	snapshots, err := filepath.Glob("../../tables/*/" + snapshotName)
	if err != nil || len(snapshots) == 0 || len(snapshots) != len(builtins()) {
		t.Fatalf("%d libraries are embedded, of %d (%v)", len(builtins()), len(snapshots), err)
	}
	for _, lib := range builtins() {
		if len(lib.manifest().Prefixes) == 0 || len(lib.snapshot().APIs[0].Funcs) == 0 {
			t.Errorf("%s has no prefix or no function", lib.name)
		}
		if !bytes.Equal(lib.snapshot().Marshal(), embedded(lib.name+"/"+snapshotName)) {
			t.Errorf("%s's snapshot changes when it is written again", lib.name)
		}
	}
}
