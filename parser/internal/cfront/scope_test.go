package cfront_test

import (
	"testing"

	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/parser/internal/cfront"
)

func tokens(t *testing.T, text string) []cfront.Token {
	t.Helper()
	unit, diags := cfront.Config{Target: model.LinuxAMD64}.Preprocess(cfront.Source{Name: "t.h", Text: []byte(text)})
	if diags.Failed() {
		t.Fatal(diags)
	}
	return unit.Tokens
}

// seeded returns a scope that knows only an API, as one made from a snapshot does.
func seeded(t *testing.T) (*cfront.Scope, *model.API) {
	t.Helper()
	scope := cfront.NewScope(&model.API{Target: model.LinuxAMD64})
	for _, declaration := range cfront.Split(tokens(t, "typedef struct ctx *Ctx; typedef int Id[4]; enum mode { FAST = 3 };")) {
		if err := scope.Declare(declaration); err != nil {
			t.Fatal(err)
		}
	}
	api := scope.API()
	return cfront.NewScope(api), api
}

func TestType(t *testing.T) {
	scope, api := seeded(t)
	for text, want := range map[string]string{
		"char const * const *":      "const char *const *",
		"long unsigned int long":    "unsigned long long",
		"signed":                    "int",
		"volatile Ctx":              "Ctx",
		"uint32_t (*)(Ctx, Id)":     "uint32_t (*)(Ctx, int *)",
		"enum mode (*)[FAST + 1]":   "enum mode (*)[4]",
		"void":                      "void",
		"Nothing *":                 "t.h:1:1: unknown type Nothing",
		"const Nothing":             "t.h:1:7: unknown type Nothing",
		"int x":                     "t.h:1:5: unexpected x in a type",
		"char * void":               "t.h:1:8: unexpected void",
		"short long":                "t.h:1:1: short long is not a type",
		"void (*)(int, Nothing *p)": "t.h:1:15: unknown type Nothing",
	} {
		var got string
		if typ, err := scope.Type(tokens(t, text)); err != nil {
			got = err.Error()
		} else {
			got = api.Spell(typ, "")
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestSignature(t *testing.T) {
	scope, api := seeded(t)
	for params, want := range map[string]string{
		"":                              "const char *f(void)",
		"void":                          "const char *f(void)",
		"Ctx c, size_t, char *v[], ...": "const char *f(Ctx c, size_t, char **v, ...)",
		"int n, float x[n]":             "const char *f(int n, float *x)",
		"Nothing":                       "t.h:1:1: unknown type Nothing",
		"int, Nothing":                  "t.h:1:6: unknown type Nothing",
		"int, void":                     "t.h:1:6: a parameter cannot be void",
		"int,":                          "t.h:1:1: a type is missing before )",
	} {
		var got string
		if sig, err := scope.Signature(tokens(t, "const char *"), tokens(t, params)); err != nil {
			got = err.Error()
		} else {
			got = api.SpellFunc(sig, "f")
		}
		if got != want {
			t.Errorf("(%s): got %q, want %q", params, got, want)
		}
	}
}
