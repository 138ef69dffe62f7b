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
//		frame.Header = abi.Header{Fn: fn, Count: 2}
//		frame.Words = [8]uintptr{a0, a1}
//		return abi.Call(&frame.Header)
//	}
func printFrame(f *jen.File, frame *bind.Frame) {
	result := frame.Shape.Result
	narrow := result.Type.Name == "uint32"
	inRegisters := !narrow && frame.Returns == bind.InRegisters
	usesFloats := slices.ContainsFunc(frame.Moves, func(m bind.Move) bool { return m.Float })
	f.Add(shapeFunc(frame.Shape)).BlockFunc(func(g *jen.Group) {
		if !narrow || slices.ContainsFunc(frame.Moves, func(m bind.Move) bool { return m.How == bind.MoveByCopy }) {
			newScratch(g)
		}
		if inRegisters {
			g.Id("out").Op(":=").Add(out(abi("Result")))
		} else if !narrow {
			g.Id("out").Op(":=").Add(bridge("OutAligned")).Types(typeOf(result.Type)).Call(jen.Id("scratch"), number(result.C.Align))
		}
		if usesFloats {
			g.Id("floats").Op(":=").Add(abi("Floats")).Values(registers(frame, true)...)
		}
		words := jen.Index(number(max(leastWords, frame.Words))).Uintptr()
		header := abi("Header").Values(
			keyed("Fn", jen.Id("fn")),
			keyed("Count", number(frame.Words)),
			keyedIf(usesFloats, "Floats", jen.Op("&").Id("floats")),
			keyedIf(inRegisters, "Result", jen.Id("out")),
			keyedIf(frame.Returns == bind.ThroughIndirect, "Indirect", convert(bind.UnsafePointer, jen.Id("out"))))
		// One literal for the whole frame would be built elsewhere and copied, which costs a tenth of a call.
		g.Var().Id("frame").Add(abi("Frame")).Types(words)
		g.Id("frame").Dot("Header").Op("=").Add(header)
		g.Id("frame").Dot("Words").Op("=").Add(words).Values(registers(frame, false)...)
		for _, m := range frame.Moves {
			if m.How == bind.MoveWhole {
				g.Add(abi("Spread")).Call(jen.Id("frame").Dot("Words").Index(number(m.Index).Op(":")), jen.Op("&").Id(argName(m.Param)))
			}
		}
		call := abi("Call").Call(jen.Op("&").Id("frame").Dot("Header"))
		if narrow {
			g.Return(call)
			return
		}
		g.Add(call)
		printFrameResult(g, frame)
	})
}

// registers returns the elements of the literal for the words, or for the floats. One that follows a gap has its index.
func registers(frame *bind.Frame, floats bool) []jen.Code {
	var elements []jen.Code
	next := 0
	if !floats && frame.Returns == bind.ThroughFirstWord {
		elements, next = append(elements, addressOf(jen.Id("out"))), 1
	}
	moves := slices.SortedFunc(slices.Values(frame.Moves), func(a, b bind.Move) int { return a.Index - b.Index })
	for _, m := range moves {
		if m.Float != floats || m.How == bind.MoveWhole {
			continue
		}
		value := jen.Id(argName(m.Param))
		switch m.How {
		case bind.MovePart:
			value = abi("Load").Call(jen.Op("&").Add(value), number(m.Offset), number(m.Size))
		case bind.MoveByCopy:
			value = addressOf(bridge("Copy").Call(jen.Id("scratch"), jen.Op("&").Add(value)))
		default:
		}
		if m.Index != next {
			value = number(m.Index).Op(":").Add(value)
		}
		elements, next = append(elements, value), m.Index+1
	}
	return elements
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
