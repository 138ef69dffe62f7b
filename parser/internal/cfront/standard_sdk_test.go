//go:build sdk

package cfront

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/symgen/symgen/model"
)

var compilers = map[model.Target]string{
	model.LinuxAMD64: "x86_64-linux-gnu-gcc", model.LinuxARM64: "aarch64-linux-gnu-gcc", model.WindowsAMD64: "x86_64-w64-mingw32-gcc",
}

// TestStandardHeadersAgainstCompilers has each target's gcc assert the values and layouts that the built-in headers give.
func TestStandardHeadersAgainstCompilers(t *testing.T) {
	for target, compiler := range compilers {
		for _, prelude := range []string{"", "#define _GNU_SOURCE\n"} {
			t.Run(string(target)+" "+prelude, func(t *testing.T) {
				source := prelude + includeAll(target)
				cmd := exec.CommandContext(t.Context(), compiler, "-fsyntax-only", "-w", "-xc", "-")
				cmd.Stdin = strings.NewReader(source + assertions(t, target, source))
				output, err := cmd.CombinedOutput()
				// The built-in headers declare a few types that the real ones lack, which misleads nobody.
				faults := regexp.MustCompile(`static assertion failed.*`).FindAllString(string(output), -1)
				if !slices.Equal(faults, []string{`static assertion failed: "the end"`}) {
					t.Errorf("%v\n%s", err, strings.Join(faults, "\n"))
				}
			})
		}
	}
}

func includeAll(target model.Target) string {
	var headers []string
	for _, group := range macroGroups() {
		for _, header := range group.headers {
			if line := "#include <" + header + ">\n"; header != noHeader && group.has(string(target), header) {
				headers = append(headers, line)
			}
		}
	}
	slices.Sort(headers)
	return strings.Join(slices.Compact(headers), "")
}

// TestPredefinedAgainstCompilers finds a macro of the compiler's that is missing, which no assertion of ours would name.
func TestPredefinedAgainstCompilers(t *testing.T) {
	integer := regexp.MustCompile(`(?m)^#define (\w+) \d+$`)
	for target, compiler := range compilers {
		t.Run(string(target), func(t *testing.T) {
			output, err := exec.CommandContext(t.Context(), compiler, "-E", "-dM", "-xc", os.DevNull).Output()
			matches := integer.FindAllStringSubmatch(string(output), -1)
			if err != nil || len(matches) < 100 {
				t.Fatal(err, len(matches))
			}
			predefined := Predefined(target)
			for _, match := range matches {
				isOfBuild := slices.Contains([]string{"__pic__", "__pie__"}, strings.ToLower(match[1]))
				if !isOfBuild && !strings.Contains(predefined, "#define "+match[1]+" ") {
					t.Error(match[1], "is not defined")
				}
			}
		})
	}
}

// isBeyondModel is true of the types that are declared only so that what needs them is listed with a reason.
func isBeyondModel(err *Error) bool {
	return strings.Contains(err.Pos.File, "stdatomic.h") || strings.HasPrefix(err.Message, "a vector of")
}

// assertions ends with one that fails, to show that the compiler got there.
func assertions(t *testing.T, target model.Target, source string) string {
	t.Helper()
	config := Config{Target: target, Expand: func([]Include) func(name, file string) bool {
		return func(name, _ string) bool { return name[0] != '_' }
	}}
	unit, diags := config.Preprocess(Source{Name: "all.h", Text: []byte(source)})
	if len(diags)+len(unit.Missing) > 0 || len(unit.macros) < 500 {
		t.Fatal(diags, unit.Missing, len(unit.macros))
	}
	scope := NewScope(&model.API{Target: target})
	for _, tokens := range Split(unit.Tokens) {
		if err := scope.Declare(tokens); err != nil && !isBeyondModel(err) {
			t.Error(err)
		}
	}
	var text strings.Builder
	assert := func(format string, args ...any) {
		fmt.Fprintf(&text, "_Static_assert(%s, %[1]q);\n", fmt.Sprintf(format, args...))
	}
	api := scope.API()
	for _, macro := range scope.Macros(unit) {
		if macro.FunctionLike || len(macro.Expansion) == 0 {
			continue
		}
		if c, err := scope.Constant(macro.Expansion); err == nil && c.Value.Int != nil {
			fmt.Fprintf(&text, "#ifndef %s\n_Static_assert(0, \"%[1]s is defined\");\n#endif\n", macro.Name)
			assert("(%s) == (__typeof__(%[1]s))%dULL && sizeof(+(%[1]s)) == %[3]d", macro.Name, c.Value.Int.Bits, api.Size(c.Type))
		}
	}
	for _, def := range api.Typedefs {
		if size := api.Size(def.Type); size > 0 {
			assert("sizeof(%s) == %d && _Alignof(%[1]s) == %[3]d", def.Name, size, api.Align(def.Type))
		}
	}
	for _, record := range api.Records {
		if !record.Opaque && !strings.Contains(record.Name, ".") {
			assert("sizeof(struct %s) == %d && _Alignof(struct %[1]s) == %[3]d", record.Name, record.Size, record.Align)
			for _, field := range record.Fields {
				assert("offsetof(struct %s, %s) == %d", record.Name, field.Name, field.Offset)
			}
		}
	}
	return text.String() + `_Static_assert(0, "the end");`
}
