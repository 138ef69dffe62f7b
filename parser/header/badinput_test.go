package header_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/parser/header"
)

// chain returns first, and then n lines in which %[1]d is the line's number and %[2]d the one before.
func chain(first, format string, n int) string {
	var text strings.Builder
	text.WriteString(first + "\n")
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&text, format+"\n", i, i-1)
	}
	return text.String()
}

// refuses checks the first diagnostic, and that it came at a bounded cost. Allocation stands in for time and memory,
// since it does not depend on the machine's load.
func refuses(t *testing.T, m *model.Manifest, want string) {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	snapshot, diags := header.Parse(m, false)
	runtime.ReadMemStats(&after)
	if snapshot != nil || !diags.Failed() || !regexp.MustCompile(want).MatchString(diags[0].String()) {
		t.Errorf("got %.300q, want %q", diags, want)
	}
	if allocated := (after.TotalAlloc - before.TotalAlloc) >> 20; allocated > 1000 {
		t.Errorf("allocated %d MiB in all", allocated)
	}
}

func TestBadInput(t *testing.T) {
	many := func(text string) string { return strings.Repeat(text, 100_000) }
	doubling := chain("#define A0 1 +", "#define A%d A%[2]d A%[2]d", 60)
	brackets := chain("#define _B0 "+strings.Repeat("(", 200), "#define _B%d"+strings.Repeat(" _B%[2]d", 10), 3)
	for name, c := range map[string]struct{ text, want string }{
		"missing include":      {"\n#include \"absent.h\"", `lib.h:2:10: cannot find absent.h`},
		"cyclic include":       {"#include \"lib.h\"", `lib.h:1:10: .*lib.h includes itself`},
		"forking cycle":        {"#include \"lib.h\"\n#include \"lib.h\"", `lib.h:1:10: .*includes itself`},
		"empty include":        {"#define E\n#include E", `lib.h:\d+:\d+: `},
		"unclosed include":     {"#include <a", `lib.h:1:10: `},
		"#error":               {"/* a\n b */ #error don't", `lib.h:2:8: don.t`},
		"unclosed #if":         {"#if 1\nint f(void);", `lib.h:1:1: this #if is never closed`},
		"unclosed comment":     {"int x; /* y", `lib.h:1:8: this comment is never closed`},
		"unclosed call":        {"#define F(x) x\nF(int", `lib.h:2:1: unterminated argument list`},
		"bad #if":              {"\n#if 1 +\n#endif", `lib.h:2:9: this directive's expression`},
		"binary":               {"\x7fELF\x02\x01\x01\x00\x00\x00", `lib.h:1:5: this is a binary file`},
		"prose":                {"Dear reader, this is no header.", `lib.h:1:1: this declaration has no end`},
		"truncated":            {"int f(int a,", `lib.h:1:6: this \( is never closed`},
		"stray bracket":        {"int f(void));", `lib.h:1:12: unexpected \)`},
		"unknown type":         {"int f(int a,\n  thing_t *b);", `lib.h:2:3: unknown type thing_t`},
		"missing semicolon":    {"int f(void)\nint g(void);", `lib.h:\d:\d+: unexpected`},
		"keyword after star":   {"char * int f(void);", `lib.h:1:8: unexpected int`},
		"contains itself":      {"struct s { struct s x; };", `lib.h:1:21: the size of struct s is not known`},
		"huge array":           {"typedef int a[1L << 30][1L << 30];", `lib.h:1:\d+: this type is larger`},
		"exponential, used":    {doubling + "int x[A60 1];", `lib.h:62:7: macros expand beyond`},
		"exponential in #if":   {doubling + "#if A60 1\n#endif", `lib.h:62:5: macros expand beyond`},
		"exponential pasting":  {chain("#define P0(x) x", "#define P%d(x) P%[2]d(x##x)", 60) + "int P60(a);", `lib.h:62:8: macros copy`},
		"pasting by a name":    {chain("#define P0(x) x", "#define P%d(x) P%[2]d(x##x)", 60) + "#define A P60(a)\nint A;", `lib.h:63:5: the macro A is over`},
		"exponential quoting":  {"#define Q(x) #x\n#define S(x) Q(x)\nchar *s = " + strings.Repeat("S(", 60), `lib.h:3:\d+: macros copy`},
		"brackets":             {"int x[" + many("(") + "1" + many(")") + "];", `lib.h:1:263: brackets are nested`},
		"braces":               {many("struct {"), `lib.h:1:2056: brackets are nested`},
		"brackets in #if":      {"#if " + many("(") + "\n#endif", `lib.h:1:\d+: .*limit`},
		"brackets from macros": {brackets + "int x = _B3;", `lib.h:\d:\d+: .*limit`},
		"the same in #if":      {brackets + "#define _C _B3 _B3 _B3\n#if _C\n#endif", `lib.h:\d:\d+: .*limit`},
		"too many tokens":      {many(strings.Repeat("a,", 20) + "\n"), `lib.h:50001:2: .* more tokens`},
		"nested calls":         {"#define F(x) x\n" + many("F("), `lib.h:2:514: brackets are nested`},
		"nested #if":           {many("#if 1\n"), `lib.h:257:1: #if is nested`},
		"unary chain":          {"enum { A = " + many("- ") + "1 };", `lib.h:1:\d+: this expression .* limit`},
		"stars":                {"int " + many("*") + "p;", `lib.h:1:\d+: this expression .* limit`},
		"typedef chain":        {chain("typedef int t0;", "typedef t%[2]d t%[1]d;", 10_000), `lib.h:258:\d+: this type is nested`},
	} {
		t.Run(name, func(t *testing.T) { refuses(t, written(t, c.text), c.want) })
	}
}

func TestBadFiles(t *testing.T) {
	refuses(t, manifest("absent.h"), `^absent.h:1:1: cannot read the file`)
	refuses(t, written(t, `#include "data.h"`, "data.h", "int x;\n\x00\x01\x02"), `data.h:2:1: this is a binary file`)
	if filepath.IsAbs(os.DevNull) {
		refuses(t, written(t, "#include <"+os.DevNull+">"), `lib.h:1:10: .*not a regular file`)
	}
	var forks []string
	for i := range 40 {
		forks = append(forks, fmt.Sprintf("%d.h", i), strings.Repeat(fmt.Sprintf("#include \"%d.h\"\n", i+1), 2))
	}
	refuses(t, written(t, `#include "0.h"`, append(forks, "40.h", "")...), `\.h:\d:10: files are included more often`)
}

func FuzzParse(f *testing.F) {
	seeds, _ := filepath.Glob(testdata + "/*.h")
	for _, seed := range seeds {
		text, err := os.ReadFile(seed)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		m := written(t, text)
		m.Targets = model.Targets[:1]
		snapshot, diags := header.Parse(m, true)
		if (snapshot == nil) != diags.Failed() {
			t.Fatalf("the snapshot and the diagnostics disagree: %s", diags)
		}
		if snapshot != nil {
			if _, diags := model.ReadSnapshot("api.json", snapshot.Marshal()); diags.Failed() {
				t.Fatal(diags)
			}
		}
	})
}
