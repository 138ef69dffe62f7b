package loading

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/symgen/symgen/internal/tests/support/expect"
)

var native = platform{goos: "linux", goarch: runtime.GOARCH}

func TestLinux(t *testing.T) { native.build(t, nil).run(t, portable, linux, linuxLayouts) }

const z = "libz9.so.1"

var inLib = request{Names: []string{z}, Folders: []string{"~/lib"}}

var linux = cases{
	"a symbol has its default version": func(m *machine) {
		m.write("~/versions", "V1 {}; V2 { global: z_answer; } V1; V3 {} V2;")
		for _, style := range []string{"gnu", "sysv"} {
			m.install("~/lib/"+z, "-DSYMBOL_VERSIONS", "-Wl,--version-script=~/versions,--hash-style="+style)
			m.takes(m.load(inLib), "~/lib/"+z, 42)
		}
	},
	"a RUNPATH elsewhere hides no linked neighbour": func(m *machine) {
		m.install("~/lib/libhelper.so.1", "-DHELPER=help", "-DANSWER=7")
		m.install("~/lib/"+z, "-DLINKS=help", "~/lib/libhelper.so.1", "-Wl,--enable-new-dtags,-rpath,/no/such/build")
		m.takes(m.load(inLib), "~/lib/"+z, 7)
	},
	"a link leads to the neighbours": func(m *machine) {
		m.install("~/real/"+z, `-DOPENS="libextra.so.1"`)
		m.install("~/real/libextra.so.1", "-DANSWER=7")
		m.write("~/lib/file", "")
		expect.NoError(m, os.Symlink(m.host("~/real/"+z), m.host("~/lib/"+z)))
		m.takes(m.load(inLib), "~/lib/"+z, 7)
	},
	"LD_LIBRARY_PATH precedes the neighbours": func(m *machine) {
		m.install("~/lib/"+z, `-DOPENS="libextra.so.1"`)
		m.install("~/lib/libextra.so.1", "-DANSWER=7")
		m.install("~/set/libextra.so.1", "-DANSWER=8")
		m.setSearchPath("~/set")
		m.takes(m.load(inLib), "~/lib/"+z, 8)
	},
	"another system's C library is left alone": func(m *machine) {
		m.install("~/lib/"+z, "-Wl,--no-as-needed", "-lm")
		m.write("~/lib/libc.so.6", "")
		m.install("~/lib/libm.so.6")
		o := m.load(inLib)
		m.takes(o, "~/lib/"+z, 42)
		expect.Equal(m, strings.Contains(o.Mapped, m.host("~/lib/libm.so.6")), false)
	},
	"the error names the dependency that is missing": func(m *machine) {
		m.install("~/lib/libhelper.so.1", "-DHELPER=help")
		m.install("~/gone/libgone.so.1")
		m.install("~/lib/"+z, "-DLINKS=help", "-Wl,--no-as-needed", "~/lib/libhelper.so.1", "~/gone/libgone.so.1")
		m.fails(m.load(inLib), "~/lib/"+z+": libgone.so.1: cannot open")
	},
	"a stub hides no library of the system": func(m *machine) {
		m.install("~/stubs/libm.so.6")
		m.setSearchPath("~/stubs")
		if o := m.load(request{Names: []string{"libm.so.6"}, Symbol: "cos"}); filepath.Base(o.Path) != "libm.so.6" || o.Report[0][0] != m.host("~/stubs/libm.so.6") {
			m.Errorf("took %q after %q", o.Path, o.Report)
		}
	},
	"a refused library with threads stays": func(m *machine) {
		if len(m.launcher) > 0 {
			m.Skip("qemu's own threads are not the program's")
		}
		m.install("~/lib/"+z, "-DVERSION=1", "-DTHREAD")
		o := m.load(inLib)
		m.fails(o, "unsupported version", "it stays loaded, since it has started threads")
		expect.Equal(m, strings.Contains(o.Mapped, m.host("~/lib/"+z)), true)
	},
	"a library that cannot be unloaded is named": func(m *machine) {
		m.install("~/lib/"+z, "-DVERSION=1", "-Wl,-z,nodelete")
		m.fails(m.load(inLib), "unsupported version", "cannot be unloaded")
	},
	"a stray colon leads nowhere, and a dot to the current folder": func(m *machine) {
		m.install("~/cwd/" + z)
		m.install("~/lib/" + z)
		m.setSearchPath("~/none", "")
		m.takes(m.load(inLib), "~/lib/"+z, 42)
		m.setSearchPath(".")
		m.takes(m.load(inLib), "./"+z, 42)
	},
	"a pipe blocks nothing": func(m *machine) {
		m.install("~/lib/" + z)
		m.write("~/a/file", "")
		expect.NoError(m, syscall.Mkfifo(m.host("~/a/"+z), 0o600))
		m.takes(m.load(request{Names: []string{z}, Folders: []string{"~/a/*/*", "~/a", "~/lib"}}), "~/lib/"+z, 42)
	},
}
