package header_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/symgen/symgen/model"
)

// layout prints "size/align", then each field's offset and a bit-field's shift.
func layout(r *model.Record) string {
	text := fmt.Sprintf("%d/%d", r.Size, r.Align)
	for _, field := range r.Fields {
		switch {
		case field.Bits == nil:
			text += fmt.Sprintf(" %d", field.Offset)
		case field.Name != "":
			text += fmt.Sprintf(" %d.%d", field.Offset, field.Bits.Shift)
		}
	}
	if r.Pack != 0 {
		text += fmt.Sprintf(" pack(%d)", r.Pack)
	}
	return text
}

func TestLayouts(t *testing.T) {
	snapshot := parse(t, manifest("layouts.h"))
	// One layout for all targets, or one for each.
	for name, layouts := range map[string]string{
		"nibbles":           "4/2 0.0 0.4 2",
		"mixed_bits":        "8/4 0 1.0 4.0 | 8/4 0 1.0 4.0 | 8/4 0 4.0 5.0",
		"zero_width":        "5/1 0.0 4 | 8/4 0.0 4 | 8/4 0.0 4",
		"packed_bits":       "5/1 0 1.0",
		"packed_field":      "12/4 0 1 8",
		"unit_then_aligned": "4/2 0 1.0 2 | 4/2 0 1.0 2 | 8/2 0 1.0 5",
		"longs":             "16/8 0 8 | 16/8 0 8 | 8/4 0 4",
		"aligned_field":     "64/32 0 32 36",
		"aligned_record":    "16/16 0",
		"flexible":          "32/8 0 4 32",
		"anonymous":         "16/8 0 4 8",
		"anonymous.0":       "4/4 0 0",
		"anonymous.0.0":     "2/1 0 1",
		"anonymous.named":   "8/8 0",
		"pack2":             "10/2 0 2 pack(2)",
		"pack_idle":         "2/1 0 1",
		"pack1":             "5/1 0 1 pack(1)",
		"pack_over":         "8/4 0 4",
		"tagged":            "4/4 0",
		"through_typedef":   "128/64 0 64",
		"pointer_to_wide":   "16/8 0 8",
		"lowered":           "12/4 0 4",
		"small_enums":       "6/2 0 2 4",
	} {
		want := strings.Split(layouts, " | ")
		for i, api := range snapshot.APIs {
			expect(t, name+" on "+string(api.Target), layout(api.Record(name)), want[i%len(want)])
		}
	}
	api := snapshot.APIs[0]
	expect(t, "attributes", []int64{
		api.Typedef("wide_tagged").Align, api.Typedef("wide_pointer").Align, api.Typedef("loose").Align,
		api.Record("aligned_field").Fields[1].Align,
	}, []int64{64, 0, 4, 32})
	fields := api.Record("packed_field").Fields
	expect(t, "packed", []bool{api.Record("packed_bits").Packed, fields[1].Packed, fields[2].Packed}, []bool{true, true, false})
}

func TestEnums(t *testing.T) {
	for _, api := range parse(t, manifest("layouts.h")).APIs {
		got := map[string]string{}
		for _, enum := range api.Enums {
			got[enum.Name] = enum.Base
			for _, enumerator := range enum.Values {
				got[enum.Name] += " " + enumerator.Value.String()
			}
		}
		expect(t, string(api.Target), got, map[string]string{
			"small":         "unsigned char 200",
			"signed_small.": "short -200",
			"huge":          "unsigned long long 18446744073709551615",
			"wide_negative": "long long -1 2147483648",
			"counted":       "int -1 0 0 -1",
		})
	}
}

func TestLayoutsThatAreRefused(t *testing.T) {
	api := parse(t, written(t, `
		typedef float wide __attribute__((vector_size(32)));
		struct __attribute__((ms_struct)) foreign { int a:1; };
		struct odd { int a:1 __attribute__((aligned(8))); };
		int __attribute__((ms_abi)) call(void);
		typedef void (__attribute__((ms_abi)) *callback)(void);
		typedef int byte __attribute__((mode(QI)));`)).APIs[0]
	expect(t, "skipped", names(api.Skipped), "wide foreign odd call callback")
	expect(t, "mode", api.Spell(api.Typedef("byte").Type, ""), "signed char")
}
