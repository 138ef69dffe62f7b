package table

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/parser/header"
)

// sameC holds C that must mean the same as a table, as a header and to the C compiler. FN(ret, name, params) declares a function.
var sameC = map[string]string{
	"elifdef":                "#define B\n#ifdef A\nFN(int, zA, (void))\n#elifdef B\nFN(int, zB, (void))\n#else\nFN(int, zC, (void))\n#endif",
	"elifndef":               "#if 0\nFN(int, zA, (void))\n#elifndef B\nFN(int, zB, (void))\n#else\nFN(int, zC, (void))\n#endif",
	"push_macro":             "#define T long\n#pragma push_macro(\"T\")\n#undef T\n#define T char\nFN(T, zA, (T))\n#pragma pop_macro(\"T\")\nFN(T, zB, (T))",
	"pasted macro":           "#define T_8 long\n#define T(n) T_##n\nFN(T(8), zA, (void))",
	"pasted operand":         "#define N 8\ntypedef char tN;\ntypedef long t8;\n#define T(n) t##n\nFN(int, zA, (T(N)))",
	"pasted condition":       "#define ON_2 1\n#define ON(n) ON_##n\n#if ON(2)\nFN(int, zA, (void))\n#else\nFN(int, zB, (void))\n#endif",
	"pasted name":            "#define MINE(n) FN(int, z##n, (void))\nMINE(A) MINE(B)",
	"comma paste":            "#define MINE(n, ...) FN(int, n, (char,##__VA_ARGS__))\nMINE(zA) MINE(zB, long, short)",
	"named comma paste":      "#define MINE(n, rest...) FN(int, n, (char, ## rest))\nMINE(zA) MINE(zB, long, short)",
	"raw string":             "FN(int, zA, (void))\nconst char *const text = R\"x(\n#if { dir/*.h )\"\n)x\";\nFN(int, zB, (void)) /* */",
	"split macro":            "F\\\nN(int, zA, (void))",
	"keyword as an argument": "typedef long t_enum;\n#define T(k) t_##k\nFN(T(enum), zA, (void))",
	"line after an include":  "#define PART \"part.h\"\n#include PART\n#include \\\n<stddef.h>\n#if __LINE__ == 5\nFN(int, zA, (void))\n#else\nFN(int, zB, (void))\n#endif",
	"open bracket":           "#define OPEN (\n#if OPEN 1)\nFN(int, zA, (void))\n#else\nFN(int, zB, (void))\n#endif",
	"computed include":       "#define PART \"part.h\"\n#include PART\nFN(width, zA, (void))",
	"quoted include":         "#define Q(x) #x\n#include Q(part.h)\nFN(width, zA, (void))",
	"include_next":           "#include <next.h>\nFN(width, zA, (void))",
	"has_include":            "#if __has_include(\"part.h\") && !__has_include(<none.h>)\nFN(int, zA, (void))\n#else\nFN(int, zB, (void))\n#endif",
	"guard undone":           "#include \"guarded.h\"\n#undef GUARD\n#undef T\n#define T long\n#include \"guarded.h\"\nFN(T, zA, (void))",
	"split word":             "#define WI\\\nDE 1\n#if WIDE\nFN(long, zA, (void))\n#else\nFN(char, zA, (void))\n#endif",
	"spaced continuation":    "#define T unsigned \\ \n long\nFN(T, zA, (void)) // and \\ \nFN(int, zB, (void))",
	"line":                   "\n\n#if __LINE__ == 3\nFN(int, zA, (void))\n#else\nFN(int, zB, (void))\n#endif",
	"standard macro":         "#include <stdint.h>\n#if SIZE_MAX > UINT32_MAX\nFN(uint64_t, zA, (void))\n#else\nFN(uint32_t, zA, (void))\n#endif",
	"keywords":               "FN(__signed__ char, zA, (__const short *, __volatile__ long))",
	"mode":                   "typedef int wide __attribute((mode(DI)));\nFN(wide, zA, (wide))",
	"enums of a header":      "#include <enums.h>\nFN(small, zA, (enum large, enum usual))",
	"packing":                "#pragma pack(push, 2)\nstruct s { char c; long n; };\n#pragma pack(pop)\nFN(int, zA, (struct s))",
}

var sameCIncludes = map[string]string{
	"part.h":      "typedef short width;",
	"guarded.h":   "#ifndef GUARD\n#define GUARD\n#undef T\n#define T char\n#endif",
	"one/next.h":  "#include_next <next.h>",
	"two/next.h":  "typedef long width;",
	"one/enums.h": "typedef enum __attribute__((packed)) { S } small;\nenum { BITS = 40 };\nenum large { L = 1L << BITS };\nenum usual { U };",
}

// abiOf writes a function with the size of each value that it passes.
func abiOf(api *model.API, name string, sig *model.Signature) string {
	text := fmt.Sprint(name, " ", api.Size(sig.Result))
	for _, p := range sig.Params {
		text += fmt.Sprint(" ", api.Size(p.Type))
	}
	return text + "\n"
}

func asHeader(t *testing.T, file string, include []string) (abi string) {
	t.Helper()
	snapshot, diags := header.Parse(&model.Manifest{
		Prefixes: []string{"z"}, Targets: model.Targets[:1],
		Header: model.HeaderSettings{Files: []string{file}, Include: include, Defines: []string{"FN(r, n, p)=r n p;"}},
	}, false)
	if diags.Failed() {
		t.Fatal(diags)
	}
	for _, f := range snapshot.APIs[0].Funcs {
		abi += abiOf(snapshot.APIs[0], f.Name, f.Sig)
	}
	return abi
}

func TestSameCBindsAlike(t *testing.T) {
	for name, text := range sameC {
		t.Run(name, func(t *testing.T) {
			dir := writeFiles(t, sameCIncludes)
			file, expanded := filepath.Join(dir, "t.h"), filepath.Join(dir, "expanded.h")
			if err := os.WriteFile(file, []byte(text+"\n"), 0o600); err != nil {
				t.Fatal(err)
			}
			opts := options(t, "FN(ret, name, params)")
			opts.Include = []string{filepath.Join(dir, "one"), filepath.Join(dir, "two")}
			compiler := exec.CommandContext(t.Context(), cmp.Or(os.Getenv("CC"), "cc"), "-E", "-P", "-w", "-ffreestanding",
				"-DFN(r, n, p)=r n p;", "-I", opts.Include[0], "-I", opts.Include[1], "-o", expanded, file)
			if out, err := compiler.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
			want := asHeader(t, expanded, nil)
			if got := asHeader(t, file, opts.Include); got != want || !strings.HasPrefix(want, "z") {
				t.Errorf("as a header it gives\n%sand after the compiler's preprocessor\n%s", got, want)
			}
			table, diags := ScanFile(file, opts)
			resolved, more := table.Resolve(testSnapshot(t), "", nil)
			var got string
			for _, e := range resolved.Entries {
				got += abiOf(resolved.Snapshot.APIs[0], e.Name, e.Sig)
			}
			if got != want || diags != nil || more != nil {
				t.Errorf("as a table it gives\n%s%s%sand after the compiler's preprocessor\n%s", got, diags, more, want)
			}
		})
	}
}
