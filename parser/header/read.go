package header

import (
	"path"
	"slices"

	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/parser/internal/cfront"
)

// maxErrors is how many faulty declarations are reported before reading stops.
const maxErrors = 100

// reading is the work on one target, and its result.
type reading struct {
	*library
	target   model.Target
	rules    *rules
	api      *model.API
	versions map[string]int64
	diags    model.Diagnostics
}

func (lib *library) read(target model.Target) *reading {
	r := &reading{library: lib, target: target, rules: newRules(lib)}
	config := lib.config(target, nil)
	config.Expand = func(files []cfront.Include) func(name, file string) bool {
		r.rules.learn(files)
		return func(name, file string) bool {
			return r.rules.readsMacro(name, file) || slices.Contains(lib.manifest.Version.Macros, name)
		}
	}
	unit, scope := r.translate(config)
	if r.diags.Failed() {
		return r
	}
	picker := newPicker(r.withMacros(scope, scope.Macros(unit)), r.rules)
	if defines := lib.manifest.Header.LegacyDefines; len(defines) > 0 {
		if _, legacy := r.translate(lib.config(target, defines)); !r.diags.Failed() {
			picker.addLegacy(legacy.API())
		}
	}
	if !r.diags.Failed() {
		r.finish(picker.result())
	}
	return r
}

func (r *reading) finish(api *model.API) {
	// A snapshot cannot hold such a name even to say that it is left out.
	api.Skipped = slices.DeleteFunc(api.Skipped, func(s *model.Skipped) bool {
		if !model.IsIdentifier(s.Name) {
			r.diags.Add(model.Warning, model.CodeUnbound, s.Pos, "", "%.80q is left out: %s", s.Name, s.Reason)
		}
		return !model.IsIdentifier(s.Name)
	})
	r.api, r.diags = api, append(r.diags, api.Validate()...)
}

// translate preprocesses the headers and declares all that is in them.
func (r *reading) translate(config cfront.Config) (*cfront.Unit, *cfront.Scope) {
	unit, diags := config.Preprocess(r.sources...)
	r.rules.learn(unit.Files)
	r.reportMissing(unit.Missing)
	if r.diags.Failed() {
		return nil, nil
	}
	if r.diags = append(r.diags, diags...); r.diags.Failed() {
		return nil, nil
	}
	scope := cfront.NewScope(&model.API{Target: r.target})
	scope.Cache, scope.Docs, scope.Exports = r.cache, r.docs, unit.Exports
	errors := 0
	for _, tokens := range cfront.Split(unit.Tokens) {
		if err := scope.Declare(tokens); err != nil && r.isFatal(err) {
			r.diags = append(r.diags, err.Diagnostic())
			if errors++; errors == maxErrors || err.Fault == cfront.OverLimit {
				break
			}
		}
	}
	return unit, scope
}

// reportMissing tolerates the includes that a binding is unlikely to need: those of another library's header, and those
// of the C++ kind, with no extension. Whatever does need them is left out, with the reason.
func (r *reading) reportMissing(missing []cfront.Include) {
	for _, include := range missing {
		switch {
		case include.Angled && path.Ext(include.Name) == "":
		case r.rules.own[include.Pos.File]:
			r.diags.Errorf(model.CodeInput, include.Pos, "cannot find %s; add its folder with -I", include.Name)
		default:
			r.diags.Add(model.Warning, model.CodeInput, include.Pos, "", "cannot find %s, so it is read as empty", include.Name)
		}
	}
}

// isFatal tells bad input from a declaration that is only left out.
func (r *reading) isFatal(err *cfront.Error) bool {
	switch {
	case err.Fault == cfront.OverLimit || err.Fault == cfront.Truncated:
		return true
	case err.Fault == cfront.Unsupported || !r.rules.own[err.Pos.File]:
		return false
	case len(err.Declares) == 0:
		return true
	case err.Fault == cfront.UnknownType:
		return slices.ContainsFunc(err.Declares, func(name string) bool { return r.rules.takes(name, err.Pos.File) })
	}
	return !slices.ContainsFunc(err.Declares, r.rules.excludes)
}

// asDropped returns the first error as the reason why the target is left out.
func (r *reading) asDropped() model.Diagnostic {
	d := r.diags[slices.IndexFunc(r.diags, func(d model.Diagnostic) bool { return d.Severity == model.Error })]
	d.Severity, d.Message = model.Warning, string(r.target)+" is left out: "+d.Message
	return d
}
