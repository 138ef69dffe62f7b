package driver

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/parser/header"
)

// HasAPI reports whether the project names a header, a snapshot or a built-in library.
func (p *Project) HasAPI() bool { return p.fromHeaders || p.Manifest.Snapshot != "" || p.lib != nil }

// Snapshot reads what the project's library declares. With no API, that is nothing on every target.
func (p *Project) Snapshot() (*model.Snapshot, model.Diagnostics) {
	switch {
	case p.fromHeaders:
		return p.Extract()
	case p.Manifest.Snapshot != "":
		return readSnapshot(p.Manifest.Snapshot)
	case p.lib != nil:
		return p.lib.snapshot(), nil
	}
	empty := &model.Snapshot{}
	for _, target := range model.Targets {
		api := &model.API{Target: target}
		api.Index()
		empty.APIs = append(empty.APIs, api)
	}
	return empty, nil
}

// Extract reads the project's headers, even if it has a snapshot.
func (p *Project) Extract() (*model.Snapshot, model.Diagnostics) {
	return header.Parse(p.Manifest, p.docs)
}

func readSnapshot(file string) (*model.Snapshot, model.Diagnostics) {
	if info, err := os.Stat(file); err == nil && (!info.Mode().IsRegular() || info.Size() > model.MaxSnapshotSize) {
		return nil, fileError(file, fmt.Errorf("a snapshot must be a regular file of at most %d MiB", model.MaxSnapshotSize>>20))
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, fileError(file, err)
	}
	snapshot, diags := model.ReadSnapshot(file, data)
	if diags.Failed() {
		return nil, diags
	}
	return snapshot, diags
}

// PlanSnapshot returns what brings a snapshot's file up to date. A file that is no snapshot is an error.
func PlanSnapshot(file string, snapshot *model.Snapshot) (Changes, model.Diagnostics) {
	content := snapshot.Marshal()
	changes := Changes{leftovers: temporariesIn(filepath.Dir(file))}
	old, err := os.ReadFile(file)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return Changes{}, fileError(file, err)
	case sameText(old, content):
		return changes, nil
	}
	if _, diags := model.ReadSnapshot(file, old); len(old) > 0 && diags.Failed() {
		return Changes{}, fileError(file, errors.New("this is no snapshot that this symgen can read, so it will not replace it"))
	}
	changes.files = []change{{file, content}}
	return changes, nil
}
