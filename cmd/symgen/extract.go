package main

import (
	"cmp"
	"errors"

	"github.com/symgen/symgen/bind"
	"github.com/symgen/symgen/emit"
	"github.com/symgen/symgen/internal/driver"
)

func (in *invocation) extract() error {
	projects, err := in.projects()
	if len(projects) == 0 {
		return err
	}
	m := projects[0].Manifest
	file := cmp.Or(in.Output, m.Snapshot)
	switch {
	case len(m.Header.Files) == 0:
		return errors.New("say with --header which header to read")
	case file == "" && in.check:
		return errors.New("say with -o which snapshot to check")
	}
	switch snapshot, diags := projects[0].Extract(); {
	case !in.report(diags):
	case file == "":
		in.print(snapshot.Marshal())
	default:
		in.write(driver.PlanSnapshot(file, snapshot))
	}
	return nil
}

func (in *invocation) printTable() error {
	projects, err := in.projects()
	if len(projects) == 0 {
		return err
	}
	p := projects[0]
	if !p.HasAPI() {
		return errors.New("the manifest names no library, snapshot or header")
	}
	if snapshot, diags := p.AllMajors(); in.report(diags) {
		api := snapshot.APIs[0]
		in.print(emit.Table(api, bind.WholeTable(api, p.Manifest)))
	}
	return nil
}
