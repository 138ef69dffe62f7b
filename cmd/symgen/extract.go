package main

import (
	"errors"
	"io/fs"
	"os"

	"github.com/symgen/symgen/bind"
	"github.com/symgen/symgen/emit"
	"github.com/symgen/symgen/model"
)

func (in *invocation) extract() error {
	p, err := in.oneProject()
	switch {
	case err != nil || p == nil:
		return err
	case len(p.manifest.Header.Files) == 0:
		return errors.New("say with --header which header to read")
	}
	file := in.output
	if file == "" {
		file = p.manifest.Snapshot
	}
	if file == "" && in.check {
		return errors.New("say with -o which snapshot to check")
	}
	p.fromHeaders = true
	snapshot := in.readAPI(p)
	if snapshot == nil {
		return nil
	}
	content := snapshot.Marshal()
	if file == "" {
		_, err := in.stdout.Write(content)
		in.failOn("", err)
		return nil
	}
	old, err := os.ReadFile(file)
	if !errors.Is(err, fs.ErrNotExist) && in.failOn(file, err) || sameText(old, content) {
		return nil
	}
	if _, diagnostics := model.ReadSnapshot(file, old); len(old) > 0 && diagnostics.Failed() {
		in.fail(file, "this is no snapshot that this symgen can read, so it will not replace it")
	} else if changes := []change{{file, content}}; in.check {
		in.reportStale(changes)
	} else {
		in.apply(changes)
	}
	return nil
}

func (in *invocation) printTable() error {
	p, err := in.oneProject()
	if err != nil || p == nil {
		return err
	}
	if !p.hasAPI() {
		return errors.New("the manifest names no library, snapshot or header")
	}
	if snapshot := in.readAPI(p); snapshot != nil {
		api := snapshot.APIs[0]
		_, err := in.stdout.Write(emit.Table(api, bind.WholeTable(api, p.manifest)))
		in.failOn("", err)
	}
	return nil
}
