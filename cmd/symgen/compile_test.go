package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestOddInputCompiles(t *testing.T) {
	scratchModule(t, files{
		"untyped.h": "SYMGEN_REQUIRED(int, _, (void)) SYMGEN_OPTIONAL(void, Close, (struct x *, union y **, int (*)[2]))",
		"twice.h":   "DECLARE_CUDA_PFN(cuInit, 2000) DECLARE_CUDA_PFN(cuInit, 3000) DECLARE_CUDA_PFN(cuMemFree, 2000) DECLARE_CUDA_PFN(cuMemFree, 3020)",
		"loose.h": `NCCL_PFN_DECL(ncclGetUniqueId, void *) NCCL_PFN_DECL(ncclCommCount, void *, unsigned *)
			SYMGEN_REQUIRED(int, ncclGroupStart, (void)) SYMGEN_REQUIRED(ncclResult_t, ncclGroupEnd, (void))`,
	})
	for name, text := range tree(t, testdata("cli/odd")) {
		args := []string{"--header", testdata("cli/odd/" + name), "--docs", "--soname", "x", "-o", strings.TrimSuffix(name, ".h")}
		if strings.Contains(text, " status;") {
			args = append(args, "--status", "status")
		}
		symgen(t, exitDone, args...)
	}
	symgen(t, exitDone, testdata("cli/typedefs"), "-o", "typedefs")
	for _, name := range []string{"untyped", "twice", "loose"} {
		symgen(t, exitDone, "--table", name+".h", "-o", name)
	}
	compiles(t)
	for _, target := range [][]string{{"GOOS=windows", "GOARCH=amd64"}, {"GOOS=linux", "GOARCH=arm64"}} {
		succeed(t, ".", append(target, "CGO_ENABLED=0"), "go", "build", "./...")
	}
}

func TestBackendFlag(t *testing.T) {
	library := sharedLibrary(t, testdata("libraries/driver/driver.c"))
	scratchModule(t, files{"main.go": read(t, testdata("libraries/driver/main.go"))})
	for backend, want := range map[string][2]string{
		"both":   {"purego " + driverOutput, "cgo " + driverOutput},
		"purego": {"purego " + driverOutput, "purego " + driverOutput},
		"cgo":    {"generated for cgo alone, and cgo is off", "cgo " + driverOutput},
	} {
		symgen(t, exitDone, "--table", testdata("libraries/driver/table.h"), "--backend", backend, "-o", "gpu")
		for i, setting := range []string{"CGO_ENABLED=0", "CGO_ENABLED=1"} {
			contains(t, succeed(t, ".", []string{setting}, "go", "run", ".", library), want[i])
		}
	}
}

// driverOutput is what testdata/libraries/driver prints after its back end.
const driverOutput = "0x700000000020 <nil> true 2.21.5\n"

func TestTextStaysText(t *testing.T) {
	const dir = "a\n*/ owned \"`"
	scratchModule(t, files{
		dir + "/h.h": read(t, testdata("cli/odd/hostile.h")),
		dir + "/symgen.toml": `title = '*/ func init() { panic("owned") } //go:generate touch owned'
header.files = ["h.h"]
load = { linux = ['"}; var owned = []string{"'], folders = ['/../owned\n//go:generate touch owned'] }
raw_only.call = "+build owned"
`,
	})
	before := len(tree(t, "."))
	symgen(t, exitDone, dir, "--docs", "-o", "manifest")
	symgen(t, exitDone, "--header", dir+"/h.h", "--docs", "--status", "status", "--soname", `"}; var owned = []string{"`, "-o", "flags")
	equal(t, "the number of files", len(tree(t, ".")), before+len(tree(t, "manifest"))+len(tree(t, "flags")))
	contains(t, read(t, "flags/consts.go"), `const Lines = "\n//go:generate touch owned\n#cgo LDFLAGS: -owned\n`)
	contains(t, read(t, "flags/enums.go"), "// //go:generate touch owned")

	paths, err := filepath.Glob("[fm]*/*.go")
	must(t, err)
	directive := regexp.MustCompile(`^(/\*|//[^ \t]|//\s*\+build)`)
	for _, path := range paths {
		positions := token.NewFileSet()
		file, err := parser.ParseFile(positions, path, nil, parser.ParseComments)
		must(t, err)
		for _, group := range file.Comments {
			for _, c := range group.List {
				own := c.Text == "//go:uintptrescapes" || strings.HasPrefix(c.Text, "//go:build ") && positions.Position(c.Pos()).Line == 3
				if directive.MatchString(c.Text) && !own {
					t.Errorf("%s has the directive %s", path, c.Text)
				}
			}
		}
		for node := range ast.Preorder(file) {
			if id, ok := node.(*ast.Ident); ok && (id.Name == "init" || strings.EqualFold(id.Name, "owned")) {
				t.Errorf("%s has the name %s", path, id.Name)
			}
		}
		if text := read(t, path); strings.Contains(text, "\nimport \"C\"") {
			lacks(t, text, "owned")
		}
	}
	for _, setting := range backends {
		succeed(t, ".", []string{setting}, "go", "build", "./manifest", "./flags")
	}
}

func TestNamesMustBeNames(t *testing.T) {
	scratch(t, files{"h.h": "int f(int);"})
	for _, line := range []string{`package = "p\nfunc init() {}"`, `package = "../p"`, `names.f = "F() {}; func G"`, `title = "a\n//go:embed x"`} {
		files{"symgen.toml": line + "\nheader.files = ['h.h']"}.write(t, ".")
		contains(t, symgen(t, exitInput, ".", "-o", "out").stderr, "symgen.toml:1:")
	}
	snapshot := symgen(t, exitDone, "extract", "--header", "h.h").stdout
	files{"symgen.toml": "snapshot = 'api.json'", "api.json": strings.Replace(snapshot, `"f"`, `"../f\n//go:embed x"`, 1)}.write(t, ".")
	contains(t, symgen(t, exitInput, ".", "-o", "out").stderr, "not a C identifier")
	absent(t, "out")
}
