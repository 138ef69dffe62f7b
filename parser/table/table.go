// Package table reads symbol tables: C files whose entries are calls of a macro.
//
// Scan marks where each entry stands, runs the C preprocessor, and collects the entries and typedefs that come out.
// Resolve then gives the C parser one declaration at a time, so that other code in the file does no harm and one bad
// entry hides no other.
package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/parser/internal/source"
)

// The limits on a table, with all that it includes.
const (
	maxEntries   = 10_000
	maxTokens    = 500_000   // in the files
	maxWork      = 2_000_000 // tokens that the preprocessor handles
	maxOutput    = 16 << 20  // bytes that it writes
	maxNesting   = 100       // of brackets, of #if, of includes and of typedefs
	maxIncludes  = 5_000
	maxDirective = 2_000 // tokens in a condition
	maxTypeLen   = 2_000 // tokens in a declaration; and parts of a type, typedefs resolved
	maxParams    = 255
)

// Options says how a table is read.
type Options struct {
	// Dialects describe the entries' macros. Of two for one macro, the first counts.
	Dialects []model.Dialect
	// Defines are NAME or NAME=VALUE. Include lists folders to search for included files.
	Defines, Include []string
	// Prelude is C text that stands before the table.
	Prelude string
}

// Table is a table whose entries have been found, but whose types are still text.
type Table struct {
	name     string
	entries  []entry
	includes []string
	// missing lists the includes that were not found.
	missing []missingInclude
	// typedefs maps a name to its latest declaration, without the word typedef.
	typedefs map[string]tokens
	enumTags map[string]bool
}

type entry struct {
	model.Entry
	// typed says that the dialect has parameters. result is empty where it is the library's status.
	typed          bool
	result, params tokens
}

type missingInclude struct {
	pos  model.Pos
	name string
}

// ScanFile reads the table at path, as Scan does.
func ScanFile(path string, opts Options) (*Table, model.Diagnostics) {
	data, diags := source.Read(path)
	if diags.Failed() {
		return &Table{name: path}, diags
	}
	return Scan(path, data, opts)
}

// Scan finds the entries in data. The path name is for positions and for relative includes. The table is never nil:
// after an error it holds the entries that could be read.
func Scan(name string, data []byte, opts Options) (*Table, model.Diagnostics) {
	t := &Table{name: name, typedefs: map[string]tokens{}, enumTags: map[string]bool{}}
	text, diags := source.Decode(name, data)
	if diags.Failed() {
		return t, diags
	}
	s := newScanner(t, opts)
	output := s.preprocess(string(text))
	if s.stopped {
		return t, s.diags
	}
	s.collect(output)
	s.reportPreprocessor()
	if len(t.entries) == 0 && !s.diags.Failed() {
		s.diags.Errorf(model.CodeEmptyTable, model.Pos{File: name}, "the table has no entries%s", s.whyEmpty())
	}
	s.reportUnknownMacros()
	for _, path := range s.found {
		if !s.holdsEntries[path] {
			t.includes = append(t.includes, path)
		}
	}
	return t, s.diags
}

// Entries returns the entries in the table's order, repeats too. They have no Sig yet.
func (t *Table) Entries() []model.Entry {
	entries := make([]model.Entry, len(t.entries))
	for i, e := range t.entries {
		entries[i] = e.Entry
	}
	return entries
}

// Includes returns the paths of the files that the table or one of its parts includes, that were found, and that hold
// no entries.
func (t *Table) Includes() []string { return slices.Clone(t.includes) }

// blameIncludes returns the end of a message about something that a missing include may have held.
func (t *Table) blameIncludes() string {
	const most = 4
	var names []string
	for _, m := range t.missing {
		if name := fmt.Sprintf("%.200q", m.name); len(names) < most && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return fmt.Sprintf("; the likely cause is an include that was not found (%s, from %s): give its folder with -I",
		strings.Join(names, ", "), t.missing[0].pos)
}
