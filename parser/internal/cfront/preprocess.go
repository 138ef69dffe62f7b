package cfront

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"modernc.org/cc/v4"

	"github.com/symgen/symgen/model"
)

// Config says how to preprocess.
type Config struct {
	Target model.Target
	// Include lists the folders to search. The built-in standard headers come before them, since a folder serves one target.
	Include []string
	// Defines are NAME or NAME=VALUE.
	Defines []string
	// Undefines are names to undefine after that.
	Undefines []string
	// Prelude is text that stands before the sources. It can test the defines, but cannot override them.
	Prelude string
	// Empty lists included files to read as empty, as patterns of path.Match for the end of a path.
	Empty []string
	// Expand, if set, is given the unit's files, and returns a test for the macros that Scope.Macros returns. An include
	// guard is never among them.
	Expand func(files []Include) (selects func(name, file string) bool)
	// Loose, if set, reads text of which only some parts matter, and whose rest need not be C.
	Loose *Loose
	// Cache may be nil. It must not be shared between values of Loose.
	Cache *Cache
}

// Loose lets a caller mark the parts of a text that it looks for. The unit then has Faults where it would have failed.
type Loose struct {
	// Mark returns a file's text as it should be preprocessed. It keeps the numbers of the lines.
	Mark func(name string, text []byte) []byte
	// Closing returns the text that follows the sources. It is called once they have been read.
	Closing func() string
}

func (l *Loose) closing() string {
	if l == nil {
		return ""
	}
	return l.Closing()
}

// Source is a file to preprocess. It is read from the path Name if Text is nil.
type Source struct {
	Name string
	Text []byte
}

// Unit is preprocessed C.
type Unit struct {
	Tokens []Token
	// Exports maps a name to the export that a pragma gives it.
	Exports map[string]string
	// Faults lists the directives and the calls of macros that loose reading has passed over. Such an #if counts as false.
	Faults []Error
	// Files lists the sources and the included files, each once, in order.
	Files []Include
	// Missing lists the includes that were not found, and so were read as empty. Only the caller knows if that is a fault.
	Missing []Include

	macros, parts []Macro
}

// Include is how a file came into a unit.
type Include struct {
	// File is the name that positions in it carry.
	File string
	// Name is as the directive gives it, Angled is true of <name>, and Pos is the directive's. All are zero for a Source.
	Name   string
	Angled bool
	Pos    model.Pos
}

// The sources that are no files.
const (
	predefinedName  = "<predefined>" // cc lets only a source of this name define __STDC_VERSION__
	commandLineName = "<command line>"
	preludeName     = "<prelude>"
	closingName     = "<closing>"
)

// Preprocess preprocesses the sources as one unit. If it fails, the unit has only Files and Missing.
func (c Config) Preprocess(sources ...Source) (*Unit, model.Diagnostics) {
	if c.Cache == nil {
		c.Cache = &Cache{}
	}
	files := c.files(sources)
	// cc's parser is the only source of positions, but it does not survive all input. So a first pass measures.
	var gauge gauge
	first := newPass(c, files)
	first.limits = newMacroLimits()
	if diags := first.run(func() error { return cc.Preprocess(first.ccConfig(), first.sources(), gauge.watching(first)) }); diags.Failed() {
		return &first.unit, diags
	}
	p := newPass(c, files)
	p.closing, p.probes = first.closing, first.probes
	diags := p.run(func() error { return p.collect(gauge) })
	return &p.unit, append(p.warnings, diags...)
}

// files returns the predefined macros, the defines, the prelude and the sources.
func (c Config) files(sources []Source) []*file {
	defines := c.commandLine()
	files := []*file{newFile(predefinedName, []byte(Predefined(c.Target)), nil), c.newFile(commandLineName, defines)}
	if c.Prelude != "" {
		files = append(files, c.newFile(preludeName, []byte(c.Prelude)), c.newFile(commandLineName+" again", defines))
	}
	for _, s := range sources {
		var f *file
		name := filepath.Clean(s.Name)
		if s.Text != nil {
			f = c.newFile(name, s.Text)
		} else if f = c.open(name); f == nil {
			f = c.readFile(name)
		}
		if !slices.ContainsFunc(files, func(other *file) bool { return other.name == f.name }) {
			files = append(files, f)
		}
	}
	return files
}

func (c Config) commandLine() []byte {
	var text []byte
	for _, define := range c.Defines {
		name, value, ok := strings.Cut(strings.ReplaceAll(define, "\n", " "), "=")
		if !ok {
			value = "1"
		}
		// The comment keeps a last backslash from joining the next line.
		text = fmt.Appendf(text, "#define %s %s /**/\n", name, value)
	}
	for _, name := range c.Undefines {
		text = fmt.Appendf(text, "#undef %s /**/\n", strings.ReplaceAll(name, "\n", " "))
	}
	return text
}
