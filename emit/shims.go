package emit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/symgen/symgen/bind"
)

// printShim prints the cgo back end's function for a shape, and the C function that lets the C compiler place the
// arguments:
//
//	// static uint32_t enter1(uintptr_t fn, uintptr_t a0) { return ((uint32_t (*)(uintptr_t))fn)(a0); }
//	func enter1(fn, a0 uintptr) uint32 {
//		return uint32(C.enter1(C.uintptr_t(fn), C.uintptr_t(a0)))
//	}
//
// A struct crosses as an array of words, since cgo's own view of one drops bit-fields and packed members.
func printShim(f *jen.File, s *bind.Shape) {
	c := shim{name: s.Name}
	result := c.slot(s.Result)
	params, goArgs := []string{"uintptr_t fn"}, []jen.Code{jen.Qual("C", "uintptr_t").Call(jen.Id("fn"))}
	var types, args []string
	for i, p := range s.Params {
		slot, name := c.slot(p), argName(i)
		params, types = append(params, slot.crossing+" "+name), append(types, slot.real)
		if p.C.Basic != "" {
			args, goArgs = append(args, name), append(goArgs, jen.Qual("C", slot.real).Call(jen.Id(name)))
		} else {
			args = append(args, fmt.Sprintf("((%s){.crossing = %s}).real", slot.both, name))
			goArgs = append(goArgs, bridge("Cast").Types(jen.Qual("C", slot.crossing)).Call(jen.Id(name)))
		}
	}
	if len(types) == 0 {
		types = []string{"void"}
	}
	call := fmt.Sprintf("((%s (*)(%s))fn)(%s)", result.real, strings.Join(types, ", "), strings.Join(args, ", "))
	goCall := jen.Qual("C", s.Name).Call(goArgs...)
	if s.Result.C.Basic != "" {
		goCall = convert(s.Result.Type, goCall)
	} else {
		call = fmt.Sprintf("((%s){.real = %s}).crossing", result.both, call)
		goCall = bridge("Cast").Types(typeOf(s.Result.Type)).Call(goCall)
	}
	if c.unusual {
		// GCC tells how its older versions passed such a record, which is noise in a user's build.
		c.printf("#cgo CFLAGS: -w -Wno-psabi -Wno-packed-bitfield-compat")
	}
	c.printf("static %s %s(%s) {", result.crossing, s.Name, strings.Join(params, ", "))
	c.printf("\treturn %s;", call)
	c.printf("}")
	c.printf("")
	for _, line := range c.lines {
		f.CgoPreamble(strings.TrimSpace("// " + line))
	}
	f.Add(shapeFunc(s)).Block(jen.Return(goCall))
}

func startShims(f *jen.File) {
	for _, line := range []string{"// #include <stddef.h>", "// #include <stdint.h>", "// #include <sys/types.h>", "//"} {
		f.CgoPreamble(line)
	}
}

// shim collects the C source for one shape. No name from an input gets into it but the shape's own, a Go identifier.
type shim struct {
	name  string
	lines []string
	types int
	// unusual says that a record is packed or over-aligned, or has a bit-field or an array of no length.
	unusual bool
}

// shimSlot names a slot's C types: the one that the function takes, the one that crosses from Go, and their union.
type shimSlot struct {
	real, crossing, both string
}

func (c *shim) printf(format string, args ...any) {
	c.lines = append(c.lines, fmt.Sprintf(format, args...))
}

func (c *shim) slot(s bind.Slot) shimSlot {
	name := c.define(s.C)
	if s.C.Basic != "" {
		return shimSlot{real: name, crossing: name}
	}
	slot := shimSlot{name, name + "_words", name + "_both"}
	c.printf("typedef struct { uint64_t words[%d]; } %s;", (s.C.Size+7)/8, slot.crossing)
	c.printf("typedef union { %s real; %s crossing; } %s;", slot.real, slot.crossing, slot.both)
	return slot
}

// define prints a record's typedef, after those of its members, and returns the type's name.
func (c *shim) define(t bind.CType) string {
	if t.Basic != "" {
		return t.Basic
	}
	var members strings.Builder
	for i, field := range t.Fields {
		c.unusual = c.unusual || t.Packed || t.Align > 16 || field.Packed || field.Width >= 0 || slices.Contains(field.Dims, 0)
		fmt.Fprintf(&members, " %s %s%s;", c.define(field.Type), declarator(field, i), attributes(field.Packed, field.Align))
	}
	name, keyword := fmt.Sprintf("%s_t%d", c.name, c.types), "struct"
	c.types++
	if t.Union {
		keyword = "union"
	}
	if t.Pack != 0 {
		c.printf("#pragma pack(push, %d)", t.Pack)
	}
	c.printf("typedef %s {%s }%s %s;", keyword, members.String(), attributes(t.Packed, t.Align), name)
	if t.Pack != 0 {
		c.printf("#pragma pack(pop)")
	}
	c.printf(`_Static_assert(sizeof(%s) == %d, "layout");`, name, t.Size)
	return name
}

func declarator(field bind.CField, index int) string {
	text := fmt.Sprint("m", index)
	if field.Width >= 0 {
		if field.Unnamed {
			text = ""
		}
		return fmt.Sprint(text, ":", field.Width)
	}
	for _, n := range field.Dims {
		text += fmt.Sprintf("[%d]", n)
	}
	return text
}

func attributes(packed bool, align int64) string {
	text := ""
	if packed {
		text = " __attribute__((packed))"
	}
	if align > 1 {
		text += fmt.Sprintf(" __attribute__((aligned(%d)))", align)
	}
	return text
}
