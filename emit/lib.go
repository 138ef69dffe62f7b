package emit

import (
	"bytes"
	_ "embed"
	"fmt"
	"go/format"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/symgen/symgen/bind"
)

// libSource is the part of a package that is the same in all of them.
//
//go:embed lib.go.tmpl
var libSource string

func libFile(plan *bind.Plan) source {
	return source{"lib.go", func() ([]byte, error) {
		return fmt.Appendf(nil, "%s\n\npackage %s\n\n%s", Marker, plan.Package, libSource), nil
	}}
}

// extraFile copies a hand-written file under the package's name, without its lines of needs.
func extraFile(plan *bind.Plan, extra bind.Extra) source {
	return source{strings.TrimSuffix(filepath.Base(extra.File), ".in"), func() ([]byte, error) {
		parsed, err := parser.ParseFile(token.NewFileSet(), extra.File, extra.Source, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		text := []byte(Marker + "\n\n")
		for line := range bytes.Lines(extra.Source[:parsed.Package-parsed.FileStart]) {
			if !bytes.HasPrefix(line, []byte(bind.NeedsDirective)) {
				text = append(text, line...)
			}
		}
		name := plan.Package
		if strings.HasSuffix(parsed.Name.Name, "_test") {
			name += "_test"
		}
		return format.Source(fmt.Appendf(text, "package %s%s", name, extra.Source[parsed.Name.End()-parsed.FileStart:]))
	}}
}

func docFile(plan *bind.Plan) source {
	return goFile(plan, "doc.go", "", func(f *jen.File) {
		bound, goStyle := plan.Figures()
		comment := docLines(bind.Doc{
			Summary: fmt.Sprintf("Package %s binds %s, which it loads at run time.", plan.Package, plan.Title),
			Notes: []string{
				fmt.Sprintf("Start with [Load] or [Default]. Of its %d functions, all are methods of [Raw], with C's arguments, "+
					"and %d are methods of [Lib] too, in Go's style.", bound, goStyle),
				fmt.Sprintf("The variable SYMGEN_%s_PATH, or the option ffi.WithPath, says where the library is.", strings.ToUpper(plan.Package)),
			},
		})
		if slices.ContainsFunc(plan.Symbols, func(s bind.Symbol) bool { return s.Gate != nil }) {
			comment = append(append(comment, "//"), docLines(bind.Doc{Summary: "Where the library's major versions differ in a function, " +
				"there is a method for each form, and all but one end in V and a version's number. [Lib.Has] tells which of them the loaded " +
				"library has. Any other fails with ffi.ErrVersion."})...)
		}
		comment = appendOmissions(comment, "Only in Raw", plan.RawOnly)
		comment = appendOmissions(comment, "Not bound", plan.Unbound)
		for _, line := range comment {
			f.PackageComment(line)
		}
	})
}

// appendOmissions adds a section with one item for each reason.
func appendOmissions(comment []string, heading string, omissions []bind.Omission) []string {
	if len(omissions) > 0 {
		comment = append(comment, "//", "// # "+heading, "//")
	}
	var reasons []string
	names := map[string][]string{}
	for _, o := range omissions {
		if names[o.Reason] == nil {
			reasons = append(reasons, o.Reason)
		}
		names[o.Reason] = append(names[o.Reason], o.Name)
	}
	for _, reason := range reasons {
		indent := "  - "
		for _, line := range wrap(strings.Join(names[reason], ", ") + ": " + reason + ".") {
			comment = append(comment, commentLine(indent+line))
			indent = "    "
		}
	}
	return comment
}
