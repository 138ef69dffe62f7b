package main

import (
	"path/filepath"
	"strings"
	"testing"
)

const faultyTable = `CU_PFN_DECL(cuInit, int)
CU_PFN_DECL(cuMemFree, CUdeviceptr)
NCCL_PFN_DECL(ncclCommCount, ncclComm_t)
NCCL_PFN_DECL(ncclGroupEnnd, void)
CU_PFN_DECL(cuInit, int)
`

func TestVet(t *testing.T) {
	scratch(t, files{"t.h": faultyTable, "warnings.h": "CU_PFN_DECL(cuInit, int)", "good.h": "CU_PFN_DECL(cuInit, unsigned)"})
	equal(t, "findings", findings(t, exitInput, "--table", "t.h"), []string{
		"1 warning loose-match cuInit", "2 warning plain-export cuMemFree", "3 error mismatch ncclCommCount",
		"4 warning unknown-name ncclGroupEnnd", "5 warning duplicate cuInit",
	})
	out := symgen(t, exitInput, "vet", "--table", "t.h")
	contains(t, out.stderr, "t.h:3:1: ncclCommCount: no export has the table's signature [mismatch]\n\ttable: ", "the nearest is ncclGroupEnd")
	equal(t, "summary", out.stdout, "entries: 4, errors: 1, warnings: 4, allowed: 0\n")
	equal(t, "findings of one library", len(findings(t, exitDone, "--table", "t.h", "--lib", "cuda")), 3)
	equal(t, "findings", findings(t, exitDone, "--table", "warnings.h"), []string{"1 warning loose-match cuInit"})
	contains(t, symgen(t, exitDone, "vet", "--table", "good.h", "--json").stdout, `"entries": 1,`, `"findings": []`)
	equal(t, "findings", findings(t, exitInput, "--table", "missing.h"), []string{"0 error input"})
}

func TestVetSaysWhenItChecksNothing(t *testing.T) {
	scratch(t, files{"t.h": "SYMGEN_REQUIRED(int, f, (int))", "f.h": "int f(float);"})
	contains(t, symgen(t, exitDone, "vet", "--table", "t.h").stderr, "no signature is checked")
	equal(t, "findings", findings(t, exitInput, "--table", "t.h", "--header", "f.h"), []string{"1 error mismatch f"})
	contains(t, symgen(t, exitInput, "vet", testdata("libraries/toy")).stderr, "names no table")
}

func TestVetAllow(t *testing.T) {
	scratch(t, files{
		"t.h": faultyTable,
		"known.txt": "\ufeff# Known.\r\nmismatch ncclCommCount # why\r\n\r\nloose-match\tcuInit\r\nplain-export cuMemFree\r\n" +
			"duplicate cuInit\r\nmismatch ncclGroupEnnd",
		"bad.txt": "mismatch\nmisfit cuInit\ninput cuInit",
	})
	equal(t, "findings", findings(t, exitDone, "--table", "t.h", "--allow", "known.txt"),
		[]string{"7 warning unused-allow ncclGroupEnnd", "4 warning unknown-name ncclGroupEnnd"})
	contains(t, symgen(t, exitDone, "vet", "--table", "t.h", "--allow", "known.txt").stdout, "allowed: 4")
	contains(t, symgen(t, exitInput, "vet", "--table", "t.h", "--lib", "cuda", "--allow", "bad.txt").stderr,
		"bad.txt:1:1: write a code and a C name", `bad.txt:2:1: "misfit" is none of the codes`, "bad.txt:3:1: ")
	symgen(t, exitInput, "vet", "--table", "t.h", "--lib", "cuda", "--allow", "missing.txt")
}

func TestVetAllowsMissingIncludes(t *testing.T) {
	scratch(t, files{
		"t.h":       "#include \"base/status.h\"\n#include \"my types.h\"\n#include \"more.h\"\nSYMGEN_REQUIRED_NAME(cuInit)",
		"known.txt": "missing-include base/status.h\nmissing-include \"my types.h\" # why\nmissing-include status.h",
	})
	equal(t, "findings", findings(t, exitDone, "--table", "t.h", "--lib", "cuda", "--allow", "known.txt"),
		[]string{"3 warning unused-allow status.h", "3 warning missing-include more.h"})
}

// exporting has a table, and a library that lacks two of its entries and would leave a file if it were run.
var exporting = files{
	"t.h": `SYMGEN_REQUIRED_NAME(cuEventElapsedTime)
SYMGEN_REQUIRED_NAME(cuMemFree)
SYMGEN_OPTIONAL_NAME(cuInit)
SYMGEN_REQUIRED_NAME(ompi_mpi_byte)
`,
	"lib.c": `#include <stdio.h>
__attribute__((constructor)) static void start(void) { fopen("was-run", "w"); }
int ompi_mpi_byte = 1;
int cuEventElapsedTime(void) { return 0; }
int cuMemFree(void) { return 0; }
#ifndef _WIN32
int cuInit(void);
int callsInit(void) { return cuInit(); }
#endif
`,
}

// checkExports vets exporting's table against its library, and against that file when it is cut short.
func checkExports(t *testing.T, library string) {
	t.Helper()
	equal(t, "findings", findings(t, exitInput, "--table", "t.h", "--library", library),
		[]string{"2 warning plain-export cuMemFree", "2 error missing-export cuMemFree", "3 warning missing-export cuInit"})
	absent(t, "was-run")
	whole := read(t, library)
	for _, size := range []int{0, 3, 40, 200, 2000} {
		files{"cut": whole[:size]}.write(t, ".")
		out := symgen(t, exitInput, "vet", "--table", "t.h", "--library", "cut").stderr
		contains(t, out, "cut:1:1: ")
		lacks(t, out, "missing-export")
	}
}

func TestVetLibrary(t *testing.T) {
	scratch(t, exporting)
	files{
		"rest.c": "int cuMemFree_v2(void) { return 0; }\nint old(void) { return 0; }\n__asm__(\".symver old, cuInit@OLD\");",
		"map":    "OLD { global: *; };",
	}.write(t, ".")
	library, rest := sharedLibrary(t, "lib.c"), sharedLibrary(t, "rest.c", "-Wl,--version-script=map")
	checkExports(t, library)
	equal(t, "findings with a second library, whose cuInit only old programs find",
		findings(t, exitDone, "--table", "t.h", "--library", library, "--library", rest),
		[]string{"2 warning plain-export cuMemFree", "3 warning missing-export cuInit"})
	for file, want := range map[string]string{"t.h": "no ELF or PE", filepath.Dir(rest): "not a regular file", "none.so": "none.so:1:1: "} {
		contains(t, symgen(t, exitInput, "vet", "--table", "t.h", "--library", file).stderr, want)
	}
}

const oldHeader = `typedef struct { int a; } config;
typedef enum { KEPT, DROPPED } mode;
int configure(config *), run(mode), stable(int), create(int), removed(void);
#define LIMIT 1
`

func TestDiff(t *testing.T) {
	newHeader := strings.NewReplacer("int a;", "int a, b;", ", DROPPED", "", "removed(void)", "added(void), create_v2(int, int)").Replace(oldHeader)
	scratch(t, files{
		"old.h": oldHeader, "new.h": newHeader + "#define create create_v2\n", "more.h": oldHeader + "int added(void);",
		"safe.h": "FN(stable, int) FN(create, int) FN(added, void)", "hit.h": "FN(configure, config *)", "other.h": "FN(other, int)",
		"gone.h": "FN(removed, void)",
	})
	for _, name := range []string{"old", "new", "more"} {
		symgen(t, exitDone, "extract", "--header", name+".h", "-o", name+".json")
	}
	contains(t, symgen(t, exitInput, "diff", "old.json", "new.json").stdout, "breaking: config: layout: ", "breaking: DROPPED: removed",
		"breaking: removed: removed", "breaking: create: rename", "compatible: added: added", "breaking: 4\n")
	report := decode[diffReport](t, symgen(t, exitDone, "diff", "old.json", "more.json", "--json").stdout)
	if report.Breaking != 0 || len(report.Changes) != 1 || report.Changes[0].Name != "added" {
		t.Errorf("an added function gives %+v", report)
	}

	withTable := func(status int, table string) result {
		return symgen(t, status, "diff", "old.json", "new.json", "--macro", "FN(name, params...)", "--table", table)
	}
	safe := withTable(exitDone, "safe.h")
	contains(t, safe.stdout+safe.stderr, "changes: 0,", "2 of the 3 entries are compared")
	contains(t, withTable(exitInput, "hit.h").stdout, "breaking: config: layout: ", "breaking: 1\n")
	contains(t, withTable(exitInput, "gone.h").stdout, "breaking: removed: removed")
	contains(t, withTable(exitInput, "other.h").stderr, "no entry of the table is in old.json")
}

func TestDiffOfBuiltin(t *testing.T) {
	snapshot := builtinSnapshot(t, "nccl")
	scratch(t, files{
		"nccl/doc.go": "", "t.h": cleanTable,
		"new.json": strings.Replace(snapshot, `"ncclCommCount"`, `"ncclCommTotal"`, 1),
	})
	contains(t, symgen(t, exitDone, "diff", "nccl", "nccl", "--json").stdout, `"changes": []`)
	contains(t, symgen(t, exitInput, "diff", "nccl", "new.json", "--table", "t.h").stdout, "breaking: ncclCommCount: removed", "changes: 1,")
	contains(t, symgen(t, exitInput, "diff", "nccl", "missing.json").stderr, "missing.json:1:1: ")
}
