package driver

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/symgen/symgen/bind"
	"github.com/symgen/symgen/model"
)

// leaveOut removes the entries that errors are about, and lists them for the package's doc. It reports whether there
// were any.
func (p *Project) leaveOut(input *bind.Input, faults model.Diagnostics, reason string) bool {
	names := map[string]bool{}
	for _, d := range faults {
		if d.Severity == model.Error && !names[d.Subject] {
			names[d.Subject], p.leftOut = true, append(p.leftOut, bind.Omission{Name: d.Subject, Reason: reason})
		}
	}
	before := len(input.Entries)
	input.Entries = slices.DeleteFunc(input.Entries, func(e model.Entry) bool { return names[e.Name] })
	return len(input.Entries) < before
}

// leaveOutForeign removes the entries that give only a name, which is evidently not one of the library's. A name with a
// built-in library's prefix stays, to be an error: it is more likely misspelt. A plain list of names is a list of exports,
// and so has no such names.
func (p *Project) leaveOutForeign(input *bind.Input) (diags model.Diagnostics) {
	suspects := slices.DeleteFunc(slices.Clone(input.Entries), func(e model.Entry) bool {
		rest, prefixed := model.HasPrefix(e.Name, input.Manifest.Prefixes)
		// cuvidCreate does not have the prefix cu.
		prefixed = prefixed && (strings.HasSuffix(e.Name, "_"+rest) || strings.IndexFunc(rest, unicode.IsLower) != 0)
		return e.Sig != nil || e.Macro != "" && (p.lib == nil || prefixed) ||
			slices.ContainsFunc(input.Snapshot.APIs, func(api *model.API) bool { return api.Declares(e.HeaderName()) })
	})
	if len(suspects) == 0 || len(suspects) == len(input.Entries) {
		return nil
	}
	_, faults := bind.Match(input.Snapshot.APIs[0], input.Manifest, suspects)
	faults = slices.DeleteFunc(faults, func(d model.Diagnostic) bool { return d.Code != model.CodeUnknownName })
	p.leaveOut(input, faults, "the table names it, but the header lacks it")
	for _, d := range faults {
		diags.Add(model.Warning, d.Code, d.Pos, d.Subject, "%s is left out: the header lacks this name", d.Subject)
	}
	return diags
}

// advise adds to the first error of each kind what the user can do about it without changing the table.
func (p *Project) advise(diags model.Diagnostics) model.Diagnostics {
	if p.table == nil || !p.HasAPI() {
		return diags
	}
	macros, given := map[string]string{}, map[string]bool{}
	for _, e := range p.entries() {
		macros[e.Name] = e.Macro
	}
	for i, d := range diags {
		macro, isEntry := macros[d.Subject]
		if !isEntry || d.Severity != model.Error {
			continue
		}
		if pattern := p.untypedPattern(macro); pattern != "" && !given[macro] &&
			(d.Code == model.CodeMismatch || d.Code == model.CodeAmbiguous || d.Code == model.CodeUnknownType) {
			diags[i].Message += "\n\tto take the header's types instead of the table's, give --macro '" + pattern + "'"
			given[macro] = true
		}
		if d.Code == model.CodeUnknownName && !given[string(d.Code)] {
			diags[i].Message += fmt.Sprintf("\n\tto leave such an entry out, write the line \"%s %s\" in a file, and give --allow FILE", d.Code, d.Subject)
			given[string(d.Code)] = true
		}
	}
	return diags
}

// untypedPattern returns a macro's dialect with its types ignored, or "" if it has none.
func (p *Project) untypedPattern(macro string) string {
	dialects := p.Manifest.Tables.Dialects
	at := slices.IndexFunc(dialects, func(d model.Dialect) bool { return d.Macro == macro })
	if at < 0 || !slices.Contains(dialects[at].Args, model.ArgParams) && !slices.Contains(dialects[at].Args, model.ArgParamsRest) {
		return ""
	}
	untyped := model.Dialect{Macro: macro, Optional: dialects[at].Optional}
	for _, role := range dialects[at].Args {
		switch role {
		case model.ArgResult, model.ArgParams:
			role = model.ArgIgnored
		case model.ArgParamsRest:
			role = model.ArgIgnoredRest
		default:
		}
		untyped.Args = append(untyped.Args, role)
	}
	return untyped.String()
}
