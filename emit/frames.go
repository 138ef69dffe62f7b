package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/symgen/symgen/bind"
)

// leastWords is how many words the assembly routines load whatever the count.
const leastWords = 8

// printFrame prints the purego back end's function for a shape:
//
//	func enter2(fn, a0, a1 uintptr) uint32 {
//		var frame abi.Frame[[8]uintptr]
//		frame.Header.Fn = fn
//		frame.Header.Count = 2
//		frame.Words[0] = a0
//		frame.Words[1] = a1
//		return abi.Call(&frame.Header)
//	}
func printFrame(f *jen.File, frame *bind.Frame) {
	f.Add(shapeFunc(frame.Shape)).BlockFunc(func(g *jen.Group) {
		call := fillFrame(g, frame)
		if isNarrow(frame) {
			g.Return(call)
			return
		}
		g.Add(call)
		printFrameResult(g, frame)
	})
}

func isNarrow(frame *bind.Frame) bool { return frame.Shape.Result.Type.Name == "uint32" }

// fillFrame prints the statements that make a frame, and returns the call that takes it.
func fillFrame(g *jen.Group, frame *bind.Frame) *jen.Statement {
	result, narrow := frame.Shape.Result, isNarrow(frame)
	inRegisters := !narrow && frame.Returns == bind.InRegisters
	usesFloats := slices.ContainsFunc(frame.Moves, func(m bind.Move) bool { return m.Float })
	if !narrow || slices.ContainsFunc(frame.Moves, func(m bind.Move) bool { return m.How == bind.MoveByCopy }) {
		newScratch(g)
	}
	if inRegisters {
		g.Id("out").Op(":=").Add(bridge("Out").Types(abi("Result")).Call(jen.Id("scratch")))
	} else if !narrow {
		g.Id("out").Op(":=").Add(bridge("OutAligned")).Types(typeOf(result.Type)).Call(jen.Id("scratch"), number(result.C.Align))
	}
	if usesFloats {
		g.Var().Id("floats").Add(abi("Floats"))
	}
	words := jen.Index(number(max(leastWords, frame.Words))).Uintptr()
	// A composite literal would be built elsewhere and copied, which costs a tenth of a call.
	g.Var().Id("frame").Add(abi("Frame")).Types(words)
	set := func(wanted bool, field string, value jen.Code) {
		if wanted {
			g.Id("frame").Dot("Header").Dot(field).Op("=").Add(value)
		}
	}
	set(true, "Fn", jen.Id("fn"))
	set(true, "Count", number(frame.Words))
	set(usesFloats, "Floats", jen.Op("&").Id("floats"))
	set(inRegisters, "Result", jen.Id("out"))
	set(frame.Returns == bind.ThroughIndirect, "Indirect", convert(bind.UnsafePointer, jen.Id("out")))
	if frame.Returns == bind.ThroughFirstWord {
		g.Id("frame").Dot("Words").Index(number(0)).Op("=").Add(addressOf(jen.Id("out")))
	}
	for _, m := range frame.Moves {
		g.Add(move(m))
	}
	return abi("Call").Call(jen.Op("&").Id("frame").Dot("Header"))
}

// move prints frame.Words[1] = a1, or its like for a part of a value, a copy of it, or all of it.
func move(m bind.Move) jen.Code {
	bank, value := jen.Id("frame").Dot("Words"), jen.Id(argName(m.Param))
	if m.Float {
		bank = jen.Id("floats")
	}
	switch m.How {
	case bind.MoveWhole:
		return abi("Spread").Call(bank.Index(number(m.Index).Op(":")), jen.Op("&").Add(value))
	case bind.MovePart:
		value = abi("Load").Call(jen.Op("&").Add(value), number(m.Offset), number(m.Size))
	case bind.MoveByCopy:
		value = addressOf(bridge("Copy").Call(jen.Id("scratch"), jen.Op("&").Add(value)))
	case bind.MoveWord:
	}
	return bank.Index(number(m.Index)).Op("=").Add(value)
}

func addressOf(pointer jen.Code) *jen.Statement {
	return jen.Uintptr().Call(convert(bind.UnsafePointer, pointer))
}

func printFrameResult(g *jen.Group, frame *bind.Frame) {
	register := func(m bind.Move) jen.Code {
		if m.Float {
			return jen.Id("out").Dot("Floats").Index(number(m.Index))
		}
		return jen.Id("out").Dot("Words").Index(number(m.Index))
	}
	switch t := frame.Shape.Result.Type; {
	case frame.Returns != bind.InRegisters:
		g.Return(jen.Op("*").Id("out"))
	case t.Is(bind.Uintptr):
		g.Return(register(bind.Move{}))
	default:
		g.Var().Id("result").Add(typeOf(t))
		for _, m := range frame.ResultMoves {
			g.Add(abi("Store")).Call(jen.Op("&").Id("result"), number(m.Offset), number(m.Size), register(m))
		}
		g.Return(jen.Id("result"))
	}
}
