package table

import (
	"fmt"
	"strings"
	"testing"
)

func TestOwnRecords(t *testing.T) {
	for text, want := range map[string]string{
		"struct s { char c; long n; };":                                          "16: 0 8",
		"struct s { char c; int n; } __attribute__((packed)) instance;":          "5: 0 1",
		"struct __attribute__((aligned(16))) s { bool b; };":                     "16: 0",
		"#pragma pack(push, 2)\nstruct s { char c; int n; };":                    "6: 0 2",
		"_Pragma(\"pack(1)\")\nstruct s { char c; int n; };":                     "5: 0 1",
		"#pragma pack(push, 1)\n#pragma pack(pop)\nstruct s { char c; int n; };": "8: 0 4",
		"enum { N = 1 << 2 };\nstruct s { z_props p[N]; z_comm c; };":            "24: 0 16",
		"struct s { struct t *t; };\nstruct t { struct s s; };":                  "8: 0",
		"#define PAIR(n, T) struct n { T a, b; }\nPAIR(s, short);":               "4: 0 2",
		"#include <time.h>\nstruct s { struct timespec at; int n; };":            "24: 0 16",
		"struct s { struct z_props_st { int n; } p; char c; };":                  "8: 0 4",
	} {
		_, resolved, diags := read(t, "Z_FN(zB)\n"+text+"\nZ_FN(zA, struct s)", options(t))
		if diags.Failed() {
			t.Errorf("%s\ngave %s", text, diags)
			continue
		}
		record := resolved.Snapshot.APIs[0].Record("s")
		got := fmt.Sprint(record.Size, ":")
		for _, field := range record.Fields {
			got += fmt.Sprint(" ", field.Offset)
		}
		if got != want {
			t.Errorf("%s\ngave %s, want %s", text, got, want)
		}
	}
}

func TestRecordThatCannotBeRead(t *testing.T) {
	const want = "t.h:2:1: warning: this struct cannot be read, so a pointer to it is an opaque handle: unknown type lost_t\n"
	got, _, diags := read(t, "struct unused { lost_t x; };\ntypedef struct { lost_t x; } s;\nZ_FN(zA, s *)\nZ_FN(zB, s)", options(t))
	if got != "z_status zA(struct s *)" || len(diags) != 2 || !strings.HasPrefix(diags.String(), want+"t.h:4:1: zB: s is passed by value") {
		t.Errorf("got %s\n%s", got, diags)
	}
}
