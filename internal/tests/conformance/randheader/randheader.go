// Package randheader writes random C headers that stress layout and calling conventions.
package randheader

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// How many declarations of each kind a header has.
const (
	enumCount     = 4
	recordCount   = 20
	tinyCount     = 100
	pointerCount  = 12
	functionCount = 30
)

// Prefix starts each name in a header.
const Prefix = "rh_"

// ctype is a type that later declarations may use.
type ctype struct {
	name string
	// weight is about the number of its scalars, and keeps nesting from growing without bound.
	weight int
	// noArray marks a type whose size need not be a multiple of its alignment, and noMember one with a flexible array.
	noArray, noMember bool
}

type writer struct {
	strings.Builder
	*rand.Rand
	// scalars holds the enums, the typedefs of numbers and the function pointers.
	scalars, records []ctype
	enums            []string
	// names counts the members of the record that is being written.
	names int
}

// Write returns the header for a seed.
func Write(seed uint64) string {
	w := &writer{Rand: rand.New(rand.NewPCG(seed, 0))}
	w.printf("#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\ntypedef struct rh_opaque *rh_handle;")
	for i := range enumCount {
		w.enum(i)
	}
	w.printf("typedef long long __attribute__((aligned(4))) rh_loose;\ntypedef float __attribute__((aligned(16))) rh_strict;")
	w.scalars = append(w.scalars, ctype{name: "rh_loose", weight: 1}, ctype{name: "rh_strict", weight: 1, noArray: true})
	for i := range recordCount {
		w.record(i)
	}
	w.tinyRecords()
	for i := range pointerCount {
		name := fmt.Sprint("rh_pointer", i)
		// A callback can return only a word.
		w.printf("typedef %s %s;", pick(w, "void", w.scalar(integers).name, w.scalar(integers).name, w.result()), w.declarator("(*"+name+")"))
		w.scalars = append(w.scalars, ctype{name: name, weight: 1})
	}
	for i := range functionCount {
		w.printf("%s %s;", w.result(), w.declarator(fmt.Sprint("rh_function", i)))
	}
	return w.String()
}

func (w *writer) printf(format string, args ...any) { fmt.Fprintf(w, format+"\n", args...) }

func (w *writer) oneIn(n int) bool { return w.IntN(n) == 0 }

func pick[T any](w *writer, choices ...T) T { return choices[w.IntN(len(choices))] }

// keywords are Go's, or are predeclared there, and are plain names in C.
var keywords = strings.Fields("type func range map chan go select defer var package import interface fallthrough len nil string error")

// name returns the nth of a list's names.
func (w *writer) name(n int) string {
	if n < len(keywords) && w.oneIn(4) {
		return keywords[n]
	}
	return fmt.Sprint("m", n)
}

func (w *writer) enum(i int) {
	values := pick(w,
		[]string{"0", "1", "1", "200"}, []string{"-1", "0", "-1", "-2147483647 - 1"}, []string{"0x80000000u", "0xffffffffu", "7"},
		[]string{"0x100000000", "0xffffffffffffffffull", "1"}, []string{"-0x100000000", "5", "0x7fffffffffffffff"}, []string{"-129", "127"})
	name := fmt.Sprint("rh_enum", i)
	w.printf("typedef enum %s{", pick(w, "", "", "__attribute__((packed)) "))
	for j := range 2 + w.IntN(4) {
		w.printf("  RH_ENUM%d_VALUE%d = %s,", i, j, pick(w, values...))
	}
	w.printf("} %s;", name)
	w.printf("#define RH_CAST%d ((%s)%d)", i, w.integer().name, int64(w.Uint64())>>w.IntN(64))
	w.scalars, w.enums = append(w.scalars, ctype{name: name, weight: 1}), append(w.enums, name)
}

// integer is an integer type with the least width that it has on any target.
type integer struct {
	name string
	bits int
}

func (w *writer) integer() integer {
	return pick(w, []integer{
		{"bool", 1}, {"char", 8}, {"signed char", 8}, {"uint8_t", 8}, {"short", 16}, {"uint16_t", 16}, {"int", 32}, {"int", 32},
		{"unsigned", 32}, {"long", 32}, {"unsigned long", 32}, {"int64_t", 64}, {"size_t", 64}, {"wchar_t", 16},
	}...)
}

// flavor is the kind of scalars that a record or a signature is mostly made of.
type flavor int

const (
	mixed flavor = iota
	integers
	floats
	doubles
	flavors
)

func (w *writer) scalar(f flavor) ctype {
	if f == mixed || w.oneIn(20) {
		if w.oneIn(6) {
			return pick(w, w.scalars...)
		}
		f = pick(w, integers, integers, floats, doubles)
	}
	switch {
	case f == floats:
		return ctype{name: "float", weight: 1}
	case f == doubles:
		return ctype{name: "double", weight: 1}
	case w.oneIn(8):
		return ctype{name: pick(w, "void *", "const char *", "int *", "rh_handle"), weight: 1}
	default:
		return ctype{name: w.integer().name, weight: 1}
	}
}

func (w *writer) result() string {
	return pick(w, "void", w.scalar(mixed).name, pick(w, w.records...).name, pick(w, w.records...).name)
}

// declarator returns name with a list of parameters.
func (w *writer) declarator(name string) string {
	f := pick(w, mixed, mixed, mixed, integers, floats)
	value := func(recordsOneIn int) string {
		if !w.oneIn(recordsOneIn) {
			return w.scalar(f).name
		}
		return pick(w, w.records...).name + pick(w, "", "", "", "", "", "", "", " *")
	}
	params, often := []string{"void"}, pick(w, 1, 2, 2, 4)
	if n := pick(w, w.IntN(4), w.IntN(8), 6+w.IntN(8), 6+w.IntN(8), 23+w.IntN(10)); n > 0 {
		params = params[:0]
		for i := range n {
			params = append(params, value(often)+" "+w.name(i))
		}
	}
	return name + "(" + strings.Join(params, ", ") + ")"
}
