package emit

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/symgen/symgen/model"
)

// Table prints entries as a table in symgen's own dialect.
func Table(api *model.API, entries []model.Entry) []byte {
	var out bytes.Buffer
	out.WriteString("// Load fails if the library lacks a SYMGEN_REQUIRED function. A missing SYMGEN_OPTIONAL one fails only its calls.\n\n")
	for _, entry := range entries {
		macro := "SYMGEN_REQUIRED"
		if entry.Optional {
			macro = "SYMGEN_OPTIONAL"
		}
		if entry.Sig != nil && fitsEntry(api, entry.Sig) {
			fmt.Fprintf(&out, "%s(%s, %s, %s)\n", macro, api.Spell(entry.Sig.Result, ""), entry.Name, api.SpellParams(entry.Sig))
		} else {
			fmt.Fprintf(&out, "%s_NAME(%s)\n", macro, entry.Name)
		}
	}
	return out.Bytes()
}

// fitsEntry reports whether a signature can be written as a macro's arguments. A result that wraps the function's name
// cannot, nor can a type that has no name in C, or one that is passed by value and never defined.
func fitsEntry(api *model.API, sig *model.Signature) bool {
	fits := !strings.ContainsAny(api.Spell(sig.Result, ""), ",(")
	sig.Walk(func(t *model.Type) { fits = fits && t.Name != "vector" && !strings.Contains(t.Name, ".") })
	for _, p := range append([]model.Param{{Type: sig.Result}}, sig.Params...) {
		if t := api.Resolve(p.Type); t.Kind == model.KindRecord && api.Record(t.Name).Opaque {
			return false
		}
	}
	return fits
}
