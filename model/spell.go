package model

import (
	"strconv"
	"strings"
)

// Spell returns the C declaration of name with type t, such as "int (*name)[3]". The name may be empty.
func (a *API) Spell(t *Type, name string) string {
	switch t.Kind {
	case KindPointer:
		if t.Const {
			name = strings.TrimSpace("const " + name)
		}
		name = "*" + name
		if t.Elem.Kind == KindArray || t.Elem.Kind == KindFunc {
			name = "(" + name + ")"
		}
		return a.Spell(t.Elem, name)
	case KindArray:
		length := ""
		if t.Len > 0 {
			length = strconv.FormatInt(t.Len, 10)
		}
		return a.Spell(t.Elem, name+"["+length+"]")
	case KindFunc:
		return a.SpellFunc(t.Sig, name)
	default:
		specifier := a.specifier(t)
		if t.Const {
			specifier = "const " + specifier
		}
		return strings.TrimSpace(specifier + " " + name)
	}
}

// SpellFunc returns the C declaration of a function.
func (a *API) SpellFunc(sig *Signature, name string) string {
	return a.Spell(sig.Result, name+a.SpellParams(sig))
}

// SpellParams returns a function's parameter list, in its brackets.
func (a *API) SpellParams(sig *Signature) string {
	var params []string
	for _, p := range sig.Params {
		params = append(params, a.Spell(p.Type, p.Name))
	}
	if sig.Variadic {
		params = append(params, "...")
	}
	if len(params) == 0 {
		return "(void)"
	}
	return "(" + strings.Join(params, ", ") + ")"
}

func (a *API) specifier(t *Type) string {
	switch {
	case t.Kind == KindEnum:
		return "enum " + t.Name
	case t.Kind != KindRecord:
		return t.Name
	case a.Record(t.Name) != nil && a.Record(t.Name).Union:
		return "union " + t.Name
	default:
		return "struct " + t.Name
	}
}
