package conformance

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/symgen/symgen/internal/tests/support/clib"
)

const (
	// programFolder exists only in an overlay. From there the program may import the probe, which is internal.
	programFolder = "./internal/tests/conformance/program"
	overlayFile   = "overlay.json"
)

// writeOverlay writes the program's files into dir, and the overlay that shows them in programFolder.
func writeOverlay(t *testing.T, dir string, sources map[string][]byte) {
	replace := map[string]string{}
	for name, source := range sources {
		writeFile(t, source, dir, "program", name)
		replace[filepath.Join(clib.Root(t), programFolder, name)] = filepath.Join(dir, "program", name)
	}
	data, err := json.Marshal(struct{ Replace map[string]string }{replace})
	if err != nil {
		t.Fatal(err)
	}
	writeFile(t, data, dir, overlayFile)
}

// program is the source of a main package that gives the probe its packages.
type program struct {
	root              string
	listed            map[string]bool
	imports, packages strings.Builder
}

func (p *program) importOf(s *subject) string {
	return fmt.Sprintf("%q", module+filepath.ToSlash(strings.TrimPrefix(s.dir, p.root)))
}

func (p *program) add(s *subject, names map[string]string) {
	name := s.Plan.Package
	if p.listed[name] {
		return
	}
	p.listed[name] = true
	fmt.Fprintf(&p.imports, "import %s\n", p.importOf(s))
	fmt.Fprintf(&p.packages, "{Name: %[1]q, Load: %[1]s.Load, Names: []probe.Name{\n", name)
	for _, key := range slices.Sorted(maps.Keys(names)) {
		fmt.Fprintf(&p.packages, "\t{%q, %s},\n", key, fmt.Sprintf(names[key], name))
	}
	if p.packages.WriteString("},"); s.scenario != nil {
		fmt.Fprintf(&p.packages, " Scenario: %sScenario,", name)
	}
	p.packages.WriteString("},\n")
}

func (p *program) source() []byte {
	const text = "package main\n\nimport %q\n%s\nvar packages = []probe.Package{\n%s}\n\nfunc main() { probe.Main(packages...) }\n"
	return fmt.Appendf(nil, text, module+"/internal/tests/conformance/probe", &p.imports, &p.packages)
}
