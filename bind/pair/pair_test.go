package pair_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/symgen/symgen/bind"
	"github.com/symgen/symgen/bind/pair"
	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/parser/header"
	"github.com/symgen/symgen/parser/manifest"
)

// planSide plans the library in testdata/NAME.h.
func planSide(t *testing.T, name string) *bind.Plan {
	t.Helper()
	check := func(diagnostics model.Diagnostics) {
		t.Helper()
		if diagnostics.Failed() {
			t.Fatal(diagnostics)
		}
	}
	m, diagnostics := manifest.ParseFile(filepath.Join("testdata", name+".toml"))
	check(diagnostics)
	m.Header.Files = []string{filepath.Join("testdata", name+".h")}
	snapshot, diagnostics := header.Parse(m, false)
	check(diagnostics)
	plan, diagnostics := bind.Bind(bind.Input{Manifest: m, Snapshot: snapshot})
	check(diagnostics)
	return plan
}

// prover returns a func that proves testdata/pairs.toml with one piece of its text replaced. That also returns the line
// where the piece starts.
func prover(t *testing.T) func(t *testing.T, old, replacement string) (*pair.Plan, model.Diagnostics, int) {
	t.Helper()
	sides := [2]*bind.Plan{planSide(t, "left"), planSide(t, "right")}
	table, err := os.ReadFile("testdata/pairs.toml")
	if err != nil {
		t.Fatal(err)
	}
	return func(t *testing.T, old, replacement string) (*pair.Plan, model.Diagnostics, int) {
		t.Helper()
		before, after, found := strings.Cut(string(table), old)
		if !found {
			t.Fatalf("the table has no %s", old)
		}
		line := 1 + strings.Count(before, "\n")
		pairs, diagnostics := manifest.ParsePairs("pairs.toml", []byte(before+replacement+after))
		if pairs == nil {
			return nil, diagnostics, line
		}
		plan, diagnostics := pair.Bind(pair.Input{Manifest: &model.Manifest{Package: "joint"}, Pairs: pairs, Sides: sides})
		return plan, diagnostics, line
	}
}

func TestPlan(t *testing.T) {
	plan, diagnostics, _ := prover(t)(t, "", "")
	if plan == nil || len(diagnostics) > 0 {
		t.Fatal(diagnostics)
	}
	got := map[string]string{"left out": fmt.Sprint(plan.LeftOut[0])}
	for _, table := range plan.Tables {
		got[table.Name] = fmt.Sprint(table.Values)
	}
	for _, converter := range plan.Converters {
		for _, field := range converter.Fields {
			got[converter.Name] += fmt.Sprintf("%s>%s%s ", field.From, field.To, field.Helper)
		}
	}
	for name, want := range map[string]string{
		"colorOnRight":   "[[ColorRed ColorRed] [ColorGray ColorGrey]]",
		"colorOnLeft":    "[[ColorRed ColorRed] [ColorGray ColorGray] [ColorTeal ColorTeal]]",
		"openingOnRight": "[[OpenRead OpenRead] [OpenWrite OpenWrite]]",
		"boxToRight":     "Width>Size.W Height>Size.H Color>ColorcolorOnRight ",
		"boxFromRight":   "Size.W>Width Size.H>Height Color>ColorcolorOnRight ",
		"left out":       "{Version the numbers differ}",
	} {
		if got[name] != want {
			t.Errorf("%s is %s, want %s", name, got[name], want)
		}
	}
}

func TestRefusals(t *testing.T) {
	const functions, enums = "# more functions", "# more enums and structs"
	prove := prover(t)
	for _, c := range []struct {
		name string
		// old is replaced by text, or else text is added to the functions. The error is above lines before that.
		old, text, want string
		above           int
	}{
		{name: "argument count", text: `Count = "CountTwo"`, want: "leftCount takes 1 arguments and rightCountTwo takes 2"},
		{name: "width", text: `Count = "CountSize"`, want: "n is int32 on Left and uint64 on Right"},
		{name: "width of a result", text: `Measure = "MeasureSize"`, want: "n is int32 on Left and uint64 on Right"},
		{name: "width of a length", text: `Write = "WriteFew"`, want: "n is uint64 on Left and int32 on Right"},
		{name: "sign", text: `Count = "CountUnsigned"`, want: "n is int on Left and uint32 on Right"},
		{name: "width under bits", text: `Count = { with = "CountSize", as = { n = "bits" } }`, want: "n has 4 bytes on Left and 8 on Right"},
		{name: "width on one target", text: `Seek = { with = "Seek", as = { n = "bits" } }`, want: "n has 8 bytes on Left and 4 on Right (on windows/amd64)"},
		{name: "role", text: `Measure = "Count"`, want: "n is a result on Left and a value on Right"},
		{name: "lengths swapped", text: `WriteBoth = "WriteBoth"`, want: "n belongs with different arguments"},
		{name: "handle", text: `Shut = "ShutOther"`, want: "h is left.Handle on Left and right.Other on Right"},
		{name: "enum as bits", text: `Tint = { with = "Count", as = { c = "bits" } }`, want: "c is an enum, which must be translated by name"},
		{name: "another enum", text: `Tint = "Shade"`, want: "c is left.Color on Left and right.Level on Right"},
		{name: "flags as a number", text: `Reopen = "Open"`, want: "flags holds flags"},
		{name: "flags of no enum", text: `Reopen = { with = "Open", as = { flags = "Opned" } }`, want: "cannot be Opned"},
		{name: "struct that C writes", text: `Grow = "Grow"`, want: "box is translated in a copy, but C may write to it"},
		{name: "callback", text: `Notify = "Notify"`, want: "fn is a callback whose lifetime or signature differs"},
		{name: "no status", text: `Count = "Plain"`, want: "both must return a status"},
		{name: "unknown function", text: `Count = "Cuont"`, want: "Right has no Go-style method Cuont (the nearest is Count)"},
		{name: "unknown parameter", text: `Count = { with = "Count", as = { m = "bits" } }`, want: "as names m, which is not there"},
		{name: "fixed constant", text: `Count = { with = "CountTwo", fixed = { m = "ColorRed" } }`, want: "ColorRed does not fit the parameter m"},
		{name: "unused number", text: `Count = { with = "CountUnsigned", as = { n = "unused" }, fixed = { n = "Most" } }`, want: "n cannot be unused"},
		{name: "unused beside a partner", text: `Shut = { with = "ShutOther", as = { h = "unused" } }`, want: "leftShut takes 1 arguments and rightShutOther takes 1"},
		{name: "unknown key", text: `Count = { with = "Count", fix = {} }`, want: `unknown key "fix"`},

		{name: "unmatched enum", old: "partial = true", above: 3, want: "Right has no match for ColorTeal"},
		{name: "two values as one", old: `"ColorGrey"`, text: `"ColorRed"`, above: 4, want: "stands for both ColorRed and ColorGray"},
		{name: "flag that is a mask", old: `OpenWrite = "OpenWrite"`, text: `OpenWrite = "OpenAll"`, above: 3, want: "differ in their number of bits"},
		{name: "failure as none", old: `{ Pending = "Busy" }`, text: `{ Pending = "Broken", Broken = "Busy" }`, above: -1, want: "are not both failures"},
		{name: "constant", old: `Most = "Most"`, text: `Most = "Least"`, want: "their values differ"},
		{name: "type", old: `Handle = "Handle"`, text: `Handle = "Number"`, want: "are over uintptr and int32"},

		{name: "missing field", old: enums, text: "[[structs]]\nname = 'Point'\nwith = 'Short'", want: "Right has no field Y left for Y"},
		{name: "extra field", old: enums, text: "[[structs]]\nname = 'Point'\nwith = 'Long'", want: "the field Z of Right has no match"},
		{name: "field's width", old: enums, text: "[[structs]]\nname = 'Point'\nwith = 'Wide'", want: "the field Y is int32 on Left and int64 on Right"},
		{name: "union", old: enums, text: "[[structs]]\nname = 'Point'\nwith = 'Overlaid'", want: "right.Overlaid has a union"},
		{name: "bit-field", old: enums, text: "[[structs]]\nname = 'Point'\nwith = 'Narrow'", want: "right.Narrow has a union, a bit-field"},
		{name: "stale reason", old: `Version = "the`, text: `Open = "the`, want: "Open names no method of Left that is left out"},
	} {
		t.Run(c.name, func(t *testing.T) {
			plan, diagnostics, line := prove(t, cmp.Or(c.old, functions), c.text)
			if plan != nil || !diagnostics.Failed() {
				t.Fatal("the pair is accepted")
			}
			if line -= c.above; c.above < 0 {
				line = 1 // A fault of the statuses is the first side's.
			}
			if got := diagnostics[0]; !strings.Contains(got.Message, c.want) || got.Pos.File != "pairs.toml" || got.Pos.Line != line {
				t.Errorf("got %s\nwant line %d: %s", got, line, c.want)
			}
		})
	}
}
