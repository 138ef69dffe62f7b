package rocm

import (
	"testing"

	"github.com/symgen/symgen/generated/hiprtc"
	"github.com/symgen/symgen/internal/tests/support/expect"
)

// Compile returns the code object that the machine's hiprtc makes of source, for an architecture such as gfx1100.
func Compile(tb testing.TB, source, architecture string, options ...string) []byte {
	tb.Helper()
	rtc := expect.Value(hiprtc.Default())
	program := expect.Value(rtc.CreateProgram(source, "kernels.hip", nil, nil))
	defer func() { expect.NoError(tb, rtc.DestroyProgram(&program)) }()
	if err := rtc.CompileProgram(program, append(options, "--offload-arch="+architecture)); err != nil {
		tb.Fatal(err, expect.Value(rtc.GetProgramLog(program)))
	}
	return expect.Value(rtc.GetCode(program))
}
