package main

import (
	"errors"
	"fmt"

	"github.com/symgen/symgen/internal/driver"
)

func (in *invocation) generate() error {
	in.readAllowed()
	projects, err := in.projectsToGenerate()
	if err != nil {
		return err
	}
	var packages []*driver.Package
	for _, p := range projects {
		pkg, diags := p.Build()
		if in.report(diags) && pkg != nil {
			packages = append(packages, pkg)
		}
	}
	if in.dropAllowed(); in.write(driver.PlanPackages(packages...)) {
		for _, pkg := range packages {
			fmt.Fprintf(in.stdout, "%s: %s\n", pkg.Dir, pkg.Summary)
		}
	}
	return nil
}

func (in *invocation) projectsToGenerate() ([]*driver.Project, error) {
	if len(in.args) == 0 && (in.Lib != "" || in.Table != "" || len(in.Headers) > 0) {
		if in.Output == "" {
			return nil, errors.New("say with -o which folder to write to")
		}
		return in.projects()
	}
	ofOneLibrary := in.Table != "" || in.Output != "" || in.Package != "" || in.Status != "" ||
		len(in.Headers)+len(in.Prefixes)+len(in.Sonames) > 0
	if in.Lib != "" || ofOneLibrary && len(in.args) != 1 {
		return nil, errors.New("these flags describe one library: give one manifest, or else --lib, --table or --header")
	}
	if len(in.args) > 0 {
		return in.open(in.args), nil
	}
	files, diags := driver.FindManifests()
	in.report(diags)
	return in.open(files), nil
}
