package table

import (
	"fmt"
	"strings"
	"testing"

	"github.com/symgen/symgen/model"
)

// numbered repeats a format for each i from 1, with the arguments i and i-1.
func numbered(n int, format string) string {
	var text strings.Builder
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&text, format+"\n", i, i-1)
	}
	return text.String()
}

func TestLimits(t *testing.T) {
	doubling := numbered(40, "#define A%d A%d A%[2]d")
	for name, c := range map[string]struct{ text, want string }{
		"exponential macro":       {doubling + "Z_FN(zA, A40)", "limit"},
		"exponential condition":   {doubling + "#if A40\n#endif\nZ_FN(zA)", "limit"},
		"exponential brackets":    {"#define A0 ((((((((\n" + doubling + "#if A14\nZ_FN(zA)\n#endif", "t.h:42:1"},
		"exponential paste":       {"#define C(a, b) a##b\n#define D0(x) C(x, x)\n" + numbered(40, "#define D%d(x) D%d(D0(x))") + "Z_FN(zA, D40(a))", "limit"},
		"exponential string":      {"#define A0 \"" + strings.Repeat("a", 1<<16) + "\"\n" + doubling + "A12 Z_FN(zA)", "limit"},
		"exponential typedef":     {"typedef int t0;\n" + numbered(40, "typedef void (*t%d)(t%d, t%[2]d);") + "Z_FN(zA, t40)", "limit"},
		"long chain of typedefs":  {"typedef int t0;\n" + numbered(5000, "typedef t%[2]d t%[1]d;") + "Z_FN(zA, t5000)", "more than 100 others"},
		"exponential struct":      {"struct s0 { int n; };\n" + numbered(40, "struct s%d { struct s%d a, b; };") + "Z_FN(zA, struct s40)", "limit"},
		"nested brackets":         {"Z_FN(zA, int " + strings.Repeat("(", 100_000), "brackets are nested deeper than the limit of 256"},
		"nested conditions":       {strings.Repeat("#if 1\n", 100_000), "t.h:257:1: #if is nested"},
		"long condition":          {"#if " + strings.Repeat("!", 100_000) + "1\n#endif", "limit of 10000 tokens"},
		"many stars":              {"Z_FN(zA, int " + strings.Repeat("*", 100_000) + ")", "limit"},
		"many tokens":             {strings.Repeat(";", 1<<21), "more tokens than the limit of 2000000"},
		"many entries":            {numbered(maxEntries+1, "Z_NAME(z%d_%d)"), "limit of 10000 entries"},
		"many lists and no entry": {numbered(5_000, "#define L%d(X) X(z%d)"), "no entries"},
	} {
		t.Run(name, func(t *testing.T) {
			if _, _, diags := read(t, c.text, options(t)); !diags.Failed() || !strings.Contains(diags.String(), c.want) {
				t.Errorf("got %.300s, want %s", diags, c.want)
			}
		})
	}
}

func TestUnusedExponentialMacroDoesNoHarm(t *testing.T) {
	expect(t, numbered(40, "#define A%d A%d A%[2]d")+"Z_NAME(zA)", "zA")
	expect(t, numbered(40, "#define P%d(x) P%d(x##x)")+"#define USE P40(a)\nZ_NAME(zA)", "zA")
}

func FuzzTable(f *testing.F) {
	f.Add(fixture(f, "plain.h"))
	f.Add(fixture(f, "wrapper.h"))
	f.Add("#define L(_) _(zA, int[2]) M(_)\n#define M(X) X(zB, enum e)\nL(Z_FN)\nZ_FULL(a, int, zC, DECL(t*), b)\ntypedef struct { } t;")
	f.Add("#pragma pack(2)\nenum e { N = 1 << 2 };\ntypedef struct s { enum e a[N]; union { int b:3; }; } t;\nZ_FN(zA, t, struct s *)")
	opts := options(f)
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(strings.NewReplacer("<z/z.h>", "", "/*", "", "*/", "", "// ", "").Replace(text), "/") && strings.Contains(text, "include") {
			t.Skip("it could read the machine's files")
		}
		_, resolved, diags := read(t, text, opts)
		entries := resolved.Entries
		if len(entries) == 0 && !diags.Failed() {
			t.Fatal("no entries and no error")
		}
		if strings.Count(diags.String(), "\n") != len(diags) {
			t.Fatalf("a message has several lines:\n%s", diags)
		}
		// The entries must be fit to stand in the API, once it has their opaque records.
		if len(entries) == 0 {
			return
		}
		api := resolved.Snapshot.APIs[0]
		for i, e := range entries {
			if !model.IsIdentifier(e.Name) {
				t.Fatalf("the name %q", e.Name)
			}
			if e.Sig == nil {
				continue
			}
			api.Funcs = append(api.Funcs, &model.Func{Decl: model.Decl{Name: fmt.Sprint("f", i)}, Sig: e.Sig})
			e.Sig.Walk(func(t *model.Type) {
				if t.Kind == model.KindRecord && api.Record(t.Name) == nil {
					api.Records = append(api.Records, &model.Record{Decl: model.Decl{Name: t.Name}, Opaque: true})
					api.Index()
				}
			})
		}
		if diags := api.Validate(); diags != nil {
			t.Fatal(diags)
		}
	})
}
