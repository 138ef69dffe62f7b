package majors_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/symgen/symgen/bind"
	"github.com/symgen/symgen/internal/driver"
	"github.com/symgen/symgen/internal/tests/support/expect"
	"github.com/symgen/symgen/model"
)

// library is a header for each of the versions from 1, and a manifest whose own snapshot is that of version 1.
type library struct {
	headers []string
	// top and bottom stand around the manifest's [version] and [majors], which versions replaces if it is set.
	top, versions, bottom string
	table                 string
}

func write(t *testing.T, name, text string) {
	t.Helper()
	expect.NoError(t, os.WriteFile(name, []byte(text), 0o600))
}

func (l library) build(t *testing.T) (*bind.Plan, string) {
	t.Helper()
	t.Chdir(t.TempDir())
	versions := "[version]\nfunction = 'zVersion'\nmajor = 1\n"
	for i, header := range l.headers {
		write(t, "z.h", "int zVersion(int *major, int *minor);\n"+header)
		m := &model.Manifest{Version: model.VersionSettings{Macros: []string{"Z_VERSION"}}}
		if !strings.Contains(header, "Z_VERSION") {
			m.Version.Macros = nil
		}
		snapshot, diagnostics := driver.New(m, driver.Options{Headers: []string{"z.h"}}).Extract()
		if diagnostics.Failed() {
			t.Fatal(diagnostics)
		}
		write(t, fmt.Sprint(i+1, ".json"), string(snapshot.Marshal()))
		if i > 0 {
			versions += fmt.Sprintf("[majors.%d]\nsnapshot = '%[1]d.json'\n", i+1)
		}
	}
	if l.versions != "" {
		versions = l.versions + "\n"
	}
	if l.table != "" {
		write(t, "table.h", l.table)
		l.top += "\ntable = 'table.h'"
	}
	write(t, "symgen.toml", "package = 'z'\nprefixes = ['z']\nload.linux = ['libz.so']\nsnapshot = '1.json'\n"+l.top+"\n"+versions+l.bottom)
	return planOf(driver.Open(".", driver.Options{}))
}

// planOf returns a project's plan, or nil, and its messages.
func planOf(p *driver.Project, diagnostics model.Diagnostics) (*bind.Plan, string) {
	if p == nil {
		return nil, diagnostics.String()
	}
	pkg, diagnostics := p.Build()
	if pkg == nil {
		return nil, diagnostics.String()
	}
	return pkg.Plan, diagnostics.String()
}

func (l library) plan(t *testing.T) *bind.Plan {
	t.Helper()
	plan, messages := l.build(t)
	if plan == nil {
		t.Fatal(messages)
	}
	return plan
}

// methods lists the methods of Raw but Version, each with its gate: "F[1:zF] FV2[2:zF_v2] G".
func methods(plan *bind.Plan) string {
	var list []string
	for _, s := range plan.Symbols {
		text := strings.TrimPrefix(s.Index, "sym")
		if s.Gate != nil {
			text += strings.TrimPrefix(fmt.Sprint(s.Gate.Exports), "map")
		} else if s.Exports != nil {
			text += "=" + strings.Join(s.Exports, ",")
		}
		if text != "Version" {
			list = append(list, text)
		}
	}
	return strings.Join(list, " ")
}

// members lists a struct's fields, and then its accessors.
func members(t *testing.T, plan *bind.Plan, name string) string {
	t.Helper()
	structs := plan.Targets[0].Structs
	i := slices.IndexFunc(structs, func(s *bind.Struct) bool { return s.Name == name })
	if i < 0 {
		t.Fatalf("there is no struct %s", name)
	}
	var list []string
	for _, f := range structs[i].Fields {
		list = append(list, f.Name+" "+f.Type.String())
	}
	for _, a := range structs[i].Accessors {
		list = append(list, a.Name+"() "+a.Type.String())
	}
	return strings.Join(list, ", ")
}

// constants lists the integer constants, each with its type if it has one.
func constants(plan *bind.Plan) string {
	all := slices.Clone(plan.Targets[0].Consts)
	for _, enum := range plan.Targets[0].Enums {
		all = append(all, enum.Values...)
	}
	var list []string
	for _, c := range all {
		list = append(list, strings.TrimSuffix(c.Name+":"+c.Type.Name, ":")+"="+c.Value.Int.String())
	}
	return strings.Join(list, " ")
}
