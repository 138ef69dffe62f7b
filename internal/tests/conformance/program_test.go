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
	root string
	// subjects has one for each package, and names what all subjects of that package need of it.
	subjects []*subject
	names    map[string]map[string]string
}

func (p *program) importOf(s *subject) string {
	return fmt.Sprintf("%q", module+filepath.ToSlash(strings.TrimPrefix(s.dir, p.root)))
}

func (p *program) add(s *subject, names map[string]string) {
	if p.names[s.Plan.Package] == nil {
		p.subjects, p.names[s.Plan.Package] = append(p.subjects, s), map[string]string{}
	}
	maps.Copy(p.names[s.Plan.Package], names)
}

func (p *program) source() []byte {
	var imports, packages strings.Builder
	for _, s := range p.subjects {
		name := s.Plan.Package
		fmt.Fprintf(&imports, "import %s\n", p.importOf(s))
		fmt.Fprintf(&packages, "{Name: %[1]q, Load: %[1]s.Load, Names: []probe.Name{\n", name)
		for _, key := range slices.Sorted(maps.Keys(p.names[name])) {
			fmt.Fprintf(&packages, "\t{%q, %s},\n", key, fmt.Sprintf(p.names[name][key], name))
		}
		if packages.WriteString("},"); s.scenario != nil {
			fmt.Fprintf(&packages, " Scenario: %sScenario,", name)
		}
		packages.WriteString("},\n")
	}
	const text = "package main\n\nimport %q\n%s\nvar packages = []probe.Package{\n%s}\n\nfunc main() { probe.Main(packages...) }\n"
	return fmt.Appendf(nil, text, module+"/internal/tests/conformance/probe", &imports, &packages)
}
