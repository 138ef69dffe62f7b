package header

import (
	"slices"

	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/parser/internal/cfront"
)

// macroReader turns macros into constants, renames and reasons.
type macroReader struct {
	*reading
	all         *model.API
	scope       *cfront.Scope
	enumerators map[string]model.Int
	// records maps a loosely spelt name to the record types that have it.
	records map[string][]*model.Type
}

// withMacros returns all that is declared in scope, and what the macros add.
func (r *reading) withMacros(scope *cfront.Scope, macros []cfront.Macro) *model.API {
	all := scope.API()
	reader := macroReader{reading: r, all: all, scope: scope, enumerators: map[string]model.Int{}}
	for _, enum := range all.Enums {
		for _, enumerator := range enum.Values {
			reader.enumerators[enumerator.Name] = enumerator.Value
		}
	}
	for _, macro := range macros {
		reader.add(macro)
	}
	// A cast may be the first to mention a tag.
	after := scope.API()
	all.Records, all.Enums = after.Records, after.Enums
	all.Index()
	r.readVersions(all)
	return all
}

func (r *reading) readVersions(all *model.API) {
	for _, name := range r.manifest.Version.Macros {
		i := slices.IndexFunc(all.Consts, func(c *model.Const) bool { return c.Name == name && c.Value != nil && c.Value.Int != nil })
		if i < 0 {
			r.diags.Add(model.Warning, model.CodeManifest, r.manifest.Place("version", "macros"), name,
				"the headers do not define %s as an integer", name)
			continue
		}
		if r.versions == nil {
			r.versions = map[string]int64{}
		}
		r.versions[name] = int64(all.Consts[i].Value.Int.Bits)
	}
}

func (r *macroReader) add(macro cfront.Macro) {
	decl := model.Decl{Name: macro.Name, Pos: macro.Pos}
	if r.docs {
		decl.Doc = r.cache.Doc(macro.Pos, macro.Pos)
	}
	tokens, only := macro.Expansion, ""
	if len(tokens) == 1 {
		only = tokens[0].Text
	}
	switch {
	case macro.FunctionLike:
		r.skip(decl, "it is a function-like macro")
	case macro.Problem != "":
		r.skip(decl, macro.Problem)
	case len(tokens) == 0 || only == macro.Name:
	case !model.IsIdentifier(macro.Name):
		r.skip(decl, "its name is not one of ASCII letters, digits and underscores")
	case r.all.Func(r.all.Renamed(only)) != nil || r.all.Typedef(only) != nil:
		r.all.Renames = append(r.all.Renames, &model.Rename{Decl: decl, To: r.all.Renamed(only)})
	case r.scope.StartsDeclaration(tokens[0]):
	case slices.ContainsFunc(macro.Body, dependsOnUse):
		r.skip(decl, "its value depends on where it is used")
	case tokens[0].Text == "{" || isCompoundLiteral(tokens):
		constant, err := r.initializer(macro)
		r.addConstant(decl, constant, err)
	default:
		constant, err := r.scope.Constant(tokens)
		r.addConstant(decl, constant, err)
	}
}

func dependsOnUse(token cfront.Token) bool {
	return token.Text == "__LINE__" || token.Text == "__FILE__" || token.Text == "__COUNTER__"
}

func (r *macroReader) addConstant(decl model.Decl, constant *model.Const, err *cfront.Error) {
	enumerator, isEnumerator := r.enumerators[decl.Name]
	switch {
	case err != nil && (err.Fault == cfront.Invalid || err.Fault == cfront.Truncated):
		r.skip(decl, "it is not a constant expression: "+err.Message)
	case err != nil:
		r.skip(decl, err.Message)
	case constant.Value == nil && len(constant.Init) == 0:
		r.skip(decl, "it is an initializer with no values")
	case isEnumerator && constant.Value != nil && constant.Value.Int != nil && *constant.Value.Int == enumerator:
		// The macro only lets #ifdef see the enumerator.
	default:
		constant.Decl = decl
		r.all.Consts = append(r.all.Consts, constant)
	}
}

func (r *macroReader) skip(decl model.Decl, reason string) {
	r.all.Skipped = append(r.all.Skipped, &model.Skipped{Decl: decl, Reason: reason})
}
