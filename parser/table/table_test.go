package table

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/parser/manifest"
)

const snapshot = `{"format":1,"targets":["linux/amd64"],
"typedefs":[{"name":"z_status","type":"int"},{"name":"z_ctx","type":"record z_ctx_st*"},
	{"name":"z_propsR2","type":"record z_props_st"},{"name":"z_id","type":"char[16]"}],
"records":[{"name":"z_ctx_st","opaque":true},{"name":"z_props_st","size":4,"align":4,"fields":[{"name":"n","type":"int","offset":0}]}],
"renames":[{"name":"z_props","to":"z_propsR2"}]}`

func testSnapshot(t testing.TB) *model.Snapshot {
	t.Helper()
	s, diags := model.ReadSnapshot("api.json", []byte(snapshot))
	if diags != nil {
		t.Fatal(diags)
	}
	return s
}

func options(t testing.TB, more ...string) Options {
	t.Helper()
	opts := Options{
		Defines: []string{"Z_VERSION=200", "Z_ON"},
		Prelude: "#define Z_VERSION 1\ntypedef void *z_comm; typedef lost_t unused_t; typedef long z_status;",
	}
	for _, pattern := range append(more,
		"Z_FN(name, params...)", "Z_OPT(name, params...) optional", "Z_STR(name, params...) returns const char *",
		"Z_FULL(_, ret, name, params, _)", "Z_NAME(name)", "Z_SINCE(name, version)", "Z_AS(name, symbol)",
	) {
		d, err := manifest.ParseDialect(pattern)
		if err != nil {
			t.Fatal(err)
		}
		opts.Dialects = append(opts.Dialects, d)
	}
	return opts
}

// read returns a table's entries, one on a line, and all diagnostics.
func read(t testing.TB, text string, opts Options) (string, Resolved, model.Diagnostics) {
	t.Helper()
	table, diags := Scan("t.h", []byte(text), opts)
	if len(table.Entries()) == 0 {
		return "", Resolved{}, diags
	}
	resolved, more := table.Resolve(testSnapshot(t), "z_status", nil)
	api, entries := resolved.Snapshot.APIs[0], resolved.Entries
	var lines []string
	for _, e := range entries {
		line := e.Name
		if e.Sig != nil {
			line = api.SpellFunc(e.Sig, e.Name)
		}
		if e.Version != 0 || e.Symbol != "" {
			line += fmt.Sprintf(" %d %s", e.Version, e.Symbol)
		}
		if e.Optional {
			line += " optional"
		}
		lines = append(lines, strings.TrimSpace(line))
	}
	return strings.Join(lines, "\n"), resolved, append(diags, more...)
}

func fixture(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile("../../testdata/tables/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func expect(t *testing.T, text, want string, dialects ...string) []model.Entry {
	t.Helper()
	got, resolved, diags := read(t, text, options(t, dialects...))
	if got != want || diags != nil {
		t.Errorf("%s\ngave\n%s\n%swant\n%s", text, got, diags, want)
	}
	return resolved.Entries
}

func TestAsPeopleSaveIt(t *testing.T) {
	const want = `z_status zOpen(z_ctx *, const char *, unsigned int)
z_status zRead(z_ctx, void *, size_t, _Bool *)
z_status zFlush(void)
z_status zWalk(z_ctx, int (*)(z_propsR2 *, void *), ...) optional
const char *zText(z_status)`
	clean := fixture(t, "plain.h")
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	var wide []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + replace("\n", "\r\n"))) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for _, text := range []string{
		clean, string(wide), "\ufeff" + clean, strings.TrimSpace(clean),
		replace("\n", "\r\n"), replace("common", "caf\xe9"), replace(" ", "\t"), replace(", ", ",\u00a0"),
		replace(")\n", ");\n"), replace(")\n", "),\n"), replace(", ", " /* a, (b */, "), replace(",\n", ", // it's )\n"),
		replace(",\n", ", \\ \n"), replace("zFlush", "zFlush, void"), replace("(z", " (z"),
		"| " + strings.TrimSuffix(replace("\n", " |\n| "), "| "),
	} {
		var lines []int
		for _, e := range expect(t, text, want) {
			lines = append(lines, e.Pos.Line)
		}
		if !slices.Equal(lines, []int{2, 3, 5, 6, 7}) {
			t.Errorf("%q: the entries are on lines %v", text, lines)
		}
	}
}

func TestOtherCodeDoesNoHarm(t *testing.T) {
	opts := options(t)
	opts.Unneeded = []string{"checks.h"}
	got, _, diags := read(t, fixture(t, "wrapper.h"), opts)
	if got != "z_status zSubmit(const queue_t queue, queue_rec **next)\nz_status zPoll(void)\nzNew" || diags != nil {
		t.Errorf("got %s\n%s", got, diags)
	}
}

func TestEntries(t *testing.T) {
	for text, want := range map[string]string{
		"Z_FULL(ON, void *, zA, DECL(int n, z_comm c), ARGS(n, c))":                                  "void *zA(int n, void *c)",
		"#define DECL(...) __VA_ARGS__\n#define ON 1,\nZ_FULL(ON, int, zA, DECL(int, int), DECL(,))": "int zA(int, int)",
		"Z_FULL(, long unsigned int, zA, (), )":                                                      "unsigned long zA(void)",

		"Z_SINCE(zA, 2000) Z_SINCE(zA, Z_VERSION)":                                     "zA 2000\nzA 200",
		"#define zA zA_v2\n#define MINE(n) Z_NAME(z##n)\nMINE(A)":                      "zA",
		"#define MINE(n) Z_AS(n, #n \"_v2\")\nMINE(zA)":                                "zA 0 zA_v2",
		"zA\n\n# if added, see src/*.c\nzB // too\n":                                   "zA optional\nzB optional",
		`Z_AS(zA, "zA_v2") Z_AS(zB, zB_v3)`:                                            "zA 0 zA_v2\nzB 0 zB_v3",
		"#define zA zA_v2\n#define N unsigned\nZ_FN(zA, N)":                            "z_status zA(unsigned int)",
		"#include <fcntl.h>\n#ifdef O_CLOEXEC\nZ_FN(zA, mode_t)\n#endif":               "z_status zA(unsigned int)",
		"Z_FN(zA, const z_id id, int m[][3], void f(int))":                             "z_status zA(const char *id, int (*m)[3], void (*f)(int))",
		"Z_FN(zA, struct other *, z_props_st, std::size_t)":                            "z_status zA(struct other *, struct z_props_st, size_t)",
		"typedef int z_comm;\nZ_FN(zA, z_comm)":                                        "z_status zA(z_comm)",
		"typedef enum { A } e; typedef struct { e a; } s;Z_FN(zA,e,s*)":                "z_status zA(e, s *)",
		"Z_FN(zA,\n#if Z_ON\nint\n#else\nlong\n#endif\n)":                              "z_status zA(int)",
		"#ifndef Z_FN\n#error define it\n#endif\nZ_FN(zA)":                             "z_status zA(void)",
		"#if LOST(1, 2)\nint x;\n#endif\nZ_FN(zA)":                                     "z_status zA(void)",
		"#if 0\ndon't \"\nZ_FN(zB\n#endif\nZ_FN(zA)":                                   "z_status zA(void)",
		"#define MINE(n, ...) Z_FN(z##n##Ex, __VA_ARGS__)\nMINE(A, int)\nMINE(, char)": "z_status zAEx(int)\nz_status zEx(char)",
	} {
		expect(t, text, want)
	}
}

func TestRestIsIgnored(t *testing.T) {
	expect(t, "MY(a, zA) MY(b, zB, lost_t, 1 + 2)", "zA\nzB", "MY(_, name, _...)")
}

func TestUndecidedConditionAroundAType(t *testing.T) {
	got, _, diags := read(t, "#if 1 LOST\ntypedef long t;\n#else\ntypedef char t;\n#endif\nZ_FN(zA, t)", options(t))
	if got != "z_status zA(t)" || !strings.HasPrefix(diags.String(), "t.h:1:1: warning: cannot tell whether this condition holds") {
		t.Errorf("got %s\n%s", got, diags)
	}
}

func TestLists(t *testing.T) {
	const list = "#define LIST(_) \\\n  _(zA) \\\n  _(zB)\n"
	entries := expect(t, list, "zA\nzB", "LIST(name)")
	if len(entries) == 2 && entries[1].Pos.String() != "t.h:3:3" {
		t.Errorf("zB is at %s", entries[1].Pos)
	}
	expect(t, list, "zA\nzB", "_(name)")
	expect(t, list+"#define LOAD(n) load(#n);\nLIST(LOAD)\nLIST(Z_NAME)\nLIST(Z_NAME)\n#undef LIST", "zA\nzB")
	expect(t, "#define LIST Z_NAME(zA); Z_NAME(zB);", "zA\nzB")
	expect(t, "#define LIST(A, B) A(zA) B(zB, int)\nLIST(Z_NAME, Z_OPT)", "zA\nz_status zB(int) optional")
	expect(t, "#if Z_ON\n#define LIST(_) _(zA)\n#else\n#define LIST(_) _(zB)\n#endif", "zA", "LIST(name)")
	expect(t, "#define ALL(X) LIST(X) X(zC)\n"+list, "zA\nzB\nzC", "ALL(name)")
}

func TestFaults(t *testing.T) {
	for text, want := range map[string]string{
		"":                         "empty-table t.h:1:1: the table has no entries",
		"#if NO\nZ_FN(zA)\n#endif": "empty-table t.h:1:1: the table has no entries; a condition leaves out the one at t.h:2:1",
		"#include \"part.h\"":      `empty-table t.h:1:1: the table has no entries; the likely cause is an include that was not found ("part.h"`,
		"#if CONFIG\n#define A\n#endif\n#if HAS_Z\nMY(zA)\n#endif": "empty-table t.h:1:1: the table has no entries; if they are behind the condition at t.h:4:1, give -D HAS_Z",
		"Z_FN(zA, int\nZ_FN(zB)":                                   "input t.h:1:1: the entry is cut short",
		"Z_FN(zA)\n Z_FN(zB, int":                                  "input t.h:2:2: the entry is cut short",
		"Z_FN(zA)\nZ_FN zB, int)":                                  `input t.h:2:1: Z_FN is not followed by "("`,
		"Z_FN(zA)\nZ_FU":                                           "input t.h:2:1: the table ends in the middle of an entry",
		"Z_FN(zA)\n/* Z_FN(zB)":                                    "input t.h:2:1: this comment is never closed",
		"#if 1\nZ_FN(zA)":                                          "input t.h:1:1: this #if is never closed",
		"#if 1 LOST\nZ_FN(zA)\n#endif":                             "input t.h:1:1: cannot tell whether this condition holds",
		"Z_FN(zA)\n#if 1 +\nZ_FN(zB)\n#endif":                      "input t.h:2:1: cannot tell whether this condition holds",
		"Z_FN(zA)\n#define N 1\n#include N":                        "input t.h:",
		"Z_FN(zA)\n#endif":                                         "input t.h:2:1: #endif has no #if",
		"Z_FN(zA, int @)":                                          "input t.h:1:1: zA: ",
		"Z_FN(zA)\n#error too old":                                 `input t.h:2:1: #error "too old"`,
		"Z_FN(z A)":                                                `input t.h:1:1: "z A" is not a symbol's name`,
		`Z_NAME("a\n//go:embed")`:                                  "input t.h:1:1: \"a\\\\n//go:embed\" is not a symbol's name",
		"Z_NAME(zA, int)":                                          "input t.h:1:1: the entry has 2 arguments, not 1; an entry is written Z_NAME(name)",
		"Z_SINCE(zA, new)":                                         `input t.h:1:1: the version "new" is not a number`,
		"Z_FULL(a, int, zA, int, b)":                               `input t.h:1:1: the parameters "int" are not in brackets`,
		"Z_FN(zA, int int)":                                        "input t.h:1:1: zA: int int is not a type",
		"Z_FN(zA, int a, int a)":                                   "input t.h:1:1: zA: two parameters are named a",
		"Z_FN(zA, int,, int)":                                      "input t.h:1:1: zA: a type is missing before ,",
		"Z_FN(zA, z_cxt *)":                                        "unknown-type t.h:1:1: zA: unknown type z_cxt (did you mean z_ctx?)",
		"#include <y.h>\nZ_FN(zA, unused_t)":                       "unknown-type t.h:2:1: zA: unknown type lost_t; the likely cause is an include",
		"Z_FN(zA, enum lost)":                                      "unknown-type t.h:1:1: zA: unknown type enum lost",
		"\nenum e { A = LOST };\nZ_FN(zA, enum e)":                 "input t.h:2:1: this enum cannot be read: LOST is not a constant",
		"typedef enum lost e; Z_FN(zA, e)":                         "unknown-type t.h:1:1: unknown type enum lost",
		"Z_FN(zA, struct other)":                                   "unknown-type t.h:1:1: zA: struct other is passed by value",
		"typedef a b; typedef b a; Z_FN(zA, a)":                    "input t.h:1:27: zA: the typedef a refers to itself",
		"Z_FN(zA, int)\nZ_FN(zA, long)":                            "conflict t.h:2:1: zA is z_status zA(long) here, but z_status zA(int) at t.h:1:1",
		"Z_FN(zA)\nZ_FM(zB, int)":                                  "unknown-macro t.h:2:1: Z_FM looks like an entry",
		"\x7fELF\x02\x01\x00":                                      "input t.h:1:5: this is a binary file",
	} {
		_, _, diags := read(t, text, options(t))
		if len(diags) != 1 || !diags.Failed() || !strings.HasPrefix(fmt.Sprint(diags[0].Code, " ", diags[0]), want) {
			t.Errorf("%s\ngave %swant %s", text, diags, want)
		}
	}
}

func TestAllFaultsInOneRun(t *testing.T) {
	got, _, diags := read(t, "Z_FN(zA, one, two *)\nZ_FN(zB, int\nZ_FN(zC)\nZ_FN(zD, three)", options(t))
	if got != "z_status zC(void)" || len(diags) != 4 {
		t.Errorf("got %s\n%s", got, diags)
	}
}

func TestRepeatIsDropped(t *testing.T) {
	got, _, diags := read(t, "Z_OPT(zA, uint32_t n)\nZ_FN(zA, const unsigned)", options(t))
	if got != "z_status zA(uint32_t n)" || diags.String() != "t.h:2:1: warning: zA is repeated; it is first at t.h:1:1\n" {
		t.Errorf("got %s\n%s", got, diags)
	}
}

func TestUnknownMacroGetsAProposalThatWorks(t *testing.T) {
	for text, want := range map[string]string{
		"MY(zA, int)\nMY(zB)":                         "MY(name, params...)",
		"MY(z_status, zA, (int n));":                  "MY(ret, name, params)",
		"MY(int, zA, z_ctx, int) MY(void, zB)":        "MY(ret, name, params...)",
		"MY(ON, int, zA, DECL(int n), ARGS(n))":       "MY(_, ret, name, params, _)",
		"#define MY(a, b) extern int a\nMY(zA, 200);": "MY(name, version)",
		"#define MY(X) X(zA) X(zB)":                   "MY(name)",
	} {
		_, _, diags := read(t, text, options(t))
		if last := diags[len(diags)-1]; last.Severity != model.Error || !strings.HasSuffix(last.Message, "--macro '"+want+"'") {
			t.Errorf("%s\ngave %swant %s", text, diags, want)
		}
		if got, _, diags := read(t, text, options(t, want)); !strings.Contains(got, "zA") || diags != nil {
			t.Errorf("%s\nwith %s gave %s\n%s", text, want, got, diags)
		}
		if _, _, diags := read(t, text+"\nZ_FN(zC)", options(t)); len(diags) != 1 || diags[0].Severity != model.Warning {
			t.Errorf("%s\nbeside an entry gave %s", text, diags)
		}
	}
}

func writeFiles(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "é dir")
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestIncludes(t *testing.T) {
	dir := writeFiles(t, map[string]string{
		"t.h":       "#include <z/z.h>\n#include \"my part.h\"\n#undef Z_FN\n#include \"my part.h\"\nLIST(Z_NAME)",
		"my part.h": "\r\nZ_FN(zA, z_len)",
		"inc/z/z.h": "#ifndef Z_H\n#define Z_H\n#include \"z.h\"\n#include <plain.h>\n#define zA zA_v2\n" +
			"typedef short z_len;\n#define LIST(_) _(zB)\n#endif",
		"inc/plain.h": "#error wrong platform\nint f(void);",
	})
	opts := options(t)
	opts.Include = []string{filepath.Join(dir, "inc")}
	table, diags := ScanFile(filepath.Join(dir, "t.h"), opts)
	resolved, more := table.Resolve(testSnapshot(t), "", func(e model.Entry) bool { return e.Macro == "Z_FN" })
	entries := resolved.Entries
	if len(table.Entries()) != 2 || len(entries) != 1 || diags != nil || more != nil {
		t.Fatalf("got %v\n%s%s", table.Entries(), diags, more)
	}
	if e := entries[0]; resolved.Snapshot.APIs[0].SpellFunc(e.Sig, e.Name) != "int zA(short)" || e.Pos.String() != filepath.Join(dir, "my part.h")+":2:1" {
		t.Errorf("got %+v", e)
	}
	table, _ = Scan(filepath.Join(dir, "u.h"), []byte("#include <plain.h>\n#include \"my part.h\"\n#include <lost.h>"), opts)
	if got := table.Includes(); !slices.Equal(got, []string{filepath.Join(dir, "inc", "plain.h")}) {
		t.Errorf("the includes are %q", got)
	}
}

func TestMissingIncludes(t *testing.T) {
	for text, want := range map[string]string{
		"\n#include \"part.h\"":                            `t.h:2:10: warning: cannot find "part.h", so any entries in it are left out`,
		"#define PART \"part.h\"\n#include PART":           `t.h:2:10: warning: cannot find "part.h"`,
		"#include NO_SUCH_MACRO":                           `t.h:1:10: warning: cannot find "NO_SUCH_MACRO"`,
		"#include <time.h>\n#include \"my/time.h\"":        `t.h:2:10: warning: cannot find "my/time.h"`,
		"#include \"../../up.h\"":                          `t.h:1:10: warning: cannot find "../../up.h"`,
		"#include \"/no/such.h\"":                          `t.h:1:10: warning: cannot find "/no/such.h"`,
		"#include <cfg.h>\n#if HAS_B\nZ_FN(zB)\n#endif":    `t.h:1:10: warning: cannot find "cfg.h", so HAS_B, which decides on entries at t.h:2:1,`,
		"#include <z.h>\n#if Z_VERSION\nZ_FN(zB)\n#endif":  "",
		"#include <stdint.h>\n#if HAS_B\nZ_FN(zB)\n#endif": "",
		"#if 0\n#include \"part.h\"\n#endif":               "",
	} {
		_, _, diags := read(t, text+"\nZ_FN(zA)", options(t))
		if len(diags) != min(len(want), 1) || !strings.HasPrefix(diags.String(), want) || want != "" && diags[0].Code != model.CodeMissingInclude {
			t.Errorf("%s\ngave %swant %s", text, diags, want)
		}
	}
}

func TestIncludeCountsAsTheDirectiveInEffectHasIt(t *testing.T) {
	dir := writeFiles(t, map[string]string{
		"t.h":       "#include <time.h>\n#if 0\n#include <my/time.h>\n#endif\n#include \"my/time.h\"\nZ_FN(zA, own *)",
		"my/time.h": "typedef struct { int n; } own;",
	})
	table, diags := ScanFile(filepath.Join(dir, "t.h"), options(t))
	if resolved, more := table.Resolve(testSnapshot(t), "", nil); diags != nil || more != nil || resolved.Snapshot.APIs[0].Typedef("own") == nil {
		t.Errorf("the type of a file in quotes is not bound by its name\n%s%s", diags, more)
	}
}

func TestCyclicInclude(t *testing.T) {
	dir := writeFiles(t, map[string]string{"a.h": "Z_FN(zA)\n#include \"b.h\"", "b.h": "#include \"a.h\""})
	if _, diags := ScanFile(filepath.Join(dir, "a.h"), options(t)); !strings.Contains(diags.String(), "a.h includes itself") {
		t.Errorf("got %s", diags)
	}
}
