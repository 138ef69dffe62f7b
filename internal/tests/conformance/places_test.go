package conformance

import (
	"flag"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/symgen/symgen/bind"
	"github.com/symgen/symgen/internal/tests/conformance/randheader"
	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/parser/header"
)

var sweeps = flag.Uint64("sweeps", 3, "the number of random headers for TestRandomPlaces")

// TestRandomPlaces compiles no Go, and so gets through many more headers than TestRandomHeaders. The C compiler asserts the
// model's layouts. Then a C program calls each function with every register and stack word holding its own number, and the
// function's scalars must be the numbers that the plan says. A struct that is placed wrongly moves those that follow it.
func TestRandomPlaces(t *testing.T) {
	for _, p := range platforms() {
		t.Run(p.name(), func(t *testing.T) {
			dir := t.TempDir()
			for n := *seed; n < *seed+*sweeps; n++ {
				source := randheader.Write(n)
				writeFile(t, []byte(source), dir, "random.h")
				if out, err := p.sweep(t, dir); err != nil {
					t.Errorf("-seed %d: %v\n%s", n, err, withRecords(out, source))
				}
			}
		})
	}
}

func (p platform) sweep(t *testing.T, dir string) (string, error) {
	m := &model.Manifest{Package: "random", Targets: []model.Target{p.target}}
	m.Header.Files = []string{filepath.Join(dir, "random.h")}
	decls := must(bind.Bind(bind.Input{Manifest: m, Snapshot: must(header.Parse(m, false))(t)}))(t).Targets[0]
	compile := []string{p.cc, "-w", "-Wno-psabi", "-Wno-packed-bitfield-compat", "-fno-diagnostics-show-caret", "main.c", "-o", "main"}
	source := "#include \"random.h\"\n" + layoutAssertions(decls.API)
	registers, ok := map[model.Target]int{model.LinuxAMD64: 6, model.LinuxARM64: 8}[p.target]
	if !ok {
		// On Windows each argument takes one place, whatever its type.
		writeFile(t, []byte(source), dir, "main.c")
		return command(t.Context(), dir, nil, append(compile, "-fsyntax-only")...)
	}
	writeFile(t, []byte(source+registerProgram(decls, registers)), dir, "main.c")
	if out, err := command(t.Context(), dir, nil, compile...); err != nil {
		return out, err
	}
	return command(t.Context(), dir, nil, append(p.launcher(t), "./main")...)
}

func layoutAssertions(api *model.API) string {
	var text strings.Builder
	assert := func(format, name string, want int64) {
		fmt.Fprintf(&text, "_Static_assert(%[1]s == %[2]d, \"%[1]s is not %[2]d\");\n", fmt.Sprintf(format, name), want)
	}
	for _, def := range api.Typedefs {
		t := &model.Type{Kind: model.KindTypedef, Name: def.Name}
		assert("sizeof(%s)", def.Name, api.Size(t))
		assert("_Alignof(%s)", def.Name, api.Align(t))
		if t = api.Resolve(t); t.Kind == model.KindRecord {
			for _, f := range api.Record(t.Name).Fields {
				if f.Name != "" && f.Bits == nil {
					assert("offsetof(%s)", def.Name+", "+f.Name, f.Offset)
				}
			}
		}
	}
	return text.String()
}

// withRecords adds to each fault the declaration that it is about, if that is of one tiny record.
func withRecords(faults, source string) string {
	return head(regexp.MustCompile(`rh_(pass|tiny)\d+`).ReplaceAllStringFunc(faults, func(name string) string {
		record := strings.Replace(name, "pass", "tiny", 1)
		return name + " (" + regexp.MustCompile(`(#pragma.*\n)?typedef .* `+record+`;`).FindString(source) + ")"
	}))
}

const registerSource = `int printf(const char *, ...);
static int faults, reported;
static void *back[5];
static void expect(const char *what, const void *at, int planned) {
  if (*(const short *)at != planned && !reported++) faults++, printf("%%s is in place %%d, not %%d\n", what, *(const short *)at, planned);
}
%s
/* Each number is the low bits of an address, so that a function can follow what it takes for the address of a copy. */
#define WORD(n) (base + n)
#define REAL(n) (union { long bits; double real; }){n}.real
static long base;
static void call(void *fn) {
  reported = 0;
  if (!__builtin_setjmp(back)) ((void (*)())fn)(%s);
}
int main(void) {
  static char memory[1 << 18];
  base = ((long)memory | 0xffff) + 1;
  %s
  return faults != 0;
}
`

const (
	stackWords = 400
	// floatPlace numbers the floating-point registers after all words.
	floatPlace = 1000
)

func registerProgram(d *bind.Decls, registers int) string {
	var functions, calls strings.Builder
	for _, f := range d.Funcs {
		caller := d.Callers[slices.IndexFunc(d.Callers, func(c *bind.Caller) bool { return c.Name == f.Via })]
		frame := d.Frames[slices.IndexFunc(d.Frames, func(frame *bind.Frame) bool { return frame.Shape.Name == caller.Enter })]
		sig := *d.API.Func(f.CName).Sig
		sig.Params = slices.Clone(sig.Params)
		var body strings.Builder
		for i := range sig.Params {
			sig.Params[i].Name = fmt.Sprint("a", i)
		}
		for _, move := range frame.Moves {
			t, place := sig.Params[move.Param].Type, move.Index
			if move.Float {
				place += floatPlace
			}
			if _, isScalar := d.API.Scalar(t); isScalar && d.API.Size(t) >= 2 {
				fmt.Fprintf(&body, "expect(\"argument %d of %s\", &a%d, %d);\n", move.Param+1, f.CName, move.Param, place)
			}
		}
		// It leaves by a jump, since it has been given no place for a result.
		fmt.Fprintf(&functions, "%s {\n%s__builtin_longjmp(back, 1);\n}\n", d.API.SpellFunc(&sig, f.CName), &body)
		if frame.Words <= stackWords {
			fmt.Fprintf(&calls, "call(%s);\n", f.CName)
		}
	}
	var numbers []string
	for i := range 8 {
		numbers = append(numbers, fmt.Sprintf("REAL(%d)", floatPlace+i))
	}
	for i := range registers + stackWords {
		numbers = append(numbers, fmt.Sprintf("WORD(%d)", i))
	}
	return fmt.Sprintf(registerSource, &functions, strings.Join(numbers, ", "), &calls)
}
