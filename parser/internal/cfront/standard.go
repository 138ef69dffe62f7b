package cfront

import (
	"embed"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/symgen/symgen/model"
)

// A built-in standard header is put together from its macros, which are measured so that #ifdef sees what the target's
// compiler would, and its types, which are written by hand.
//
//go:embed include
var standardHeaders embed.FS

// macroGroup is a section of macros.txt: the macros that some headers define in some configurations.
type macroGroup struct {
	// configurations are targets, with gnuSuffix where _GNU_SOURCE is defined.
	configurations, headers []string
	macros                  string
}

const (
	gnuSuffix = "+gnu"
	// noHeader is the header of the macros that the compiler itself defines.
	noHeader = "-"
	// featurePragma tells a pass that the macros of the header in hand have not been measured for this setting.
	featurePragma = "symgen_features"
)

func mustRead(name string) string {
	text, err := standardHeaders.ReadFile("include/" + name)
	if err != nil {
		panic(err)
	}
	return string(text)
}

var macroGroups = sync.OnceValue(func() (groups []macroGroup) {
	for _, section := range strings.Split(mustRead("macros.txt"), "\n[")[1:] {
		heading, macros, _ := strings.Cut(section, "\n")
		configurations, headers, _ := strings.Cut(heading, "]")
		groups = append(groups, macroGroup{strings.Fields(configurations), strings.Fields(headers), macros})
	}
	return groups
})

// writtenMacros maps a name to its line of definitions.h.
var writtenMacros = sync.OnceValue(func() map[string]string {
	lines := map[string]string{}
	for line := range strings.Lines(mustRead("definitions.h")) {
		if rest, ok := strings.CutPrefix(line, "#define "); ok {
			lines[rest[:strings.IndexAny(rest, "( \r\n")]] = strings.TrimSpace(line)
		}
	}
	return lines
})

func (g macroGroup) has(configuration, header string) bool {
	return slices.Contains(g.configurations, configuration) && slices.Contains(g.headers, header)
}

// text defines the macros. One whose value is not known stands for itself, so that what needs the value is refused.
func (g macroGroup) text() string {
	var text strings.Builder
	for macro := range strings.FieldsSeq(g.macros) {
		name, value, isKnown := strings.Cut(macro, "=")
		name, hasParams := strings.CutSuffix(name, "()")
		line, isWritten := writtenMacros()[name]
		switch {
		case isWritten:
		case hasParams:
			// A lone name would count as 0 in a condition.
			line = fmt.Sprintf("#define %s(...) %[1]s[0]", name)
		case !isKnown:
			line = "#define " + name + " " + name
		default:
			line = "#define " + name + " " + value
		}
		fmt.Fprintf(&text, "#ifndef %s\n%s\n#endif\n", name, line)
	}
	return text.String()
}

// IsStandardMacro reports whether a built-in header defines a macro of that name, on some target.
func IsStandardMacro(name string) bool { return standardMacros()[name] }

var standardMacros = sync.OnceValue(func() map[string]bool {
	names := map[string]bool{}
	for _, group := range macroGroups() {
		for macro := range strings.FieldsSeq(group.macros) {
			name, _, _ := strings.Cut(macro, "=")
			names[strings.TrimSuffix(name, "()")] = true
		}
	}
	return names
})

// Predefined returns the directives that define the macros of gcc for a target.
func Predefined(target model.Target) string {
	if !slices.Contains(model.Targets, target) {
		return "#error the target is not supported\n"
	}
	text := mustRead("predefined/gcc.h") + mustRead("predefined/"+folderOf(target)+".h")
	for _, group := range macroGroups() {
		if group.has(string(target), noHeader) {
			text += group.text()
		}
	}
	return text
}

func folderOf(target model.Target) string { return strings.ReplaceAll(string(target), "/", "_") }

// standardFolder returns the folder of a target's standard headers, whose files readBuiltin reads.
func standardFolder(target model.Target) string { return builtinFolder + folderOf(target) }

// readBuiltin returns a standard header, or a file that one includes.
func readBuiltin(path string) (text string, ok bool) {
	name, ok := strings.CutPrefix(filepath.ToSlash(path), builtinFolder)
	if !ok {
		return "", false
	}
	switch folder, rest, _ := strings.Cut(name, "/"); folder {
	case "types":
		data, err := standardHeaders.ReadFile("include/" + name)
		return string(data), err == nil
	case "macros":
		if n, err := strconv.Atoi(rest); err == nil && n >= 0 && n < len(macroGroups()) {
			return "#pragma once\n" + macroGroups()[n].text(), true
		}
		return "", false
	default:
		return standardHeader(strings.Replace(folder, "_", "/", 1), rest)
	}
}

func standardHeader(target, header string) (text string, ok bool) {
	root := strings.Repeat("../", 1+strings.Count(header, "/"))
	macros := func(configuration string) (includes string) {
		for i, group := range macroGroups() {
			if group.has(configuration, header) {
				includes += fmt.Sprintf("#include \"%smacros/%d\"\n", root, i)
			}
		}
		return includes
	}
	if text = macros(target); text == "" || header == noHeader {
		return "", false
	}
	if gnu := macros(target + gnuSuffix); gnu != "" {
		text = fmt.Sprintf(byFeatures, gnu, text)
	}
	if _, err := fs.Stat(standardHeaders, "include/types/"+header); err == nil {
		text += fmt.Sprintf("#include \"%stypes/%s\"\n", root, header)
	}
	return "#pragma once\n" + text, true
}

// byFeatures chooses as glibc does, where only the macros that are defined before its first header count.
const byFeatures = `#if defined __USE_GNU || defined _GNU_SOURCE && !defined _FEATURES_H
%s#else
#if !defined _FEATURES_H && (defined _POSIX_SOURCE || defined _POSIX_C_SOURCE || defined _XOPEN_SOURCE || \
	defined _ISOC99_SOURCE || defined _ISOC11_SOURCE || defined _ISOC2X_SOURCE || defined _LARGEFILE64_SOURCE || defined __STRICT_ANSI__)
#pragma ` + featurePragma + `
#endif
%s#endif
`

// isPlatformPart reports whether an include is how the headers of glibc and Linux reach what differs between processors.
func isPlatformPart(include Include) bool {
	return include.Angled && (strings.HasPrefix(include.Name, "bits/") || strings.HasPrefix(include.Name, "asm/"))
}
