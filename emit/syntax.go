package emit

import (
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/symgen/symgen/bind"
)

func bridge(name string) *jen.Statement { return jen.Qual(bridgePath, name) }
func abi(name string) *jen.Statement    { return jen.Qual(abiPath, name) }
func ffi(name string) *jen.Statement    { return jen.Qual(bind.FFIPath, name) }

func number[N int | int64](n N) *jen.Statement { return jen.Id(strconv.FormatInt(int64(n), 10)) }

func typeOf(t bind.GoType) *jen.Statement {
	switch {
	case t.Form == bind.FormPointer:
		return jen.Op("*").Add(typeOf(*t.Elem))
	case t.Form == bind.FormSlice:
		return jen.Index().Add(typeOf(*t.Elem))
	case t.Form == bind.FormArray:
		return jen.Index(number(t.Len)).Add(typeOf(*t.Elem))
	case t.Path != "":
		return jen.Qual(t.Path, t.Name)
	case t.IsNone():
		return jen.Null()
	default:
		return jen.Id(t.Name)
	}
}

// convert prints T(x), or (*T)(x).
func convert(to bind.GoType, x jen.Code) *jen.Statement {
	if to.Form == bind.FormPointer {
		return jen.Parens(typeOf(to)).Call(x)
	}
	return typeOf(to).Call(x)
}

// repoint prints the pointer x, of type from, as one of type to.
func repoint(x *jen.Statement, from, to bind.GoType) *jen.Statement {
	if from.Is(to) {
		return x
	}
	if !from.Is(bind.UnsafePointer) {
		x = convert(bind.UnsafePointer, x)
	}
	if to.Is(bind.UnsafePointer) {
		return x
	}
	return convert(to, x)
}

// toCarrier prints the Go value x as a shape takes it: uintptr(x), uintptr(unsafe.Pointer(x)), bridge.Bool(x).
func toCarrier(x *jen.Statement, v bind.Value) *jen.Statement {
	switch v.Carrier {
	case bind.CarryChar:
		return jen.Uintptr().Call(jen.Int8().Call(x))
	case bind.CarryBool:
		return bridge("Bool").Call(jen.Bool().Call(x))
	case bind.CarryPointer:
		return jen.Uintptr().Call(repoint(x, v.Type, bind.UnsafePointer))
	case bind.CarrySmallStruct:
		return bridge("Word").Call(x)
	case bind.CarryFloat:
		return jen.Id(v.Float).Call(x)
	case bind.CarryStruct:
		return x
	default:
		return jen.Uintptr().Call(x)
	}
}

// fromCarrier undoes toCarrier for the result x of a shape.
func fromCarrier(x *jen.Statement, v bind.Value) *jen.Statement {
	switch v.Carrier {
	case bind.CarryBool:
		return jen.Uint8().Call(x).Op("!=").Lit(0)
	case bind.CarryPointer:
		return repoint(bridge("Pointer").Call(x), bind.UnsafePointer, v.Type)
	case bind.CarrySmallStruct:
		return bridge("FromWord").Types(typeOf(v.Type)).Call(jen.Uintptr().Call(x))
	case bind.CarryStruct:
		return x
	default:
		return convert(v.Type, x)
	}
}

func literal(v bind.Literal, t bind.GoType) *jen.Statement {
	switch {
	case v.CString:
		return ffi("CString").Call(jen.Lit(*v.String))
	case v.String != nil:
		return jen.Lit(*v.String)
	case v.Float != nil:
		text := strconv.FormatFloat(*v.Float, 'g', -1, 64)
		if !strings.ContainsAny(text, ".e") {
			text += ".0"
		}
		return jen.Id(text)
	case v.Bool:
		return jen.Lit(v.Int.Bits != 0)
	case v.Complement:
		return jen.Op("^").Add(convert(t, jen.Id(v.Int.String())))
	default:
		return jen.Id(v.Int.String())
	}
}

// lines prints a composite literal's braces with an item on each line.
func lines(items ...jen.Code) *jen.Statement {
	return jen.Custom(jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}, items...)
}

func keyed(key string, value jen.Code) jen.Code { return jen.Id(key).Op(":").Add(value) }

func stringList(texts []string) *jen.Statement {
	return jen.Index().String().ValuesFunc(func(g *jen.Group) {
		for _, text := range texts {
			g.Lit(text)
		}
	})
}

// newScratch prints scratch := bridge.NewScratch(), and defers its Free.
func newScratch(g *jen.Group) {
	g.Id("scratch").Op(":=").Add(bridge("NewScratch")).Call()
	g.Defer().Id("scratch").Dot("Free").Call()
}
