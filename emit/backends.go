package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/symgen/symgen/bind"
	"github.com/symgen/symgen/model"
)

// backendConcerns returns the files with the shapes' functions. Exactly one set of them is in any build.
func backendConcerns(plan *bind.Plan) []concern {
	useCgo := allOf("cgo", "!symgen_purego", supported(plan))
	if plan.Backend == model.BackendCgo {
		useCgo = allOf("cgo", supported(plan))
	}
	shapeName := func(s *bind.Shape) string { return s.Name }
	cgo := backend("cgo", "cgo", useCgo, func(d *bind.Decls) []decl { return declsOf(d.Shapes, shapeName, printShim) })
	cgo.prologue = startShims
	frames := func(d *bind.Decls) []decl {
		return declsOf(d.Frames, func(f *bind.Frame) string { return f.Shape.Name }, printFrame)
	}
	switch plan.Backend {
	case model.BackendPurego:
		return []concern{backend("purego", "purego", "", frames)}
	case model.BackendCgo:
		absent := func(d *bind.Decls) []decl { return declsOf(d.Shapes, shapeName, printAbsentShape) }
		return []concern{cgo, backend("nocgo", "", "!("+useCgo+")", absent)}
	default:
		return []concern{cgo, backend("purego", "purego", "!("+useCgo+")", frames)}
	}
}

func backend(file, name, constraint string, decls func(*bind.Decls) []decl) concern {
	return concern{
		name:       "enter_" + file,
		constraint: func(*bind.Plan) string { return constraint },
		start:      func(f *jen.File) { f.Const().Id("backend").Op("=").Lit(name).Line() },
		decls:      decls,
	}
}

// shapeFunc prints func enter2(fn uintptr, a0, a1 uintptr) uint32.
func shapeFunc(s *bind.Shape) *jen.Statement {
	var types []bind.GoType
	for _, p := range s.Params {
		types = append(types, p.Type)
	}
	first := jen.Id("fn")
	if len(types) == 0 || !types[0].Is(bind.Uintptr) {
		first.Uintptr()
	}
	return jen.Func().Id(s.Name).Add(shapeParams(first, types)).Add(typeOf(s.Result.Type))
}

// printAbsentShape lets a package for cgo alone compile without it. Load then fails, so nothing calls this.
func printAbsentShape(f *jen.File, s *bind.Shape) {
	f.Add(shapeFunc(s)).Block(jen.Panic(jen.Lit("cgo is off")))
}
