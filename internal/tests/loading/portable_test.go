package loading

import (
	"strings"

	"github.com/symgen/symgen/internal/tests/support/expect"
)

// portable holds on every target.
var portable = cases{
	"a library opens its neighbour": func(m *machine) {
		z, builtins := m.file("z9", "1"), m.file("extra", "1")
		m.install("~/lib/"+z, `-DOPENS="`+builtins+`"`)
		m.install("~/lib/"+builtins, "-DANSWER=7")
		m.takes(m.load(request{Names: []string{z}, Folders: []string{"~/lib"}}), "~/lib/"+z, 7)
		m.takes(m.load(request{Paths: []string{"~/lib/" + z}}), "~/lib/"+z, 7)
	},
	"a library links its neighbour": func(m *machine) {
		z, helper := m.file("z9", "1"), "~/lib/"+m.file("helper", "1")
		m.install(helper, "-DHELPER=help", "-DANSWER=7")
		m.install("~/lib/"+z, "-DLINKS=help", helper)
		m.takes(m.load(request{Names: []string{z}, Folders: []string{"~/lib"}}), "~/lib/"+z, 7)
	},
	"a library links one in the search path": func(m *machine) {
		z, helper := m.file("z9", "1"), "~/other/"+m.file("helper", "1")
		m.install(helper, "-DHELPER=help", "-DANSWER=7")
		m.install("~/lib/"+z, "-DLINKS=help", helper)
		r := request{Names: []string{z}, Folders: []string{"~/lib"}}
		m.fails(m.load(r), "library not found", "tried ~/lib/"+z+": ")
		m.setSearchPath("~/other")
		m.takes(m.load(r), "~/lib/"+z, 7)
	},
	"a refused library leaves no trace": func(m *machine) {
		z, user := m.file("z9", "1"), "~/user/"+m.file("user", "1")
		m.install("~/old/"+z, "-DVERSION=1", "-DANSWER=1")
		m.install("~/new/" + z)
		m.install(user, `-DOPENS="`+z+`"`)
		m.takes(m.load(request{Names: []string{z}, Folders: []string{"~/old", "~/new"}}, request{Paths: []string{user}}), user, 42)
		o := m.load(request{Paths: []string{"~/old/" + z}}, request{Paths: []string{user}})
		m.takes(o, user, -1)
		expect.Equal(m, strings.Contains(o.Mapped+o.PATH, m.guest("~/old")), false)
	},
	"unfit files hide no later one": func(m *machine) {
		z := m.file("z9", "1")
		m.write("~/empty/"+z, "")
		m.write("~/folder/"+z+"/file", "")
		m.install("~/old/"+z, "-DVERSION=1")
		m.install("~/stub/"+z, "-DNO_ANSWER")
		m.install("~/real/" + z)
		m.setSearchPath("~/empty", "~/folder", "~/cwd", "~/old", "~/old", "~/stub", "~/real")
		o := m.load(request{Names: []string{z}})
		m.takes(o, "~/real/"+z, 42)
		var got []string
		for _, line := range o.Report {
			if folder, ok := strings.CutPrefix(line[0], m.guest("~/")); ok {
				got = append(got, folder[:len(folder)-len(z)-1]+" "+strings.Fields(line[1])[0])
			}
		}
		expect.Equal(m, strings.Join(got[1:], ", "), "folder it, cwd cannot, old unsupported, stub missing, real taken")
	},
	"the current folder is never searched": func(m *machine) {
		z := m.file("z9", "1")
		m.install("~/cwd/" + z)
		m.setenv("RELATIVE", ".")
		m.setSearchPath("~/none", "", "~/none")
		if m.goos == "windows" {
			m.setSearchPath(".", "", "../cwd")
		}
		m.fails(m.load(request{Names: []string{z}, Folders: []string{"$RELATIVE", "$UNSET", "$RELATIVE/../cwd"}}), "library not found")
	},
	"the newest folder is taken": func(m *machine) {
		z := m.file("z9", "1")
		for _, release := range []string{"5.7.1", "6.4", "6.4.1", "6.10.0", "10.0"} {
			m.install("~/opt/z-" + release + "/lib/" + z)
			m.takes(m.load(request{Names: []string{z}, Folders: []string{"~/opt/z-*/lib"}}), "~/opt/z-"+release+"/lib/"+z, 42)
		}
	},
	"versions go by folder, and names one by one": func(m *machine) {
		first, second := "~/first/"+m.file("z9", "1"), "~/second/"+m.file("z9", "2")
		m.install(first)
		m.install(second)
		folders := []string{"~/first", "~/second"}
		m.takes(m.load(request{Names: []string{m.file("z9", "{2,1}")}, Folders: folders}), first, 42)
		m.takes(m.load(request{Names: []string{m.file("z9", "2"), m.file("z9", "1")}, Folders: folders}), second, 42)
		m.install("~/first/" + m.file("z9", "12"))
		m.takes(m.load(request{Names: []string{m.file("z9", "*")}, Paths: folders}), "~/first/"+m.file("z9", "12"), 42)
	},
	"the copy that the process has is taken": func(m *machine) {
		z := m.file("z9", "1")
		m.install("~/first/"+z, "-DANSWER=1")
		m.install("~/second/" + z)
		m.takes(m.load(request{Paths: []string{"~/first/" + z}}, request{Names: []string{z}, Folders: []string{"~/second", "@system"}}), "~/first/"+z, 1)
	},
	"a failure names other versions": func(m *machine) {
		other := "~/lib/" + m.file("z9", "12")
		m.write(other, "")
		m.write("~/lib/"+m.file("z9-builtins", "12"), "")
		for _, r := range []request{{Folders: []string{"~/lib"}}, {Paths: []string{"~/lib"}}} {
			r.Names = []string{m.file("z9", "13")}
			o := m.load(r)
			m.fails(o, "library not found", "tried "+other+": its name is not that of a supported version")
			expect.Equal(m, strings.Contains(o.Error, "builtins"), false)
		}
	},
}
