package devicecode

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/tables"
)

// Library is a generated package that can launch kernels.
type Library struct {
	Name string
	// Driver is its function in package kernel.
	Driver    string
	Compilers []Compiler
}

// Compiler is the name of a run-time compiler.
type Compiler string

// GoType is a type of the symgen module. Package is a folder of that module.
type GoType struct{ Package, Name string }

type settings struct {
	Default   string
	Headers   []string
	Libraries map[string]Library
	Types     map[string]GoType
}

var vendors = sync.OnceValue(func() (s settings) {
	if err := toml.Unmarshal(embedded("kernels.toml"), &s); err != nil {
		panic(err)
	}
	return s
})

func embedded(name string) []byte {
	data, err := fs.ReadFile(tables.FS, "kernels/"+name)
	if err != nil {
		panic(err)
	}
	return data
}

// FindLibrary returns the library of that name, or the default one for "".
func FindLibrary(name string) (Library, error) {
	name = cmp.Or(name, vendors().Default)
	library, ok := vendors().Libraries[name]
	if !ok {
		return Library{}, fmt.Errorf("kernels cannot be launched through %q: choose one of %s",
			name, strings.Join(slices.Sorted(maps.Keys(vendors().Libraries)), ", "))
	}
	library.Name = name
	return library, nil
}

// VendorHeaders returns patterns for the end of a path, of the headers whose place a prelude takes.
func VendorHeaders() []string { return vendors().Headers }

// Prelude returns the macros and types that the compiler knows, as C.
func (c Compiler) Prelude() string {
	return string(embedded(string(c)+".h")) + string(embedded("common.h"))
}

// SharedType follows t's typedefs to one that has a Go type already, such as __half.
func SharedType(api *model.API, t *model.Type) (GoType, *model.Type) {
	for ; t.Kind == model.KindTypedef; t = api.Typedef(t.Name).Type {
		if shared, ok := vendors().Types[t.Name]; ok && IsBuiltin(api.Typedef(t.Name).Decl) {
			return shared, t
		}
	}
	return GoType{}, nil
}

// IsBuiltin reports whether a declaration is from a prelude, and not the user's.
func IsBuiltin(decl model.Decl) bool { return strings.HasPrefix(decl.Pos.File, "<") }
