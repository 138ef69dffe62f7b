package model

import (
	"cmp"
	"slices"
	"strings"
)

// Entry is one line of a symbol table.
type Entry struct {
	Pos Pos
	// Macro is the name of the dialect's macro that it was written with. It is empty in a plain list of names.
	Macro string
	Name  string
	// Symbol is the export, if the entry gives it apart from the name.
	Symbol string
	// Version is the code of the library version whose variant it wants, or 0.
	Version  int64
	Optional bool
	// Sig is nil for an entry that gives only a name. Its types mention only what the API declares, with the table's own
	// types added, and opaque records.
	Sig *Signature
	// Targets is nil if it is for all of them.
	Targets []Target
}

// HeaderName returns the name to look up in the header: the export, if the entry names one.
func (e Entry) HeaderName() string { return cmp.Or(e.Symbol, e.Name) }

// EntriesOn returns the entries that are for a target. It is nil only if entries is.
func EntriesOn(entries []Entry, target Target) []Entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool { return !target.Among(e.Targets) })
}

// NewEntries returns the entries of a target that stand where the first target has none.
func NewEntries(entries []Entry, target, first Target) []Entry {
	known := map[Pos]bool{}
	for _, e := range EntriesOn(entries, first) {
		known[e.Pos] = true
	}
	return slices.DeleteFunc(EntriesOn(entries, target), func(e Entry) bool { return known[e.Pos] })
}

// Dialect describes the macro that a table's entries are written with.
type Dialect struct {
	Macro string
	Args  []ArgRole
	// Optional makes every entry optional.
	Optional bool
	// Returns is the result type, as C text, for a macro with no ret argument. If empty, it is the library's status.
	Returns string
}

// String returns the dialect as a pattern for --macro.
func (d Dialect) String() string {
	roles := make([]string, len(d.Args))
	for i, role := range d.Args {
		roles[i] = string(role)
	}
	pattern := d.Macro + "(" + strings.Join(roles, ", ") + ")"
	if d.Optional {
		pattern += " optional"
	}
	if d.Returns != "" {
		pattern += " returns " + d.Returns
	}
	return pattern
}

// ArgRole is the meaning of one argument of a table's macro.
type ArgRole string

// The meanings of a macro's arguments.
const (
	ArgName        ArgRole = "name"
	ArgResult      ArgRole = "ret"
	ArgSymbol      ArgRole = "symbol"
	ArgVersion     ArgRole = "version"
	ArgParams      ArgRole = "params"    // one list in brackets, bare or as DECL(...)
	ArgParamsRest  ArgRole = "params..." // all remaining arguments
	ArgIgnored     ArgRole = "_"
	ArgIgnoredRest ArgRole = "_..." // all remaining arguments, of which there may be none
)
