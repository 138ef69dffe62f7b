package emit

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/symgen/symgen/bind/pair"
)

func sideLibType(side pair.Side) *jen.Statement { return jen.Op("*").Qual(side.Import, "Lib") }

// printLib prints Lib, Vendor, and the methods that every package has.
func (j joint) printLib(f *jen.File) {
	a, b := j.Sides[0], j.Sides[1]
	printSummary(f.Group, "Lib is the library that was chosen. It is safe for concurrent use.")
	f.Type().Id("Lib").Struct(
		jen.Comment("One of the two is nil."),
		jen.Id(a.Package).Add(sideLibType(a)),
		jen.Id(b.Package).Add(sideLibType(b)),
		jen.Comment("parent is what With was called on, and shared makes Close leave the library open."),
		jen.Id("parent").Op("*").Id("Lib"),
		jen.Id("shared").Bool())
	f.Line()
	j.printVendor(f)
	method := func(name, summary string, param, result jen.Code, body ...jen.Code) {
		f.Line()
		printSummary(f.Group, name+" "+summary)
		f.Add(libReceiver()).Id(name).Params(param).Add(result).Block(body...)
	}
	either := func(of func(pair.Side) jen.Code) jen.Code {
		return jen.If(j.runs(0)).Block(jen.Return(of(a))).Line().Return(of(b))
	}
	method("Vendor", "returns which library was chosen.", nil, jen.Id("Vendor"),
		either(func(s pair.Side) jen.Code { return jen.Id(s.Name) }))
	for _, s := range j.Sides {
		method(s.Name, fmt.Sprintf("returns the library itself, with l's hooks, or nil if the vendor is not %s. Closing it closes l.", s.Name),
			nil, sideLibType(s), jen.Return(sideLib(s)))
	}
	method("Close", "makes every later call fail with [ffi.ErrClosed], through l and all values made from it. It always returns nil.",
		nil, jen.Error(), jen.If(jen.Id("l").Dot("shared")).Block(ffi("FlushOutput").Call(), jen.Return(jen.Nil())),
		either(func(s pair.Side) jen.Code { return sideLib(s).Dot("Close").Call() }))
	method("Info", "returns the chosen library's path and version.", nil, ffi("Info"),
		either(func(s pair.Side) jen.Code { return sideLib(s).Dot("Info").Call() }))
	method("With", "returns the same library, with a hook around each call. The hook sees the vendor's own names and errors.",
		jen.Id("hook").Add(ffi("Hook")), jen.Op("*").Id("Lib"), either(func(s pair.Side) jen.Code {
			return jen.Op("&").Id("Lib").Values(keyed(s.Package, sideLib(s).Dot("With").Call(jen.Id("hook"))),
				keyed("parent", jen.Id("l")), keyed("shared", jen.Id("l").Dot("shared")))
		}))
	method("Has", fmt.Sprintf("reports whether a method can be called, given the C name of its %s function, whichever library was chosen.", a.Name),
		jen.Id("name").String(), jen.Bool(), j.hasBody()...)
}

func (j joint) printVendor(f *jen.File) {
	printSummary(f.Group, "Vendor names one of the two libraries.")
	f.Type().Id("Vendor").String()
	f.Line()
	printSummary(f.Group, "The vendors.")
	f.Const().DefsFunc(func(g *jen.Group) {
		for _, s := range j.Sides {
			g.Id(s.Name).Id("Vendor").Op("=").Lit(s.Name)
		}
	})
}

// hasBody prints
//
//	var other string
//	switch name {
//	case "aAlloc":
//		other = "bAlloc"
//	default:
//		return false
//	}
//	return l.a != nil && l.a.Has(name) || l.b != nil && l.b.Has(other)
func (j joint) hasBody() []jen.Code {
	var cases []jen.Code
	seen := map[string]bool{} // A function has several methods if it takes an attribute.
	for _, m := range j.Methods {
		if name := m.Calls[0].CName; !seen[name] {
			seen[name] = true
			cases = append(cases, jen.Case(jen.Lit(name)).Block(jen.Id("other").Op("=").Lit(m.Calls[1].CName)))
		}
	}
	has := func(side int, name string) *jen.Statement {
		return j.runs(side).Op("&&").Add(sideLib(j.Sides[side])).Dot("Has").Call(jen.Id(name))
	}
	return []jen.Code{
		jen.Var().Id("other").String(),
		jen.Switch(jen.Id("name")).Block(append(cases, jen.Default().Block(jen.Return(jen.False())))...),
		jen.Return(has(0, "name").Op("||").Add(has(1, "other"))),
	}
}
