package kernels

import (
	"fmt"
	"strings"

	"github.com/symgen/symgen/internal/devicecode"
	"github.com/symgen/symgen/model"
)

// describer tells what Go sees of a type, so that the types of two APIs can be compared.
type describer struct {
	api *model.API
	// forms numbers the definitions of records and enumerations, which keeps those of nested ones short. Describers share it.
	forms   map[string]int
	defined map[string]string
}

func newDescriber(api *model.API, forms map[string]int) describer {
	return describer{api, forms, map[string]string{}}
}

func (d describer) param(t *model.Type) string {
	if element := devicecode.Element(d.api, t); element != nil {
		return "slice of " + d.value(element)
	}
	return d.value(t)
}

func (d describer) value(t *model.Type) string {
	if shared, typedef := devicecode.SharedType(d.api, t); typedef != nil {
		return shared.Name
	}
	switch t = d.api.Resolve(t); t.Kind {
	case model.KindPointer:
		return "pointer"
	case model.KindArray:
		return fmt.Sprintf("[%d]%s", t.Len, d.value(t.Elem))
	case model.KindRecord, model.KindEnum:
		key := string(t.Kind) + " " + t.Name
		if d.defined[key] == "" {
			form := d.definition(t)
			if d.forms[form] == 0 {
				d.forms[form] = len(d.forms) + 1
			}
			d.defined[key] = fmt.Sprint("form ", d.forms[form])
		}
		return d.defined[key]
	default:
		scalar, _ := d.api.Scalar(t)
		return fmt.Sprint(scalar.Class, scalar.Size)
	}
}

func (d describer) definition(t *model.Type) string {
	var form strings.Builder
	fmt.Fprintln(&form, d.api.Size(t))
	if t.Kind == model.KindEnum {
		for _, v := range d.api.Enum(t.Name).Values {
			fmt.Fprintln(&form, v.Name, v.Value)
		}
		return form.String()
	}
	for _, f := range d.api.Record(t.Name).Fields {
		fmt.Fprintln(&form, f.Name, f.Offset, f.Bits, d.value(f.Type))
	}
	return form.String()
}
