package manifest

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/symgen/symgen/model"
)

func TestRoles(t *testing.T) {
	name := func(s string) *model.Expr { return &model.Expr{Name: s} }
	op := func(l *model.Expr, op byte, r *model.Expr) *model.Expr { return &model.Expr{Op: op, Left: l, Right: r} }
	for text, want := range map[string]model.Role{
		"inout":                           {Kind: model.RoleInOut},
		"out late":                        {Kind: model.RoleOut, Late: true},
		"out device":                      {Kind: model.RoleOut, Element: model.MeansDevice},
		"out as(z_flags)":                 {Kind: model.RoleOut, Ref: "z_flags"},
		"memory async":                    {Kind: model.RoleMemory, Async: true},
		"slice address len(2) optional":   {Kind: model.RoleSlice, Len: "2", Optional: true, Element: model.MeansAddress},
		"out string(0x100) len(len)":      {Kind: model.RoleOutString, Size: &model.Expr{Number: 256}, Len: "len"},
		"out array(n) filled(got)":        {Kind: model.RoleOutArray, Size: name("n"), Filled: "got"},
		"out array(n) nonzero":            {Kind: model.RoleOutArray, Size: name("n"), Nonzero: true},
		"out sized(zSize) bytes":          {Kind: model.RoleOutSized, Ref: "zSize", Bytes: true},
		"out attribute(key, agent)":       {Kind: model.RoleOutAttribute, Ref: "key", Set: "agent"},
		"as(enum z_flags)":                {Kind: model.RoleAs, Ref: "enum z_flags"},
		"callback kept":                   {Kind: model.RoleCallback, Lifetime: model.UntilReleased},
		"callback(data, 1) once":          {Kind: model.RoleCallback, Ref: "data", DataIndex: 1, Lifetime: model.Once},
		"pinned min(a - b + c * (d - e))": {Kind: model.RolePinned, Size: op(op(name("a"), '-', name("b")), '+', op(name("c"), '*', op(name("d"), '-', name("e"))))},
	} {
		got, err := parseRole(text)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", text, err, diff)
		}
	}
}

func TestRoleFaults(t *testing.T) {
	for text, want := range map[string]string{
		"":                       "unknown role",
		"out lst(n)":             `did you mean "out list"?`,
		"slice":                  `"slice" needs len or min`,
		"strings optional":       `"strings" needs len`,
		"callback(data)":         "needs call or once or kept",
		"callback once kept":     "only one lifetime",
		"callback(data, x)":      "expected a position",
		"out string":             "write it as out string(size)",
		"attribute(key)":         `expected "," at ")"`,
		"device len(n)":          `nothing can follow "device"`,
		"string min(3)":          `"min" does not go with "string", which takes: len, optional`,
		"slice len(n) len(n)":    `"len" is repeated`,
		"slice len(n":            `expected ")" at the end`,
		"slice min(a % 2)":       `expected ")" at "%"`,
		"slice min(a +)":         "expected a number or a name",
		"out device address":     "exclude each other",
		"out as(z_flags) late":   "no other modifier",
		"as(two words)":          "not a C type's name",
		strings.Repeat("(", 1e5): "more than 200 words",
	} {
		if _, err := parseRole(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %q", text, err, want)
		}
	}
}

func TestAttributeTypes(t *testing.T) {
	for text, want := range map[string]model.AttributeType{
		"unsigned long long readonly": {Name: "unsigned long long", ReadOnly: true},
		"struct z_dim[Z_COUNT]":       {Name: "struct z_dim", LenFrom: "Z_COUNT"},
		"uint16_t [3]":                {Name: "uint16_t", Len: 3},
	} {
		if got, err := parseAttributeType(text); err != nil || got != want {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
}

func TestDialects(t *testing.T) {
	for pattern, want := range map[string]model.Dialect{
		" F ( _,ret , name,params,_)": {Macro: "F", Args: []model.ArgRole{"_", "ret", "name", "params", "_"}},
		"F(name, params...) optional returns const char *": {
			Macro: "F", Args: []model.ArgRole{"name", "params..."}, Optional: true, Returns: "const char *",
		},
		"F(name, params) returns int optional": {Macro: "F", Args: []model.ArgRole{"name", "params"}, Optional: true, Returns: "int"},
	} {
		got, err := ParseDialect(pattern)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", pattern, err, diff)
		}
	}
	for pattern, want := range map[string]string{
		"F":                                "write it as MACRO(roles)",
		"F(name, parms)":                   `did you mean "params"?`,
		"F(name, name)":                    "is repeated",
		"F(params..., name)":               "must be the last",
		"F(ret, name)":                     `needs "params"`,
		"F(ret, name, params) returns int": "exclude each other",
		"F(name) required":                 "can follow the bracket",
		"F(name, params) returns int; x":   "not a type",
	} {
		if _, err := ParseDialect(pattern); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", pattern, err, want)
		}
	}
}
