package header_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/parser/header"
)

func valueText(v model.Value) string {
	switch {
	case v.Int != nil:
		return v.Int.String()
	case v.Float != nil:
		return fmt.Sprint(*v.Float)
	}
	return strconv.Quote(*v.String)
}

func constants(api *model.API) map[string]string {
	found := map[string]string{}
	for _, c := range api.Consts {
		text := api.Spell(c.Type, "") + ":"
		if c.Value != nil {
			text += " " + valueText(*c.Value)
		}
		for _, init := range c.Init {
			text += " "
			for _, step := range init.Path {
				if text += step.Field; step.Field == "" {
					text += fmt.Sprintf("[%d]", step.Index)
				}
			}
			text += "=" + valueText(init.Value)
		}
		found[c.Name] = text
	}
	return found
}

func TestConstants(t *testing.T) {
	apis := parse(t, manifest("constants.h")).APIs
	expect(t, "constants", constants(apis[0]), map[string]string{
		"LEAST":           "int: -2147483648",
		"ALL_ONES":        "unsigned long long: 18446744073709551615",
		"TOP_BIT":         "int: -2147483648",
		"HEX":             "unsigned int: 2147483648",
		"LONG_SIZE":       "size_t: 8",
		"WRAPPED":         "Flags: 4294967295",
		"LEGACY":          "Handle: 2",
		"NOTHING":         "void *: 0",
		"LAST_ADDRESS":    "void *: 18446744073709551615",
		"NEW_TAG":         "struct unseen *: 1",
		"FAVOURITE":       "enum Colour.: 1",
		"DIFFERENCE":      "int: -1",
		"OFFSET":          "size_t: 12",
		"LETTER":          "int: 65",
		"HIGH_CHAR":       "int: -1",
		"THIRD":           "float: 0.3333333432674408",
		"TINY":            "double: 2.220446049250313e-16",
		"GREETING":        `const char *: "café\n"`,
		"GUARDED":         "int: 7",
		"CHANGED":         "int: 2",
		"STATIC_LIMIT":    "uint16_t: 4464",
		"STATIC_NAME":     `const char *: "name"`,
		"AFTER_STATIC":    "int: 4465",
		"AFTER_HALF_OPEN": "int: 5",
	})
	expect(t, "char on arm64", constants(apis[1])["HIGH_CHAR"], "int: 255")
	expect(t, "long on Windows", constants(apis[2])["LONG_SIZE"], "size_t: 4")
	expect(t, "skipped", reasons(apis[0]), map[string]string{
		"ENDLESS":   "its value is infinite or not a number",
		"RAW_BYTES": "its string is not UTF-8",
		"_PRIVATE":  private,
		"TWICE":     "it is a function-like macro",
		"CALL":      "its value is not a constant",
		"HALF_OPEN": "TWICE is not a constant",
		"HERE":      "its value depends on where it is used",
		"TODAY":     "__date_of_build__ is not a constant",
	})
}

func TestInitializers(t *testing.T) {
	m := manifest("initializers.h", "lib")
	m.Header.Initializers = map[string]string{"LIB_DESIGNATED": "libShape_t"}
	api := parse(t, m).APIs[0]
	expect(t, "initializers", constants(api), map[string]string{
		"LIB_SIZED":             "libConfig_t: size=32 magic=3405692655 blocking=-2147483648 name=0 ratio=2",
		"LIB_SHAPE_INITIALIZER": "libShape_t: grid[0][0]=1 grid[0][1]=2 grid[1][0]=3 low=15 tag[0]=97 tag[1]=98",
		"LIB_DESIGNATED":        "libShape_t: grid[1][1]=9 l=7",
		"LIB_LITERAL":           `libConfig_t: name="x"`,
	})
	expect(t, "skipped", names(api.Skipped), "LIB_UNTYPED")

	m.Header.Initializers["LIB_DESIGNATED"] = "libConfig_t"
	if _, diags := header.Parse(m, false); !diags.Failed() || !strings.Contains(diags.String(), "libConfig_t has no field grid") {
		t.Errorf("a wrong type gave %q", diags)
	}
}
