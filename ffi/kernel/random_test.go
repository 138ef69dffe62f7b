//go:build sdk

package kernel

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/symgen/symgen/internal/devicecode"
	"github.com/symgen/symgen/internal/driver"
	"github.com/symgen/symgen/internal/tests/support/clib"
	"github.com/symgen/symgen/internal/tests/support/expect"
	"github.com/symgen/symgen/model"
)

const randomKernels, randomTypes = 60, 40

func TestCompilersAgreeOnRandomSignatures(t *testing.T) {
	eachCompiler(t, func(t *testing.T, c compiler) {
		for seed := range uint64(3) {
			source := randomSource(seed, c.name)
			p := c.read(t, write(t, source))
			if _, err := c.compile(p); err != nil {
				t.Fatalf("seed %d: %v\n%s", seed, err, source)
			}
			t.Logf("seed %d: %d assertions hold", seed, strings.Count(p.Checks, "static_assert"))
			if seed == 0 {
				// The checks can fail: here the compiler packs what symgen has not.
				p.Files[0].Text = strings.Replace(p.Files[0].Text, "// start", "#pragma pack(1)", 1)
				expectLog(t, expect.ErrorOf(c.compile(p)), "Go has it at offset")
			}
		}
	})
}

// The generated layout.go compiles only if Go has the same sizes and offsets.
func TestGoAgreesOnRandomSignatures(t *testing.T) {
	work := filepath.Join(clib.Root(t), ".build", "random-kernels")
	expect.NoError(t, os.RemoveAll(work))
	for lib, compiler := range map[string]devicecode.Compiler{"cuda": "nvrtc", "hip": "hiprtc"} {
		for seed := range uint64(3) {
			options := driver.Options{Lib: lib, Kernels: write(t, randomSource(seed, compiler)), Output: filepath.Join(work, fmt.Sprint(lib, seed))}
			pkg, diags := driver.New(&model.Manifest{}, options).Build()
			if len(diags) > 0 {
				t.Fatal(diags)
			}
			changes, diags := driver.PlanPackages(pkg)
			expect.Equal(t, append(diags, changes.Write()...).String(), "")
		}
	}
	build := exec.CommandContext(t.Context(), "go", "build", "./...")
	build.Dir = work
	if out, err := build.CombinedOutput(); err != nil || len(out) > 0 {
		t.Errorf("%v\n%s", err, out)
	}
}

func builtinTypes(c devicecode.Compiler) []string {
	types := strings.Split("bool,char,signed char,unsigned char,short,unsigned short,int,unsigned,long,unsigned long,long long,"+
		"unsigned long long,float,double,size_t,ptrdiff_t,int8_t,uint16_t,int32_t,uint64_t,uintptr_t,dim3,half,__half,half2,__half2", ",")
	for name := range strings.FieldsSeq("char uchar short ushort int uint long ulong longlong ulonglong float double") {
		types = append(types, name+"1", name+"2", name+"3", name+"4")
	}
	if c == "hiprtc" {
		return append(types, strings.Fields("hip_bfloat16 uchar ushort uint hipTextureObject_t hipSurfaceObject_t")...)
	}
	return append(types, strings.Fields("__nv_bfloat16 nv_bfloat16 __nv_bfloat162 nv_bfloat162 __nv_fp8_e4m3 __nv_fp8_e5m2 "+
		"cudaTextureObject_t cudaSurfaceObject_t CUtexObject CUsurfObject CUdeviceptr")...)
}

// generator writes random declarations. A type is made only of those before it.
type generator struct {
	*rand.Rand
	strings.Builder
	// small has the types that are made of no record of the source, which bounds the size of the others.
	small, all []string
}

func randomSource(seed uint64, c devicecode.Compiler) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), small: builtinTypes(c)}
	g.all = slices.Clone(g.small)
	g.printf("#include <stdint.h>\n#ifdef __CUDACC__\n#include <cuda.h>\n#include <cuda_fp16.h>\n#include <cuda_bf16.h>\n#include <cuda_fp8.h>\n#endif\n// start\n")
	// The offset after a char is a type's alignment.
	for i, t := range g.small {
		g.printf("struct Aligned%d { char c; %s v; };\nextern \"C\" __global__ void aligned%d(Aligned%d a) {}\n", i, t, i, i)
	}
	for i := range randomTypes {
		g.defineType(fmt.Sprint("T", i))
	}
	own := g.all[len(g.all)-randomTypes:]
	for i := range randomKernels {
		var params []string
		for j := range g.IntN(7) {
			form := pick(g, "%s p%d", "%s p%d", "const %s p%d", "const %s *__restrict__ p%d", "%s p%d[]", "%s **p%d")
			params = append(params, fmt.Sprintf(form, pick(g, pick(g, g.all...), pick(g, own...)), j))
		}
		g.printf("extern \"C\" __global__ void k%d(%s) {}\n", i, strings.Join(params, ", "))
	}
	return g.String()
}

func pick(g *generator, choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) printf(format string, args ...any) { fmt.Fprintf(g, format, args...) }

func (g *generator) defineType(name string) {
	switch g.IntN(9) {
	case 0:
		g.printf("enum %s %s%s { %sA, %[4]sB = 100 };\n", pick(g, "", "class"), name, pick(g, "", " : char", " : uint16_t", " : long long"), name)
	case 1:
		g.printf("using %s = %s%s;\n", name, pick(g, g.small...), pick(g, "", " *"))
	case 2:
		g.printf("typedef struct { %s} %s;\n", g.fields("f", g.small), name)
	case 3:
		g.printf("union %s { %s};\n", name, g.fields("f", g.small))
	case 4:
		g.printf("#pragma pack(push, %s)\nstruct %s { %s};\n#pragma pack(pop)\n", pick(g, "1", "2", "4"), name, g.fields("f", []string{"char", "int", "double"}))
	case 5:
		g.printf("struct %s { char c; union { %s}; unsigned bits : %d; short after; };\n", name, g.fields("u", []string{"char", "float", "double"}), 1+g.IntN(30))
	case 6:
		g.printf("namespace n%s { struct alignas(%s) S { %s}; }\n", name, pick(g, "32", "64"), g.fields("f", g.small))
		name = "n" + name + "::S"
	default:
		g.printf("struct %s { %s inner; %s__device__ int get() const { return 1; } };\n", name, pick(g, g.all[len(g.all)-5:]...), g.fields("f", g.small))
	}
	g.all = append(g.all, name)
}

func (g *generator) fields(prefix string, types []string) (text string) {
	for i := range 1 + g.IntN(4) {
		text += fmt.Sprintf(pick(g, "%s %s%d; ", "%s %s%d; ", "%s %s%d[3]; ", "%s *%s%d; "), pick(g, types...), prefix, i)
	}
	return text
}
