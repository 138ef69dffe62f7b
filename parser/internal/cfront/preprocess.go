package cfront

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"modernc.org/cc/v4"

	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/parser/internal/source"
)

// Config says how to preprocess.
type Config struct {
	Target model.Target
	// Include lists the folders to search. The built-in standard headers come before them, since a folder serves one target.
	Include []string
	// Defines are NAME or NAME=VALUE.
	Defines []string
	// Empty lists included files to read as empty, as patterns of path.Match for the end of a path.
	Empty []string
	// Expand, if set, is given the unit's files, and returns a test for the macros to put in Unit.Macros. An include
	// guard is never among them.
	Expand func(files []Include) (selects func(name, file string) bool)
	// Cache may be nil.
	Cache *Cache
}

// Source is a file to preprocess. It is read from the path Name if Text is nil.
type Source struct {
	Name string
	Text []byte
}

// Unit is preprocessed C.
type Unit struct {
	Tokens []Token
	// Macros holds the selected macros that are defined at the end, in order.
	Macros []Macro
	// Files lists the sources and the included files, each once, in order.
	Files []Include
	// Missing lists the includes that were not found, and so were read as empty. Only the caller knows if that is a fault.
	Missing []Include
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

// Macro is a macro as it is defined at the end of a unit.
type Macro struct {
	Name         string
	Pos          model.Pos
	FunctionLike bool
	// Body is its text, and Expansion the tokens that its name gives. Their positions are Pos.
	Body, Expansion []Token
}

const (
	predefinedName  = "<predefined>" // cc lets only a source of this name define __STDC_VERSION__
	commandLineName = "<command line>"
)

// Preprocess preprocesses the sources as one unit. If it fails, the unit has only Files and Missing.
func (c Config) Preprocess(sources ...Source) (*Unit, model.Diagnostics) {
	if c.Cache == nil {
		c.Cache = &Cache{}
	}
	files := c.files(sources)
	// cc's parser is the only source of positions, but it does not survive all input. So a first pass measures.
	var gauge gauge
	p := newPass(c, files)
	p.fanout = newFanout()
	if diags := p.run(func() error { return cc.Preprocess(p.ccConfig(), p.sources(), gauge.watching(p)) }); diags.Failed() {
		return &p.unit, diags
	}
	p = newPass(c, files)
	diags := p.run(func() error { return p.collect(gauge) })
	return &p.unit, append(p.warnings, diags...)
}

// files returns the predefined macros, the defines and the sources.
func (c Config) files(sources []Source) []*file {
	var defines strings.Builder
	for _, define := range c.Defines {
		name, value, ok := strings.Cut(strings.ReplaceAll(define, "\n", " "), "=")
		if !ok {
			value = "1"
		}
		fmt.Fprintf(&defines, "#define %s %s \n", name, value)
	}
	files := []*file{
		newFile(predefinedName, []byte(Predefined(c.Target)), nil),
		newFile(commandLineName, []byte(defines.String()), nil),
	}
	for _, s := range sources {
		var f *file
		name := filepath.Clean(s.Name)
		if s.Text != nil {
			text, diags := source.Decode(name, s.Text)
			f = newFile(name, text, diags)
		} else if f = c.Cache.open(name); f == nil {
			text, diags := source.Read(name)
			f = newFile(name, text, diags)
		}
		if !slices.ContainsFunc(files, func(other *file) bool { return other.name == f.name }) {
			files = append(files, f)
		}
	}
	return files
}
