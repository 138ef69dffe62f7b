// Package table reads symbol tables: C files whose entries are calls of a macro.
//
// Scan marks where each entry stands, runs the C preprocessor, and collects the entries and types that come out,
// for each target. Resolve then gives the C parser one declaration at a time, so that other code in the file does no harm and one bad
// entry hides no other.
//
// It is a part of the symgen command. Programs that only call a GPU library do not need it.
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
	// Targets are those to read it for. The default is all.
	Targets []model.Target
	// Unneeded lists included files that may be missing, as patterns of path.Match for the end of a path.
	Unneeded []string
}

// Table is a table whose entries have been found, but whose types are still text.
type Table struct {
	name     string
	readings map[model.Target]*reading
	includes []string
}

// reading is what the table says on one target. Targets share one if nothing in it tells them apart.
type reading struct {
	name    string
	entries []entry
	// refused says that an #error rules the target out, which then has no entries of its own.
	refused bool
	// missing lists the includes that were not found.
	missing []include
	// typedefs maps a name to its latest declaration, without the word typedef and without bodies.
	typedefs map[string]tokens
	enumTags map[string]bool
	// definitions maps the name of each typedef, tag and enumerator to where it is defined.
	definitions map[typeName]*definition
}

type entry struct {
	model.Entry
	// typed says that the dialect has parameters. result is empty where it is the library's status.
	typed          bool
	result, params tokens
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
	t := &Table{name: name, readings: map[model.Target]*reading{}}
	text, diags := source.Decode(name, data)
	if diags.Failed() {
		return t, diags
	}
	var scanners []*scanner
	for _, target := range model.Targets {
		if !target.Among(opts.Targets) {
			continue
		}
		if len(scanners) == 0 || scanners[0].dependsOnTarget {
			s := newScanner(name, target, opts)
			if s.scan(string(text)); s.stopped {
				return t, s.diags
			}
			scanners = append(scanners, s)
		}
		t.readings[target] = scanners[len(scanners)-1].table
	}
	if slices.ContainsFunc(scanners, func(s *scanner) bool { return s.refusal == nil }) {
		for _, s := range scanners {
			s.standAside()
		}
	}
	diags = t.report(scanners)
	if at := slices.IndexFunc(scanners, func(s *scanner) bool { return len(s.table.entries) > 0 }); at >= 0 {
		t.includes = slices.DeleteFunc(scanners[at].found, func(path string) bool { return scanners[at].holdsEntries[path] })
	}
	return t, diags
}

// report adds what can be said only once all targets have been read.
func (t *Table) report(scanners []*scanner) model.Diagnostics {
	var all findings
	anyEntries := len(t.Entries()) > 0
	for i, s := range scanners {
		if i == 0 && !anyEntries && !s.diags.Failed() {
			s.diags.Errorf(model.CodeEmptyTable, model.Pos{File: t.name}, "the table has no entries%s", s.whyEmpty())
		}
		if !s.table.refused {
			s.reportUnknownMacros(anyEntries)
			s.reportMissingIncludes(anyEntries)
		}
		all.add(s.target, s.diags)
	}
	return all.diags
}

// Entries returns the entries of all targets in the table's order, repeats too. They have no Sig yet.
func (t *Table) Entries() (entries []model.Entry) {
	earlier := map[occurrence]bool{}
	for _, target := range model.Targets {
		if t.readings[target] == nil {
			continue
		}
		before := len(entries)
		for _, e := range t.readings[target].entries {
			if !earlier[occurrence{e.Pos, e.Name}] {
				entries = append(entries, e.Entry)
			}
		}
		for _, e := range entries[before:] {
			earlier[occurrence{e.Pos, e.Name}] = true
		}
	}
	return entries
}

// Includes returns the paths of the files that the table or one of its parts includes, that were found, and that hold
// no entries.
func (t *Table) Includes() []string { return slices.Clone(t.includes) }

// blameIncludes returns the end of a message about something that a missing include may have held.
func (t *reading) blameIncludes() string {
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
