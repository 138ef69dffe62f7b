package emit

import (
	"bytes"
	"fmt"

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
		if entry.Sig == nil {
			fmt.Fprintf(&out, "%s_NAME(%s)\n", macro, entry.Name)
		} else if result := api.Spell(entry.Sig.Result, ""); bytes.ContainsAny([]byte(result), ",(") {
			// A declarator that wraps the name cannot be a macro's argument.
			fmt.Fprintf(&out, "%s_NAME(%s)\n", macro, entry.Name)
		} else {
			fmt.Fprintf(&out, "%s(%s, %s, %s)\n", macro, result, entry.Name, api.SpellParams(entry.Sig))
		}
	}
	return out.Bytes()
}
