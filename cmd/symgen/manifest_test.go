package main

import (
	"os"
	"strings"
	"testing"
)

func TestCollisions(t *testing.T) {
	const manifest = "prefixes = ['z']\nheader.files = ['z.h']\nload.linux = ['x']\n"
	scratchModule(t, files{"z.h": "typedef int z_mode;\n#define Z_MODE 1\nint zClose(z_mode);", "symgen.toml": manifest})
	symgen(t, exitDone, "--header", "z.h", "--prefix", "z", "--soname", "x", "-o", "flags")
	contains(t, read(t, "flags/consts.go")+read(t, "flags/raw.go"), "const Mode_ = 1", "Close_(arg1 Mode)")

	contains(t, symgen(t, exitInput, ".", "-o", "named").stderr,
		"z.h:2:9: Z_MODE and z_mode are both Mode in Go: rename one under [names]", "zClose and symgen's own Close")
	files{"symgen.toml": manifest + "names = { Z_MODE = 'DefaultMode', zClose = 'Shut' }"}.write(t, ".")
	symgen(t, exitDone, ".", "-o", "named")
	contains(t, read(t, "named/consts.go")+read(t, "named/raw.go"), "const DefaultMode = 1", "Shut(arg1 Mode)")
	compiles(t)
}

func TestRetiredConstantKeepsUsersBuilding(t *testing.T) {
	const manifest = "header.files = ['z.h']\nprefixes = ['z']\nload.linux = ['x']\n"
	const retired = manifest + "retired.Z_OLD = { type = 'z_mode', value = 5 }"
	scratchModule(t, files{
		"z/z.h": "typedef enum { Z_NEW, Z_OLD = 5 } z_mode;", "z/symgen.toml": retired,
		"main.go": "package main\n\nimport \"example.com/user/z\"\n\nfunc main() { var m z.Mode = z.Old; print(m) }\n",
	})
	symgen(t, exitDone)
	lacks(t, read(t, "z/enums.go"), "Deprecated")
	files{"z/z.h": "typedef enum { Z_NEW } z_mode;"}.write(t, ".")
	symgen(t, exitDone)
	contains(t, read(t, "z/consts.go"), "Deprecated:")
	equal(t, "the constant", succeed(t, ".", []string{"CGO_ENABLED=0"}, "go", "run", "."), "5")
}

func TestManifestMustFitTheHeader(t *testing.T) {
	scratch(t, files{"z.h": "typedef struct { int a; } pair; typedef int number; typedef unsigned long word; int open(pair, number, word);"})
	for line, want := range map[string]string{
		`types.pair = "device"`:                    `pair cannot be marked "device"`,
		`types.number = "handle"`:                  "no pointer or unsigned 64-bit integer",
		`types.word = "address"`:                   "on windows/amd64",
		`types.lost = "handle"`:                    "no type lost",
		`names.opne = "Open"`:                      "nothing called opne",
		`names."pair.b" = "B"`:                     "nothing called pair.b",
		`raw_only.opne = "why"`:                    "the nearest is open",
		`retired.X = { type = "pair", value = 1 }`: "no integer or pointer",
		`prefixes = ["open", "pair", "q"]`:         "no name has the prefix q",
		`status.except = ["opne"]`:                 "the nearest is open",
		`status.codes = ["E_*"]`:                   "no constant matches E_*",
		`patterns = [{ functions = ["open", "shut*"], params = ["p"], role = "out" }]`: "no function matches shut*",
		`load.folders = ["lib"]`:        "not an absolute path",
		`load.folders = ["/opt/$ARCH"]`: "its only $VARIABLE",
		`load.windows = ["bin/z.dll"]`:  "not a file's name",
		`status.type = "pair"`:          "no integer",
		`package = "documentation"`:     "cannot be the name of a package",
		`library = "cudda"`:             "no built-in library",
	} {
		files{"symgen.toml": "header.files = ['z.h']\nload.linux = ['x']\n" + line}.write(t, ".")
		contains(t, symgen(t, exitInput, ".", "-o", "out").stderr, "symgen.toml:3:", want)
	}
}

func TestCopiedFiles(t *testing.T) {
	scratchModule(t, files{
		"toy/free.go.in":  "\ufeff//symgen:needs toyDestroy toy_counter_t\r\n\r\npackage x\r\n\r\nfunc (l *Lib) Free(c Counter) { l.Destroy(c) }\r\n",
		"toy/reset.go.in": "//symgen:needs toyReset\n\npackage x\n\nfunc (l *Lib) Clear() { l.Reset() }\n",
	})
	must(t, os.CopyFS("toy", os.DirFS(testdata("libraries/toy"))))
	contains(t, symgen(t, exitDone).stderr, "reset.go is left out: it needs toyReset")
	contains(t, read(t, "toy/free.go"), "package toy\n", "Free(c Counter)")
	absent(t, "toy/reset.go")
	compiles(t)
	for source, want := range map[string]string{
		"package x\n\nfunc (l *Lib) Add() {}": "bad.go declares Lib.Add",
		"package x\n\ntype Range int":         "bad.go declares Range",
		"package x\n\nvar = 1":                "bad.go.in:3:5: ",
	} {
		files{"toy/bad.go.in": source}.write(t, ".")
		contains(t, symgen(t, exitInput).stderr, want)
	}
}

// A built-in library's own files must not be copied into a package that they no longer fit.
func TestInheritedFiles(t *testing.T) {
	scratchModule(t, files{
		"t.h":  "NCCL_PFN_DECL(ncclGroupStart) NCCL_PFN_DECL(ncclGroupEnd) NCCL_PFN_DECL(ncclGetUniqueId)",
		"cu.h": "CU_PFN_DECL(cuCtxPushCurrent, CUcontext) CU_PFN_DECL(cuCtxPopCurrent, CUcontext *)",
	})
	for dir, c := range map[string]struct{ line, leftOut string }{
		"same":     {"", ""},
		"function": {"names.ncclGroupEnd = 'End'", "group.go"},
		"typedef":  {"names.ncclUniqueId = 'ID'", "uniqueid.go"},
		"taken":    {"names.ncclGetUniqueId = 'Group'", "group.go"},
		"status":   {"status.except = ['ncclGroupEnd']", "group.go"},
	} {
		files{"symgen.toml": "library = 'nccl'\ntable = '../t.h'\n" + c.line}.write(t, dir)
		symgen(t, exitDone, dir)
		for _, name := range []string{"group.go", "uniqueid.go"} {
			equal(t, dir+": whether "+name+" is left out", strings.Contains(read(t, dir+"/doc.go"), name), name == c.leftOut)
		}
	}
	symgen(t, exitDone, "--lib", "cuda", "--table", "cu.h", "--prefix", "cuCtx", "-o", "prefix")
	contains(t, read(t, "prefix/doc.go"), "context.go")
	succeed(t, ".", []string{"CGO_ENABLED=0"}, "go", "build", "./...")
}

func TestPrefixThatNoNameHasKeepsThePackage(t *testing.T) {
	scratch(t, files{"z.h": "int zOpen(int);"})
	symgen(t, exitDone, "--header", "z.h", "--prefix", "z", "--soname", "x", "-o", "z")
	contains(t, symgen(t, exitInput, "--header", "z.h", "--prefix", "y", "--soname", "x", "-o", "z").stderr, "no name has the prefix y")
	equal(t, "symbols", symbolsOf(t, "z"), []string{"zOpen?"})
}

func TestInitializerOfATypeThatGoLacksIsListed(t *testing.T) {
	scratchModule(t, files{"z.h": "typedef struct { int n; long double x; } z_wide;\n#define Z_WIDE_INIT (z_wide){ 1, 2.5L }\nint zOpen(z_wide *);"})
	contains(t, symgen(t, exitDone, "--header", "z.h", "--soname", "x", "-o", "z").stderr, "Z_WIDE_INIT is not bound")
	compiles(t)
}
