//go:build long || cross

package conformance

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/symgen/symgen/internal/tests/conformance/probe"
)

// TestWrongLibrariesAreDetected changes the C side alone, in one small way at a time, and wants the fault to be named.
func TestWrongLibrariesAreDetected(t *testing.T) {
	work := workFolder(t)
	faults, roles := fixed(t, work, "faults"), fixed(t, work, "roles")
	cases := []struct {
		base     *subject
		old, new string
		fault    string
	}{
		{faults, "float x, y, z;", "float y, x, z;", "the layout of Floats: the offset of X"},
		{faults, "char internal[128]", "char internal[136]", "the layout of Id: the size"},
		{faults, "a : 4, b : 4", "a : 3, b : 5", "the bits of Nibbles.A"},
		{faults, "double value; short rest;", "double value; unsigned short rest;", `a value of Padded: Padded\.Rest`},
		{faults, "FT_UNDEFINED INT_MIN", "FT_UNDEFINED 0xffffffff80000000ull", "the sign of Undefined"},
		{faults, "0xcafebeef", "0xcafebeee", `NewConfig: the result\.Magic`},
		// The layout stays, but the struct now takes other registers.
		{faults, "int64_t whole; double part;", "union { int64_t whole; }; union { double part; long other; };", `Raw\.SpillWords: `},
		{faults, "ft_many(", "ft_many(int8_t extra, ", `Raw\.Many: argument`},
		{faults, `conf_enter("ft_keywords")`, `conf_enter("ft_keywords_v2")`, "the wrong export was reached: ft_keywords_v2"},
		{roles, "conf_bytes(a0, n0 + 1)", "conf_bytes((char *)a0 + 1, n0 + 1)", `Lib\.Image: image`},
		{roles, "(__typeof__(a1))RL_KEY_ON", "(__typeof__(a1))RL_KEY_BASE", `Lib\.GetOn: key`},
		{roles, "if (a0 && !conf.wrong) {\nrl_point c0", "if (0) {\nrl_point c0", `Lib\.Each: 1 funcs got 0 calls`},
	}
	var subjects []*subject
	for _, c := range cases {
		s := *c.base
		s.tamper = func(source string) string {
			if !strings.Contains(source, c.old) {
				t.Errorf("the source lacks %q", c.old)
			}
			return strings.ReplaceAll(source, c.old, c.new)
		}
		subjects = append(subjects, &s)
	}
	native().run(t, work, subjects, func(t *testing.T, s *subject, report probe.Report) {
		c := cases[slices.Index(subjects, s)]
		if !slices.ContainsFunc(report.Faults, regexp.MustCompile(c.fault).MatchString) {
			t.Errorf("with %q for %q, no fault matches %q: %q", c.new, c.old, c.fault, report.Faults)
		}
	})
}
