package emit

import (
	"slices"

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
	shapes := func(printer func(*jen.File, *bind.Shape)) func(*bind.Decls) []decl {
		return func(d *bind.Decls) []decl {
			return append(callers(d, true, nil), declsOf(d.Shapes, func(s *bind.Shape) string { return s.Name }, printer)...)
		}
	}
	cgo := backend("cgo", "cgo", useCgo, shapes(printShim))
	cgo.prologue = startShims
	frames := func(d *bind.Decls) []decl {
		return append(callers(d, true, d.Frames), declsOf(d.Frames, func(f *bind.Frame) string { return f.Shape.Name }, printFrame)...)
	}
	switch plan.Backend {
	case model.BackendPurego:
		return []concern{backend("purego", "purego", "", frames)}
	case model.BackendCgo:
		return []concern{cgo, backend("nocgo", "", "!("+useCgo+")", shapes(printAbsentShape))}
	default:
		return []concern{cgo, backend("purego", "purego", "!("+useCgo+")", frames)}
	}
}

// framedCaller is all that a caller's text depends on.
type framedCaller struct {
	caller *bind.Caller
	frame  *bind.Frame
}

// callers returns the callers that each back end has its own of, or else those that all share. The first are those of words
// and a status, which nearly every function has.
func callers(d *bind.Decls, ofBackend bool, frames []*bind.Frame) (decls []decl) {
	for _, c := range d.Callers {
		if ofBackend != (c.Words && !c.Status.IsNone()) {
			continue
		}
		var frame *bind.Frame
		if i := slices.IndexFunc(frames, func(f *bind.Frame) bool { return f.Shape.Name == c.Enter }); i >= 0 {
			frame = frames[i]
		}
		decls = append(decls, decl{c.Name, framedCaller{c, frame}, func(f *jen.File) { printCaller(f, c, frame) }})
	}
	return decls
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
