package driver

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/symgen/symgen/emit"
	"github.com/symgen/symgen/model"
)

// buildAmong writes files into a new working folder, and builds the manifest in its folder z.
func buildAmong(t *testing.T, files map[string]string) (*Package, model.Diagnostics) {
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	p, diags := Open("z", Options{})
	if p == nil {
		return nil, diags
	}
	return p.Build()
}

func textOf(pkg *Package, name string) string {
	if i := slices.IndexFunc(pkg.Files, func(f emit.File) bool { return f.Name == name }); i >= 0 {
		return string(pkg.Files[i].Content)
	}
	return ""
}

func TestUsedFilesFillAManifest(t *testing.T) {
	pkg, diags := buildAmong(t, map[string]string{
		"z/symgen.toml": `title = "own"
use = ["../c/first.toml", "../c/second.toml", "../c/shut.go.in", "../c/hidden.go.in", "../c/unmet.go.in", "symgen:rocm.toml"]
load.folders = ["/own"]`,
		"z/hidden.go.in": "package x\n\nconst Beside = 1\n",
		"c/first.toml":   "title = 'first'\nprefixes = ['z']\nheader.files = ['z.h']\nload.folders = ['/first', '/own']",
		"c/second.toml":  "prefixes = ['y']\nnames.yOnly = 'Other'\nload = { linux = ['libz.so.1'], folders = ['/second'] }",
		"c/z.h":          "void zStop(int);",
		"c/shut.go.in":   "//symgen:needs Stop\n\npackage x\n\nfunc (l *Lib) Shut() { l.Stop(0) }\n",
		"c/hidden.go.in": "package x\n\nconst Used = 1\n",
		"c/unmet.go.in":  "//symgen:needs Start\n\npackage x\n",
	})
	if pkg == nil {
		t.Fatal(diags)
	}
	m := pkg.Input.Manifest
	if m.Title != "own" || !slices.Equal(m.Prefixes, []string{"z"}) || !slices.Equal(m.Load.Linux, []string{"libz.so.1"}) {
		t.Errorf("the title is %q, the prefixes %q and the names %q", m.Title, m.Prefixes, m.Load.Linux)
	}
	if folders := m.Load.Folders; !slices.Equal(folders[:3], []string{"/own", "/first", "/second"}) || !slices.Contains(folders[3:], "/opt/rocm/lib") {
		t.Errorf("the folders are %q", folders)
	}
	if !strings.Contains(textOf(pkg, "shut.go"), "Shut()") || !strings.Contains(textOf(pkg, "hidden.go"), "Beside") || textOf(pkg, "unmet.go") != "" {
		t.Errorf("the hand-written files are\n%s%s%s", textOf(pkg, "shut.go"), textOf(pkg, "hidden.go"), textOf(pkg, "unmet.go"))
	}
}

func TestBuiltinLibraryBringsWhatItUses(t *testing.T) {
	for settings, waits := range map[string]bool{"": true, "names.hipStreamQuery = 'Ask'": false, "roles.hipEventQuery = {}": false} {
		pkg, diags := buildAmong(t, map[string]string{
			"z/symgen.toml": "library = 'hip'\ntable = 'table.h'\nuse = ['more.toml']",
			"z/more.toml":   settings,
			"z/table.h":     "SYMGEN_REQUIRED_NAME(hipStreamQuery)\nSYMGEN_REQUIRED_NAME(hipEventQuery)\n",
		})
		if pkg == nil {
			t.Fatal(diags)
		}
		if got := strings.Contains(textOf(pkg, "wait.go"), "StreamSynchronizeContext"); got != waits || textOf(pkg, "capture.go") != "" {
			t.Errorf("with %q, wait.go is there: %v; capture.go is %q", settings, got, textOf(pkg, "capture.go"))
		}
		if !strings.Contains(textOf(pkg, "symbols.go"), `"/opt/rocm/lib"`) {
			t.Error("ROCm's folders are not searched")
		}
	}
}

func TestFaultsOfUse(t *testing.T) {
	for entry, want := range map[string]string{
		"notes.txt":                  "z/symgen.toml:3:8: use.0: \"notes.txt\" is not the name of a *.toml or a *.go.in file",
		"symgen:roc.toml":            "z/symgen.toml:3:1: symgen has no file \"symgen:roc.toml\": there are symgen:alloc.go.in, symgen:capture.go.in, symgen:copy.go.in, ",
		"symgen:../cuda/symgen.toml": "symgen has no file",
		"absent.toml":                "z/absent.toml:1:1: cannot read the file",
		"absent.go.in":               "z/absent.go.in:1:1: no such file",
		"folder.go.in":               "z/folder.go.in:1:1: it is not a regular file",
		"symgen.toml":                "z/symgen.toml:3:1: use cannot be shared",
		"typo.toml":                  "z/typo.toml:1:1: unknown key \"titel\"",
	} {
		pkg, diags := buildAmong(t, map[string]string{
			"z/symgen.toml": "header.files = ['z.h']\nload.linux = ['libz.so']\nuse = ['" + entry + "']",
			"z/z.h":         "void zStop(int);", "z/typo.toml": "titel = 'x'", "z/folder.go.in/file": "",
		})
		if got := strings.ReplaceAll(diags.String(), " error:", ""); pkg != nil || !strings.Contains(got, want) {
			t.Errorf("%s gives %q, which lacks %q", entry, got, want)
		}
	}
}

func TestFoldersKeepTheirSideOfTheSystem(t *testing.T) {
	got := addFolders([]string{"@program", "/a", "@system", "/b"}, []string{"@program", "/c", "/a", "@system", "/d"})
	if want := []string{"@program", "/a", "/c", "@system", "/b", "/d"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
