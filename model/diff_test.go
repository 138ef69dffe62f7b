package model

import (
	"slices"
	"strings"
	"testing"
)

const release = `{"format":1,"targets":["linux/amd64","windows/amd64"],"versions":{"Z_API":1},
"typedefs":[{"name":"z_size","type":"unsigned int"},{"name":"z_opts","type":"record z_opts_st"},{"name":"z_kind","type":"enum z_kind."}],
"records":[{"name":"z_opts_st","size":16,"align":4,"fields":[{"name":"kind","type":"z_kind","offset":0},
	{"name":"reserved","type":"int[2]","offset":4},{"name":"tail","type":"int","offset":12}]}],
"enums":[{"name":"z_kind.","base":"int","values":[{"name":"Z_CORE_COUNT","value":0},{"name":"Z_B","value":2},{"name":"Z_KIND_MAX","value":3}]}],
"funcs":[{"name":"z_open_v2","sig":"int(z_opts* opts)"},{"name":"z_open_v3","sig":"int(z_opts* opts, int flags)"},{"name":"z_read","sig":"int(char* text, z_size n)"}],
"vars":[{"name":"z_world","type":"int"}],
"consts":[{"name":"Z_API","type":"int","value":1},{"name":"Z_PATH_MAX","type":"int","value":4}],
"renames":[{"name":"z_open","to":"z_open_v2"}]}`

func TestDiff(t *testing.T) {
	for _, c := range []struct {
		edits []string
		want  string
		// reachesOpen says that the changes count for z_open.
		reachesOpen bool
	}{
		{[]string{"char* text, z_size n", "char* const buffer, uint32_t"}, "", false},
		{[]string{"char* text", "const char* text"}, "compatible: z_read: signature: int (char *text, z_size n), now int (const char *text, z_size n)", false},
		{[]string{"unsigned int", "uint16_t"}, "breaking: z_read: signature: int (char *, unsigned int), now int (char *, unsigned short)\n" +
			"breaking: z_size: type: unsigned int, now uint16_t", false},
		{[]string{"z_world", "z_all"}, "breaking: z_world: removed: int z_world\ncompatible: z_all: added: int z_all", false},
		{[]string{`"z_read",`, `"z_read","targets":["linux/amd64"],`}, "breaking: z_read: removed: int z_read(char *text, z_size n) (on windows/amd64)", false},
		{[]string{`"name":"z_open_v2",`, `"name":"z_open_v2","deprecated":true,`}, "compatible: z_open_v2: deprecation: now deprecated", true},
		{[]string{`"to":"z_open_v2"`, `"to":"z_open_v3"`}, "breaking: z_open: rename: int z_open_v2(z_opts *opts), now int z_open_v3(z_opts *opts, int flags)", true},
		{[]string{`"align":4`, `"align":16`}, "breaking: z_opts: alignment: 4, now 16", true},
		{[]string{`{"name":"reserved","type":"int[2]","offset":4}`, `{"name":"n","type":"int","offset":4},{"name":"reserved","type":"int[1]","offset":8}`},
			"compatible: z_opts: layout: field n added at offset 4", true},
		{[]string{`"size":16`, `"size":20`, `"offset":12`, `"offset":16`},
			"breaking: z_opts: layout: size 16, now 20\nbreaking: z_opts: layout: field tail at offset 12, now offset 16", true},
		{[]string{`"tail","type":"int"`, `"tail","type":"float"`}, "breaking: z_opts: layout: field tail was int, now float", true},
		{[]string{`"value":3}`, `"value":4},{"name":"Z_C","value":3}`}, "compatible: Z_C: added: the value 3\ncompatible: Z_KIND_MAX: value: 3, now 4", true},
		{[]string{`"value":3}`, `"value":1}`}, "breaking: Z_KIND_MAX: value: 3, now 1", true},
		{[]string{`"value":0`, `"value":1`}, "breaking: Z_CORE_COUNT: value: 0, now 1", true},
		{[]string{`{"name":"Z_B","value":2},`, ``}, "breaking: Z_B: removed: the value 2", true},
		{[]string{`{"name":"Z_B","value":2},`, ``, `"consts":[`, `"consts":[{"name":"Z_B","type":"int","value":2},`}, "", false},
		{[]string{`"value":4`, `"value":8`}, "breaking: Z_PATH_MAX: value: 4, now 8", false},
		{[]string{`"Z_API":1`, `"Z_API":2`, `"value":1`, `"value":2`}, "compatible: Z_API: version: 1, now 2", false},
		{[]string{`,"windows/amd64"`, ``}, "breaking: windows/amd64: target: removed", true},
	} {
		before, after := mustRead(t, release), mustRead(t, strings.NewReplacer(c.edits...).Replace(release))
		diff := func(only []string) string {
			var lines []string
			for _, change := range Diff(before, after, only) {
				lines = append(lines, change.String())
			}
			return strings.Join(lines, "\n")
		}
		if got := diff(nil); got != c.want {
			t.Errorf("%q: got\n%s\nwant\n%s", c.edits, got, c.want)
		}
		if !c.reachesOpen {
			c.want = ""
		}
		if got := diff([]string{"z_open"}); got != c.want {
			t.Errorf("%q, for z_open: got\n%s\nwant\n%s", c.edits, got, c.want)
		}
	}
}

func TestDiffChangesNoSnapshot(t *testing.T) {
	before, after := mustRead(t, sample), mustRead(t, strings.Replace(sample, "const char* const*", "char**", 1))
	changes := Diff(before, after, nil)
	if len(changes) != 2 || slices.ContainsFunc(changes, func(c Change) bool { return c.Breaking }) {
		t.Errorf("got %v", changes)
	}
	if string(before.Marshal()) != sample {
		t.Error("the old snapshot changed")
	}
}
