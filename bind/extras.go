package bind

import (
	"bytes"
	"cmp"
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"github.com/symgen/symgen/model"
)

// NeedsDirective starts a line of an extra file that names the functions, variables and types that it uses.
const NeedsDirective = "//symgen:needs "

// wrapsDirective starts a line that names functions whose Go-style methods the file itself declares. It needs them too.
const wrapsDirective = "//symgen:wraps "

// listed returns the names on the lines that start with a directive.
func (e Extra) listed(directive string) (names []string) {
	for line := range bytes.Lines(e.Source) {
		if rest, ok := strings.CutPrefix(string(line), directive); ok {
			names = append(names, strings.Fields(rest)...)
		}
	}
	return names
}

// wrappedBy returns the methods that an extra file wraps.
func (b *binder) wrappedBy(extra Extra) []*Method {
	wraps := extra.listed(wrapsDirective)
	return slices.DeleteFunc(slices.Clone(b.decls.Methods), func(m *Method) bool {
		return !slices.ContainsFunc(wraps, func(name string) bool { return b.byCanonical[name] != nil && b.byCanonical[name].raw == m.Raw })
	})
}

// markWrapped leaves the names of wrapped methods to the files that wrap them.
func (b *binder) markWrapped(chosen []Extra) {
	for _, extra := range chosen {
		for _, m := range b.wrappedBy(extra) {
			m.Wrapped = true
		}
	}
}

// chooseExtras returns the extra files whose needs are met.
func (b *binder) chooseExtras(extras []Extra) (chosen []Extra) {
	generated := b.generatedNames()
	// clashes has the names that a built-in file would declare, but the package has for something else.
	clashes := map[string]bool{}
	for _, extra := range extras {
		names, ok := b.readExtra(extra)
		if !ok {
			continue
		}
		missing := b.unmet(extra, slices.Concat(extra.listed(wrapsDirective), extra.listed(NeedsDirective)))
		if extra.Inherited && len(missing) == 0 {
			// It was written for the built-in library's names, which this manifest may have changed.
			missing = slices.DeleteFunc(names.used, func(name string) bool {
				return generated[name] && !clashes[name] || slices.Contains(names.declared, name)
			})
			for _, name := range names.declared {
				if generated[name] && !slices.ContainsFunc(b.wrappedBy(extra), func(m *Method) bool { return name == "Lib."+m.Name }) {
					clashes[name], missing = true, append(missing, "the name "+name)
				}
			}
		}
		file, pos := strings.TrimSuffix(filepath.Base(extra.File), ".in"), model.Pos{File: extra.File}
		if reason := "it needs " + strings.Join(missing, ", "); len(missing) > 0 {
			// Few tables have all that every built-in file needs, so that is no news.
			if extra.Inherited {
				b.unbound = append(b.unbound, Omission{file, reason})
			} else {
				b.diagnostics.Add(model.Note, model.CodeUnbound, pos, "", "%s is left out: %s", file, reason)
			}
			continue
		}
		for _, m := range b.wrappedBy(extra) {
			if generated["Lib."+m.Name] = false; !slices.Contains(names.declared, "Lib."+m.Name) {
				b.diagnostics.Errorf(model.CodeInput, pos, "%s wraps %s, but does not declare the method %s", file, m.Raw.CName, m.Name)
			}
		}
		for _, name := range names.declared {
			if generated[name] {
				b.diagnostics.Errorf(model.CodeCollision, pos, "%s declares %s, which the package has already: rename one under [names] in the manifest", file, name)
			}
			generated[name] = true
		}
		chosen = append(chosen, extra)
	}
	return chosen
}

// unmet returns the C names of the needs that are not met. A file that libraries share leaves a function's prefix out.
func (b *binder) unmet(extra Extra, needs []string) (missing []string) {
	for _, name := range needs {
		declared := func(prefix string) bool { return b.api.Declares(prefix + name) }
		if i := slices.IndexFunc(b.manifest.Prefixes, declared); i >= 0 && !b.meets(extra, name) {
			name = b.manifest.Prefixes[i] + name
		}
		if !b.meets(extra, name) {
			missing = append(missing, name)
		}
	}
	return missing
}

// meets reports whether an extra file can use a type, a variable, or a function: in Go's style, and with the header's signature.
func (b *binder) meets(extra Extra, name string) bool {
	f := b.byCanonical[name]
	if f == nil {
		return b.lookUpType(name) != nil || slices.ContainsFunc(b.decls.Vars, func(v *Var) bool { return v.CName == name })
	}
	overridden := func(key string) bool {
		pos, stated := b.manifest.Places[key]
		return stated && (pos.File == b.manifest.File || slices.Contains(b.manifest.Use, pos.File))
	}
	lostStatus := f.raw.Status.IsNone() && (overridden("status.type") || overridden("status.except"))
	renamed := overridden("names."+name) || overridden("name_patterns") && b.manifest.Names[name] == "" && b.goName(name) != GoName(name, b.manifest.Prefixes)
	if extra.Inherited && (overridden("roles."+name) || renamed || lostStatus) {
		return false
	}
	rawOnly := slices.ContainsFunc(b.rawOnly, func(o Omission) bool { return o.Name == f.Entry.Name })
	return !rawOnly && (f.Exact || f.Func == nil) && f.raw.Name == b.goName(name)
}

// generatedNames returns the package's exported names, and its methods as "Lib.Name" and "Raw.Name".
func (b *binder) generatedNames() map[string]bool {
	names := map[string]bool{}
	for name := range b.names.owners {
		names[name] = true
	}
	for _, name := range ownMethods {
		names["Lib."+name] = true
	}
	for _, method := range b.decls.Methods {
		names["Lib."+method.Name] = true
	}
	for _, f := range b.decls.Funcs {
		names["Raw."+f.Name] = true
	}
	for _, v := range b.decls.Vars {
		names["Lib."+v.Name], names["Raw."+v.Name] = true, true
	}
	return names
}

// extraNames holds exported names, written as generatedNames has them.
type extraNames struct{ declared, used []string }

func (b *binder) readExtra(extra Extra) (names extraNames, ok bool) {
	file, err := parser.ParseFile(token.NewFileSet(), extra.File, extra.Source, parser.SkipObjectResolution)
	if faults, failed := errors.AsType[scanner.ErrorList](err); failed {
		for _, fault := range faults {
			b.diagnostics.Errorf(model.CodeInput, model.Pos{File: extra.File, Line: fault.Pos.Line, Col: fault.Pos.Column}, "%s", fault.Msg)
		}
		return names, false
	}
	for _, decl := range file.Decls {
		receiver, owner := "", ""
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			receiver, owner = receiverOf(decl)
			names.declare(owner, decl.Name)
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					names.declare("", spec.Name)
				case *ast.ValueSpec:
					names.declare("", spec.Names...)
				}
			}
		}
		names.findUses(decl, receiver, owner)
	}
	slices.Sort(names.used)
	names.used = slices.Compact(names.used)
	return names, true
}

// receiverOf returns the name of a method's receiver, and that of its type with a dot.
func receiverOf(f *ast.FuncDecl) (name, owner string) {
	if f.Recv == nil || len(f.Recv.List) == 0 {
		return "", ""
	}
	field := f.Recv.List[0]
	for node := range ast.Preorder(field.Type) {
		if id, ok := node.(*ast.Ident); ok && owner == "" {
			owner = id.Name + "."
		}
	}
	if len(field.Names) > 0 {
		name = field.Names[0].Name
	}
	return name, owner
}

func (n *extraNames) declare(owner string, ids ...*ast.Ident) {
	for _, id := range ids {
		if id.IsExported() {
			n.declared = append(n.declared, owner+id.Name)
		}
	}
}

// findUses adds the package's names that a declaration mentions, and the methods that it calls on a Lib receiver or on Raw().
func (n *extraNames) findUses(decl ast.Decl, receiver, owner string) {
	member, typeParams := map[ast.Node]bool{}, map[string]bool{}
	declareAll := func(params *ast.FieldList) {
		for _, field := range cmp.Or(params, &ast.FieldList{}).List {
			for _, name := range field.Names {
				typeParams[name.Name] = true
			}
		}
	}
	for node := range ast.Preorder(decl) {
		switch node := node.(type) {
		case *ast.FuncDecl:
			member[node.Name] = true
			declareAll(node.Type.TypeParams)
		case *ast.TypeSpec:
			declareAll(node.TypeParams)
		case *ast.KeyValueExpr:
			member[node.Key] = true
		case *ast.Field:
			for _, name := range node.Names {
				member[name] = true
			}
		case *ast.SelectorExpr:
			member[node.Sel] = true
			if x, ok := node.X.(*ast.Ident); ok && x.Name == receiver && owner == "Lib." && node.Sel.IsExported() {
				n.used = append(n.used, owner+node.Sel.Name)
			} else if isRawCall(node.X) {
				n.used = append(n.used, "Raw."+node.Sel.Name)
			}
		case *ast.Ident:
			if node.IsExported() && !member[node] && !typeParams[node.Name] {
				n.used = append(n.used, node.Name)
			}
		}
	}
}

func isRawCall(x ast.Expr) bool {
	call, ok := x.(*ast.CallExpr)
	if !ok {
		return false
	}
	method, ok := call.Fun.(*ast.SelectorExpr)
	return ok && method.Sel.Name == "Raw"
}
