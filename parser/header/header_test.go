package header_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/parser/header"
)

const (
	testdata = "../../testdata/headers"
	private  = "its name starts with an underscore, so it is taken only for a table's entry or a manifest's keep"
)

func manifest(file string, prefixes ...string) *model.Manifest {
	return &model.Manifest{Prefixes: prefixes, Header: model.HeaderSettings{Files: []string{file}, Include: []string{testdata}}}
}

// written returns a manifest for lib.h, in a new folder with the other files, which come as a name and a text each.
func written(t *testing.T, text string, others ...string) *model.Manifest {
	t.Helper()
	folder := t.TempDir()
	files := append([]string{"lib.h", text}, others...)
	for i := 0; i < len(files); i += 2 {
		if err := os.WriteFile(filepath.Join(folder, files[i]), []byte(files[i+1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return &model.Manifest{Header: model.HeaderSettings{Files: []string{filepath.Join(folder, "lib.h")}}}
}

func parse(t *testing.T, m *model.Manifest) *model.Snapshot {
	t.Helper()
	snapshot, diags := header.Parse(m, true)
	if len(diags) > 0 {
		t.Fatal(diags)
	}
	return snapshot
}

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func names[D model.Declaration](decls []D) string {
	var list []string
	for _, d := range decls {
		list = append(list, d.Declared().Name)
	}
	return strings.Join(list, " ")
}

func reasons(api *model.API) map[string]string {
	found := map[string]string{}
	for _, skipped := range api.Skipped {
		found[skipped.Name] = skipped.Reason
	}
	return found
}

func TestFunctions(t *testing.T) {
	m := manifest("functions.h", "lib")
	m.Header.Keep, m.Header.Exclude = []string{"*Kept", "*Hidden"}, []string{"*Excluded"}
	api := parse(t, m).APIs[0]
	var got []string
	for _, f := range api.Funcs {
		got = append(got, api.SpellFunc(f.Sig, f.Name)+map[bool]string{true: " deprecated"}[f.Deprecated])
	}
	for _, r := range api.Renames {
		got = append(got, r.Name+" -> "+r.To)
	}
	expect(t, "functions", got, []string{
		"int libOpen_v2(libProps_v2 *props)",
		"int libNoPrototype(void)",
		"void libDecays(const int (*m)[3], Visitor *visit, char *name)",
		"void (*libSignal(int, void (*handler)(int)))(int)",
		"void libThroughTypedef(const char *const *names)",
		"int libPrint(FILE *out, const char *format, ...)",
		"int libPrintList(const char *format, va_list args)",
		"long double libPrecise(void)",
		"int libStat64(void)",
		"int libOld(void) deprecated",
		"int libOlder(void) deprecated",
		"int libCurrent(void)",
		"int otherKept(void)",
		"void libClose(struct libAccount *account)",
		"libStat -> libStat64", "libProps -> libProps_v2", "libOpen -> libOpen_v2",
	})
	expect(t, "typedefs", names(api.Typedefs), "FILE Visitor libProps_v2")
	expect(t, "variable", api.Spell(api.Var("libVersion").Type, ""), "const char []")
	expect(t, "a record that failed is opaque", api.Record("libAccount").Opaque, true)
	expect(t, "skipped", reasons(api), map[string]string{
		"_libHidden": private,
		"libError":   "it is a thread-local variable",
		"libInline":  "it is a static or inline function, which the library does not export",
		"libMoney":   "the type _Decimal64 is not supported",
		"libAccount": "it needs libMoney, which is left out: the type _Decimal64 is not supported",
		"libBalance": "it needs libMoney, which is left out: the type _Decimal64 is not supported",
	})
}

func TestNamesWithAnUnderscore(t *testing.T) {
	m := written(t, `#ifndef _LIB_H
		#define _LIB_H 1
		#define _DARWIN_C_SOURCE 1
		#define __lib_cold 1
		#define _LIB_API extern
		#define _LIB_MAX 3
		enum { _LIB_A };
		typedef struct _lib_needed { int n; } lib_t;
		typedef int _lib_spare;
		extern int _lib_count;
		int _lib_open(void), __other(void), lib_close(lib_t *);
		#endif`)
	for prefixes, want := range map[string][]string{
		"":         {"lib_close", "_lib_spare _lib_open __other _lib_count _LIB_MAX _LIB_A"},
		"lib":      {"lib_close", "_lib_spare _lib_open _lib_count _LIB_MAX _LIB_A"},
		"lib _lib": {"_lib_open lib_close", ""},
	} {
		m.Prefixes = strings.Fields(prefixes)
		api := parse(t, m).APIs[0]
		expect(t, "bound and listed with the prefixes "+prefixes, []string{names(api.Funcs), names(api.Skipped)}, want)
	}
}

func TestLegacyPassAndVersions(t *testing.T) {
	m := manifest("variants.h", "lib")
	m.VariantSuffixes, m.Version.Macros = []string{"_v#"}, []string{"LIB_VERSION"}
	m.Header.LegacyDefines, m.Header.Exclude = []string{"LIB_INTERNAL"}, []string{"*_ptsz"}
	m.Header.SinceFile, m.Header.SincePattern = "variants_since.h", "PFN_{name}_v{version}"
	snapshot := parse(t, m)
	expect(t, "versions", snapshot.Versions, map[string]int64{"LIB_VERSION": 3020})
	for _, api := range snapshot.APIs {
		var got []string
		for _, f := range api.Funcs {
			got = append(got, fmt.Sprint(f.Name, " ", f.Since))
		}
		expect(t, "functions", got, []string{"libAlloc_v2 3020", "libInit 1000", "libAlloc 900"})
		expect(t, "typedefs", names(api.Typedefs), "libWord libAddress_v1")
		expect(t, "skipped", reasons(api), map[string]string{"libPeek": "it needs libWord, which the legacy defines declare differently"})
	}
}

func TestOwnHeaders(t *testing.T) {
	m := manifest("own/lib.h")
	m.Header.Include = append(m.Header.Include, testdata+"/dependency")
	snapshot, diags := header.Parse(m, false)
	expect(t, "diagnostics", filepath.ToSlash(diags.String()),
		testdata+"/dependency/dependency.h:1:10: warning: cannot find absent.h, so it is read as empty\n")
	api := snapshot.APIs[0]
	expect(t, "taken", []string{names(api.Funcs), names(api.Typedefs), names(api.Consts), names(api.Skipped)},
		[]string{"quoted angled lib_open", "dep_handle", "", ""})

	m.Header.Empty = []string{"absent.h"}
	parse(t, m)
}

func TestSystemFolderIsNotTheLibrarys(t *testing.T) {
	m := written(t, "#include <lib_extra.h>\n#include <other.h>\n#include <stdio.h>\n",
		"lib_extra.h", "int extra(void);", "other.h", "int other(void);", "stdio.h", "#error the built-in one wins")
	expect(t, "functions", names(parse(t, m).APIs[0].Funcs), "extra")
}

func TestTargetThatFails(t *testing.T) {
	m := written(t, "#ifdef _WIN32\n#include <windows.h>\n#endif\nint f(void);\n")
	snapshot, diags := header.Parse(m, false)
	if len(snapshot.APIs) != 2 || !strings.Contains(diags.String(), "lib.h:2:10: warning: windows/amd64 is left out: cannot find windows.h") {
		t.Errorf("got %d targets and %s", len(snapshot.APIs), diags)
	}
	m.Targets = model.Targets
	if snapshot, diags = header.Parse(m, false); snapshot != nil || !diags.Failed() {
		t.Errorf("a target that was asked for was dropped: %s", diags)
	}
}

func TestDocs(t *testing.T) {
	api := parse(t, manifest("comments.h")).APIs[0]
	fields, side := api.Record("point.").Fields, api.Enum("side")
	expect(t, "docs", []string{
		api.Func("open_it").Doc, api.Func("bare").Doc, api.Func("undocumented").Doc, api.Typedef("point").Doc,
		fields[0].Doc, fields[1].Doc, fields[2].Doc, side.Doc, side.Values[0].Doc, side.Values[1].Doc, api.Consts[0].Doc,
	}, []string{
		"Opens it.\n\n    indented", "After it.", "", "A point,\nin two lines.",
		"Across.", "Down.", "Deep,\nvery.", "Sides.", "", "Not left.", "The most.",
	})
	plain, _ := header.Parse(manifest("comments.h"), false)
	expect(t, "without docs", plain.APIs[0].Func("open_it").Doc, "")
}

func TestSavedAnyWay(t *testing.T) {
	const clean = "#define A \\\n 1\n#if 0\nit isn't C\n#endif\nint f(int x);\n"
	want := string(parse(t, written(t, clean)).Marshal())
	elsewhere := written(t, clean).Header.Files[0]
	for name, text := range map[string]string{
		"CRLF and a BOM":   "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":           "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00",
		"Latin-1":          "/* caf\xe9 */" + strings.TrimSpace(clean),
		"stray semicolons": ";" + "\n" + clean + ";;",
		"absolute include": "#include \"" + filepath.ToSlash(elsewhere) + "\"",
	} {
		expect(t, name, string(parse(t, written(t, text)).Marshal()), want)
	}
}
