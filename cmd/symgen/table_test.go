package main

import (
	"strings"
	"testing"
)

// builds compiles the current module for each target, and for one that is not supported.
func builds(t *testing.T) {
	t.Helper()
	for _, system := range []string{"linux", "windows", "darwin"} {
		succeed(t, ".", []string{"CGO_ENABLED=0", "GOOS=" + system}, "go", "build", "./...")
	}
}

func TestTableWithConditionsOnTheTarget(t *testing.T) {
	scratchModule(t, files{
		"z.h": "int zAll(void), zPosix(void);\n#ifdef _WIN32\ntypedef void *zHandle;\nint zWin(zHandle), zOpen(zHandle);\n#else\nint zOpen(int);\n#endif",
		"t.h": `SYMGEN_REQUIRED_NAME(zAll)
			#ifdef __linux__
			SYMGEN_REQUIRED_NAME(zPosix)
			SYMGEN_REQUIRED(int, zOpen, (int))
			#else
			SYMGEN_REQUIRED(int, zWin, (zHandle))
			SYMGEN_REQUIRED(int, zOpen, (zHandle))
			#endif`,
	})
	lacks(t, symgen(t, exitDone, "--header", "z.h", "--table", "t.h", "--prefix", "z", "--soname", "z", "-o", "z").stderr, "warning")
	equal(t, "symbols", symbolsOf(t, "z"), strings.Fields("zAll zPosix? zOpen zWin?"))
	contains(t, read(t, "z/raw.go"), ") All()", ") Posix()")
	contains(t, read(t, "z/raw_windows_amd64.go"), ") Win(arg1 Handle)", ") Open(arg1 Handle)")
	builds(t)
}

func TestFindingsOfOneTarget(t *testing.T) {
	onWindows := func(line string) string { return "SYMGEN_REQUIRED_NAME(zAll)\n#ifdef _WIN32\n" + line + "\n#endif\n" }
	for table, want := range map[string]string{
		onWindows("SYMGEN_REQUIRED(int, zWin, (char))"):   "3 error mismatch zWin",
		onWindows("SYMGEN_REQUIRED(int, zWin, (lost_t))"): "3 error unknown-type zWin",
		onWindows("SYMGEN_REQUIRED(int, zWin)"):           "3 error input",
	} {
		scratch(t, files{"z.h": "int zAll(void);\n#ifdef _WIN32\nint zWin(int);\n#endif", "t.h": table})
		equal(t, table, findings(t, exitInput, "--header", "z.h", "--table", "t.h"), []string{want})
		contains(t, symgen(t, exitInput, "--header", "z.h", "--table", "t.h", "-o", "z").stderr, "t.h:3:1: ")
	}
}

func TestTableThatRulesOutATarget(t *testing.T) {
	scratch(t, files{"t.h": "#ifndef __linux__\n#error Linux only\n#endif\nCU_PFN_DECL(cuInit, unsigned)"})
	contains(t, symgen(t, exitDone, "--table", "t.h", "-o", "out").stderr, `t.h:2:1: warning: #error "Linux only", so windows/amd64 gets`)
	equal(t, "symbols", symbolsOf(t, "out/cuda"), []string{"cuInit"})
}

func TestEntryWithAnExportForEachTarget(t *testing.T) {
	scratch(t, files{"t.h": "#ifdef _WIN32\nAS(cuFree, cuMemFreeHost)\n#else\nAS(cuFree, cuMemFree_v2)\n#endif"})
	out := symgen(t, exitInput, "--lib", "cuda", "--table", "t.h", "--macro", "AS(name, symbol)", "-o", "out")
	contains(t, out.stderr, "t.h:2:1: cuFree has another export on windows/amd64")
}

func TestEntriesWithoutThePrefixAreChecked(t *testing.T) {
	scratch(t, files{
		"z.h": "int zAll(void), _zFlush(int), __zDrain(int), other(int);\n#define zMax(a, b) a",
		"t.h": "SYMGEN_REQUIRED(int, _zFlush, (char))\nSYMGEN_REQUIRED_NAME(__zDrain)\nSYMGEN_REQUIRED(int, other, (char))",
	})
	equal(t, "findings", findings(t, exitInput, "--header", "z.h", "--prefix", "z", "--table", "t.h"),
		[]string{"1 error mismatch _zFlush", "3 error mismatch other"})
}

func TestTypesOfTheTableItself(t *testing.T) {
	for status, definition := range map[string]string{
		"enum": "typedef enum { Z_OK, Z_FULL = 1 << 3 } z_result;", "integer": "typedef int z_result;",
	} {
		t.Run(status, func(t *testing.T) {
			scratchModule(t, files{
				"t.h": definition + `
					typedef struct { long x, y; } z_point;
					enum z_side { Z_LEFT, Z_RIGHT };
					typedef unsigned short z_flags;
					SYMGEN_REQUIRED(z_result, z_move, (z_point *p, z_point by, enum z_side side, z_flags flags))`,
				"use.go": `package user
					import "example.com/user/z"
					func Use(lib *z.Lib) error { return lib.Raw().Move(&z.Point{}, z.Point{X: 1, Y: 2}, z.Right, z.Flags(1)) }`,
			})
			lacks(t, symgen(t, exitDone, "--table", "t.h", "--prefix", "z", "--status", "z_result", "--soname", "z", "-o", "z").stderr, "warning")
			contains(t, read(t, "z/types.go"), "X ffi.Long")
			builds(t)
		})
	}
}
