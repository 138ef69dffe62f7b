package manifest

import (
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/symgen/symgen/model"
)

const everyKey = `library = "z"
package = "zed"
title = "Zed"
output = "../out"
table = "symbols.h"
snapshot = "api.json"
pairs = "pairs"
backend = "cgo"
targets = ["linux/arm64"]
prefixes = ["z"]
variant_suffixes = ["_v#"]
thread_state = ["zPush"]

[header]
files = ["z.h"]
include = ["inc"]
defines = ["A=1"]
empty = ["nv/target"]
legacy_defines = ["OLD"]
since_file = "since.h"
since_pattern = "PFN_{name}_v{version}"
keep = ["dim?"]
exclude = ["zz*"]
initializers = { Z_INIT = "struct z_opts" }

[tables]
macros = ["Z_FN(name, params...)"]
prelude = "typedef int z;"

[load]
linux = ["libz.so.1"]
windows = ["z.dll"]
folders = ["$Z/lib"]
global = true

[status]
type = "z_status"
codes = ["Z_E*"]
benign = ["Z_BREAK"]
benign_from = ["zEach"]
too_small = "Z_MORE"
generic = "Z_BAD"
text = "zText"
detail = "zDetail"
except = ["zLast"]

[version]
macros = ["Z_VERSION"]
function = "zVersion"
oldest = "2.18"
newest_major = 2
codes = [{ below = 20_000, major = 1000, minor = 100 }]

[context]
files = ["liby.so.1"]
get = "yGet"
push = "yPush"
pop = "yPop"

[names]
zptr = "Ptr"
z_opts.n = "Count"

[[name_patterns]]
functions = ["z*Ex"]
types = ["z_*"]
constants = ["Z_*"]
name = "Z{name}"

[version_words]
"z_*.version" = "Z_*"

[types]
"struct z_ctx" = "handle"

[fields]
"z_opts.data" = "device"

[retired]
Z_OLD = { type = "z_status", value = -1 }
Z_GONE = 0x10

[raw_only]
zTable = "it is private"

[roles]
zGet = { 1 = "out", return = "string" }

[[patterns]]
functions = ["z*"]
params = ["alpha"]
types = ["const float *"]
role = "in"

[attributes.agent]
trim = { Z_INFO_ = "" }

[attributes.agent.types]
Z_INFO_NAME = "char[64] readonly"
`

func mustParse(t *testing.T, name, text string) *model.Manifest {
	t.Helper()
	m, diags := Parse(name, []byte(text))
	if diags != nil {
		t.Fatal(diags)
	}
	return m
}

func TestEveryKey(t *testing.T) {
	want := &model.Manifest{
		File: "z.toml", Library: "z", Package: "zed", Title: "Zed",
		Output: "../out", Table: "symbols.h", Snapshot: "api.json", Pairs: "pairs",
		Backend: model.BackendCgo, Targets: []model.Target{model.LinuxARM64},
		Prefixes: []string{"z"}, VariantSuffixes: []string{"_v#"}, ThreadState: []string{"zPush"},
		Header: model.HeaderSettings{
			Files: []string{"z.h"}, Include: []string{"inc"}, Defines: []string{"A=1"}, Empty: []string{"nv/target"},
			LegacyDefines: []string{"OLD"}, SinceFile: "since.h", SincePattern: "PFN_{name}_v{version}",
			Keep: []string{"dim?"}, Exclude: []string{"zz*"}, Initializers: map[string]string{"Z_INIT": "struct z_opts"},
		},
		Tables: model.TableSettings{
			Dialects: []model.Dialect{{Macro: "Z_FN", Args: []model.ArgRole{model.ArgName, model.ArgParamsRest}}},
			Prelude:  "typedef int z;",
		},
		Load: model.LoadSettings{
			Linux: []string{"libz.so.1"}, Windows: []string{"z.dll"}, Folders: []string{"$Z/lib"}, Global: true,
		},
		Status: model.StatusSettings{
			Type: "z_status", Codes: []string{"Z_E*"}, Benign: []string{"Z_BREAK"}, Generic: "Z_BAD",
			Text: "zText", Detail: "zDetail", Except: []string{"zLast"}, BenignFrom: []string{"zEach"}, TooSmall: "Z_MORE",
		},
		Context: model.ContextSettings{Files: []string{"liby.so.1"}, Get: "yGet", Push: "yPush", Pop: "yPop"},
		Version: model.VersionSettings{
			Macros: []string{"Z_VERSION"}, Function: "zVersion", Oldest: "2.18", NewestMajor: 2,
			Codes: []model.VersionCode{{Below: 20000, Major: 1000, Minor: 100}},
		},
		Names:   map[string]string{"zptr": "Ptr", "z_opts.n": "Count"},
		Types:   map[string]model.Meaning{"struct z_ctx": model.MeansHandle},
		Fields:  map[string]model.Meaning{"z_opts.data": model.MeansDevice},
		Retired: map[string]model.RetiredConst{"Z_OLD": {Type: "z_status", Value: -1}, "Z_GONE": {Value: 16}},
		RawOnly: map[string]string{"zTable": "it is private"},
		Roles:   map[string]map[string]model.Role{"zGet": {"1": {Kind: model.RoleOut}, "return": {Kind: model.RoleString}}},
		Patterns: []model.RolePattern{{
			Functions: []string{"z*"}, Params: []string{"alpha"}, Types: []string{"constfloat*"}, Role: model.Role{Kind: model.RoleIn},
		}},
		NamePatterns: []model.NamePattern{{Functions: []string{"z*Ex"}, Types: []string{"z_*"}, Constants: []string{"Z_*"}, Name: "Z{name}"}},
		VersionWords: map[string]string{"z_*.version": "Z_*"},
		Attributes: map[string]model.AttributeSet{"agent": {
			Trim:  map[string]string{"Z_INFO_": ""},
			Types: map[string]model.AttributeType{"Z_INFO_NAME": {Name: "char", Len: 64, ReadOnly: true}},
		}},
	}
	for _, text := range []string{everyKey, "\ufeff" + strings.ReplaceAll(everyKey, "\n", "\r\n")} {
		m := mustParse(t, "z.toml", text)
		if diff := cmp.Diff(want, m, cmpopts.IgnoreFields(model.Manifest{}, "Places")); diff != "" {
			t.Error(diff)
		}
		for key, want := range map[string]string{
			"roles.zGet.return": "z.toml:87:21", "patterns.0": "z.toml:89:3", "names.z_opts.n": "z.toml:62:8",
		} {
			if got := m.Place(key).String(); got != want {
				t.Errorf("%s is at %s, want %s", key, got, want)
			}
		}
	}
}

func TestFaults(t *testing.T) {
	for text, want := range map[string]string{
		`pakage = "z"`:                     `1:1: unknown key "pakage"; did you mean "package"?`,
		"[load]\n  title = 'z'":            `2:3: load: unknown key "title"; it must be one of: folders, global, linux, windows`,
		"title =\u00a0'a'":                 "1:8: this is not valid TOML: it has U+00A0",
		"\ntitle = ":                       "2:9: this is not valid TOML",
		"title = 'a'\ntitle = 'b'":         `2:1: the key "title" is already set on line 1`,
		"[load]\n[load]":                   `2:2: the key "load" is already set on line 1`,
		"title = 'a'\n[title.b]":           "2:8: the key",
		`title = "a\n//go:embed"`:          "not one line",
		`package = "func"`:                 "not a name for a Go package",
		`backend = "pure-go"`:              `did you mean "purego"?`,
		"targets = [\n 'linux/arm']":       `2:2: targets.0: unknown target "linux/arm"`,
		`prefixes = "z"`:                   "prefixes: must be a list",
		`variant_suffixes = ["_v2"]`:       "with one #",
		`header.keep = ["a["]`:             "not a valid pattern",
		`header.defines = ["-DA"]`:         "not NAME or NAME=VALUE",
		`header.since_pattern = "{name}"`:  "{version}",
		`load.global = "yes"`:              "true or false",
		`version.oldest = 12.0`:            "must be a string",
		`version.oldest = "v12"`:           "not a version",
		`version.codes = [{ major = 10 }]`: `"minor" is missing`,
		`names.zptr = "ptr"`:               "not an exported Go identifier",
		`types.zptr = "devise"`:            `did you mean "device"?`,
		`fields.data = "device"`:           "Record.field",
		`retired.A = { type = "int" }`:     `"value" is missing`,
		`tables.macros = ["F(ret)"]`:       `one argument must be "name"`,
		`roles.f = { 0 = "out" }`:          "position from 1",
		`roles.f = { return = "out" }`:     "a result's role must be",
		`roles.f.p = "attribute(k, set)"`:  "there is no table [attributes.set]",
		"[[patterns]]\nparams = ['p']":     `1:3: patterns.0: the key "role" is missing`,
		"[patterns]\nrole = 'in'":          "must be a list",
		`attributes.a.types.A = "void *"`:  "for a pointer write",
		`attributes.a.types.A = "int[0]"`:  "expected a length",
		strings.Repeat("#\n", MaxSize):     "larger than the limit",

		`version_words."*_*.v" = "V"`:                     "at most one *",
		`version_words."z.v" = "1"`:                       "a constant's name",
		`name_patterns = [{ name = "{name}X" }]`:          "needs functions, types or constants",
		`name_patterns = [{ types = ["*"], name = "X" }]`: "with one {name}",

		"a = " + strings.Repeat("[", 100_000): "not valid TOML",
	} {
		if m, diags := Parse("z.toml", []byte(text)); m != nil || len(diags) != 1 || !strings.Contains(diags.String(), want) {
			t.Errorf("%.60q: got %.300q, want %q", text, diags, want)
		}
	}
}

func TestAllFaultsInOneRun(t *testing.T) {
	_, diags := Parse("z.toml", []byte("titel = 1\npackage = 2\npackage = 'z'\n[roles]\nf = { a = 'x', b = 'slice' }"))
	var lines []int
	for _, d := range diags {
		lines = append(lines, d.Pos.Line)
	}
	if !reflect.DeepEqual(lines, []int{1, 2, 3, 5, 5}) {
		t.Error(diags)
	}
}

func TestInheritFillsEverySetting(t *testing.T) {
	base := mustParse(t, "base.toml", everyKey)
	want := *base
	want.File, want.Library, want.Package, want.Output, want.Table, want.Snapshot, want.Pairs = "", "", "", "", "", "", ""
	if diff := cmp.Diff(&want, Inherit(&model.Manifest{}, base), cmpopts.IgnoreFields(want, "Places")); diff != "" {
		t.Error(diff)
	}
}

func TestInheritKeepsWhatIsStated(t *testing.T) {
	base := mustParse(t, "base.toml", everyKey)
	m := Inherit(mustParse(t, "z.toml", `prefixes = []
load.global = false
names = { zptr = "Addr" }
roles.zTable.p = "out"
patterns = [{ params = ["beta"], role = "device" }]`), base)
	got := []any{
		m.Prefixes, m.Load.Global, m.Names, len(m.RawOnly), len(m.Roles), m.Patterns[0].Params, m.Patterns[1].Params,
		m.Place("patterns", "0").String(), m.Place("patterns", "1", "role").String(), m.Place("output").File, base.Names["zptr"],
	}
	want := []any{
		[]string{}, false, map[string]string{"zptr": "Addr", "z_opts.n": "Count"}, 0, 2, []string{"beta"}, []string{"alpha"},
		"z.toml:5:13", "base.toml:93:1", "z.toml", "Ptr",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(everyKey))
	f.Fuzz(func(t *testing.T, data []byte) {
		if m, diags := Parse("z.toml", data); (m == nil) != diags.Failed() {
			t.Fatalf("got %v with %q", m, diags)
		}
	})
}
