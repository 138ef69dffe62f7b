package model

import (
	"fmt"
	"slices"
	"strings"
)

// Pos is a place in an input. Lines and columns count from 1.
type Pos struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Col  int    `json:"col"`
}

// String returns "file:line:col". A fault of a whole file is placed at its start.
func (p Pos) String() string {
	if p.File == "" {
		return "symgen"
	}
	return fmt.Sprintf("%s:%d:%d", p.File, max(1, p.Line), max(1, p.Col))
}

// Severity says how much a diagnostic matters. Only an error stops a run.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// Code names a kind of diagnostic. Users' CI matches on codes, so one never changes.
type Code string

// The codes.
const (
	CodeInput          Code = "input"           // a file cannot be read or parsed, or is over a limit
	CodeManifest       Code = "manifest"        // a manifest says something that cannot hold
	CodeUnknownMacro   Code = "unknown-macro"   // something looks like an entry, in no known dialect
	CodeUnknownType    Code = "unknown-type"    // an entry names a type that nothing declares
	CodeEmptyTable     Code = "empty-table"     // a table has no entries
	CodeMissingInclude Code = "missing-include" // a file that may hold entries, or decide on them, is not found
	CodeDuplicate      Code = "duplicate"       // an entry is repeated alike
	CodeConflict       Code = "conflict"        // an entry is repeated with another signature
	CodeUnknownName    Code = "unknown-name"    // the header lacks an entry
	CodeLooseMatch     Code = "loose-match"     // an entry differs from the header, but passes identically
	CodeMismatch       Code = "mismatch"        // no export has an entry's signature
	CodeAmbiguous      Code = "ambiguous"       // an entry loosely matches several signatures
	CodePlainExport    Code = "plain-export"    // the export of an entry's own name has another signature
	CodeMissingExport  Code = "missing-export"  // a library file lacks an entry
	CodeCollision      Code = "collision"       // two declarations get one Go name
	CodeUnusedAllow    Code = "unused-allow"    // a line of an allow file matches no finding
	CodeUnbound        Code = "unbound"         // a declaration is left out
)

// Diagnostic is a message about a place in an input.
type Diagnostic struct {
	Pos      Pos      `json:"pos"`
	Severity Severity `json:"severity"`
	Code     Code     `json:"code"`
	// Subject is the C name or the included file that it is about, if there is one.
	Subject string `json:"subject,omitempty"`
	Message string `json:"message"`
}

// String returns "file:line:col: message", with the severity before the message unless it is an error.
func (d Diagnostic) String() string {
	if d.Severity == Error {
		return fmt.Sprintf("%s: %s", d.Pos, d.Message)
	}
	return fmt.Sprintf("%s: %s: %s", d.Pos, d.Severity, d.Message)
}

// Diagnostics collects every message of a run.
type Diagnostics []Diagnostic

// Add appends a diagnostic about the C name subject.
func (ds *Diagnostics) Add(severity Severity, code Code, pos Pos, subject, format string, args ...any) {
	*ds = append(*ds, Diagnostic{pos, severity, code, subject, fmt.Sprintf(format, args...)})
}

// Errorf appends an error.
func (ds *Diagnostics) Errorf(code Code, pos Pos, format string, args ...any) {
	ds.Add(Error, code, pos, "", format, args...)
}

// Failed reports whether any diagnostic is an error.
func (ds Diagnostics) Failed() bool {
	return slices.ContainsFunc(ds, func(d Diagnostic) bool { return d.Severity == Error })
}

// String returns one diagnostic a line.
func (ds Diagnostics) String() string {
	var text strings.Builder
	for _, d := range ds {
		text.WriteString(d.String() + "\n")
	}
	return text.String()
}
