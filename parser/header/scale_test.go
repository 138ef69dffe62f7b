package header_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/symgen/symgen/model"
)

// measured reads a header for one target, and returns how many bytes that allocated, which stands in for time and memory.
func measured(t *testing.T, text string, others ...string) (*model.API, uint64) {
	t.Helper()
	m := written(t, text, others...)
	m.Targets = model.Targets[:1]
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	api := parse(t, m).APIs[0]
	runtime.ReadMemStats(&after)
	return api, after.TotalAlloc - before.TotalAlloc
}

func valueOf(api *model.API, name string) int64 {
	for _, c := range api.Consts {
		if c.Name == name {
			return int64(c.Value.Int.Bits)
		}
	}
	return -1
}

func TestChainOfMacrosCostsInStepWithItsLength(t *testing.T) {
	for link, step := range map[string]int64{"(E%d + 4)": 4, "NEXT(E%d)": 1, "E%d": 0} {
		links := func(n int) string { return chain("#define NEXT(e) ((e) + 1)\n#define E0 7", "#define E%d "+link, n) }
		_, short := measured(t, links(500))
		api, long := measured(t, links(2000))
		expect(t, link, valueOf(api, "E2000"), 7+2000*step)
		if long > 6*short {
			t.Errorf("%s: 500 links allocate %d bytes, and 2000 allocate %d", link, short, long)
		}
	}
}

func TestIncludesCostInStepWithTheirNumber(t *testing.T) {
	cost := func(n int) uint64 {
		var files []string
		for i := 1; i <= n; i++ {
			files = append(files, fmt.Sprintf("%d.h", i), fmt.Sprintf("#define M%d(x) x\nint f%[1]d(M%[1]d(int), long);", i))
		}
		_, allocated := measured(t, chain("", "#include \"%d.h\" // after %d", n), files...)
		return allocated
	}
	if few, many := cost(400), cost(1600); many > 5*few {
		t.Errorf("400 files allocate %d bytes, and 1600 allocate %d", few, many)
	}
}

func TestLongChainKeepsItsMeaning(t *testing.T) {
	text := chain("#define TWICE (2 * E200)\n#define Q(x) #x\n#define S(x) Q(x)\n#define TEXT S(E200)\n#define E0 1", "#define E%d E%d + 1", 3000)
	api, _ := measured(t, text)
	expect(t, "a sum with no parentheses", valueOf(api, "E200"), 201)
	expect(t, "a product that takes only its first term", valueOf(api, "TWICE"), 202)
	expect(t, "the end of the chain", reasons(api)["E3000"], "its expansion is over a limit")
	expect(t, "its text", reasons(api)["TEXT"], "it quotes or pastes a macro that is nested over a limit")
}

func TestMacroOverALimitCostsOnlyItself(t *testing.T) {
	for name, text := range map[string]string{
		"tokens":   chain("#define A0 1 +", "#define A%d A%[2]d A%[2]d", 60) + "#define BAD A60 1",
		"calls":    chain("#define F0() 1 +", "#define F%d() F%[2]d() F%[2]d()", 60) + "#define BAD F60() 1",
		"pasting":  chain("#define P0(x) x", "#define P%d(x) P%[2]d(x##x)", 60) + "#define BAD P60(1)",
		"brackets": "#define BAD " + strings.Repeat("(", 100_000),
		"unary":    "#define BAD " + strings.Repeat("~", 20_000) + "1",
	} {
		api, _ := measured(t, text+"\n#define GOOD 1")
		if valueOf(api, "GOOD") != 1 || !strings.Contains(reasons(api)["BAD"], "limit") {
			t.Errorf("%s: GOOD is %d, and BAD is left out since %q", name, valueOf(api, "GOOD"), reasons(api)["BAD"])
		}
	}
}

func TestArrayCostsInStepWithItsText(t *testing.T) {
	for _, element := range []string{"1,", "0x1f, /* note */\n"} {
		text := "static const unsigned char blob[] = {" + strings.Repeat(element, 300_000) + "}; enum { A = 1, B = 2 };"
		api, allocated := measured(t, text)
		expect(t, "the array", reasons(api)["blob"], "a constant array is not supported")
		expect(t, "what follows it", api.Enums[0].Values[1].Value.Bits, 2)
		if allocated > 100*uint64(len(text)) {
			t.Errorf("%d bytes of text allocate %d", len(text), allocated)
		}
	}
}
