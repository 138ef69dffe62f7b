package callee

import (
	"fmt"
	"math"
	"strings"

	"github.com/symgen/symgen/model"
)

// Declarations prints an API as a header. It has no offsets or sizes: the C compiler works those out for itself.
func Declarations(api *model.API) string {
	p := &printer{api: api, done: map[model.Declaration]bool{}}
	p.printf("typedef __PTRDIFF_TYPE__ ssize_t;\ntypedef char vector __attribute__((vector_size(16)));")
	for _, enum := range api.Enums {
		p.enum(enum)
	}
	for _, record := range api.Records {
		p.printf("%s;", spell(api, recordType(record.Name), ""))
	}
	for _, def := range api.Typedefs {
		p.typedef(def)
	}
	for _, record := range api.Records {
		p.record(record)
	}
	for _, f := range api.Funcs {
		p.printf("%s;", spell(api, &model.Type{Kind: model.KindFunc, Sig: f.Sig}, f.Name))
	}
	for _, v := range api.Vars {
		p.printf("extern %s;", spell(api, v.Type, v.Name))
	}
	for _, c := range api.Consts {
		p.printf("#define %s %s", c.Name, p.constant(c))
	}
	return p.String()
}

type printer struct {
	strings.Builder
	api  *model.API
	done map[model.Declaration]bool
}

func (p *printer) printf(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

func recordType(name string) *model.Type  { return &model.Type{Kind: model.KindRecord, Name: name} }
func typedefType(name string) *model.Type { return &model.Type{Kind: model.KindTypedef, Name: name} }

func attributes(packed bool, align int64) (text string) {
	if packed {
		text = " __attribute__((packed))"
	}
	if align != 0 {
		text += fmt.Sprintf(" __attribute__((aligned(%d)))", align)
	}
	return text
}

func (p *printer) enum(enum *model.Enum) {
	p.printf("enum%s %s {", attributes(p.api.Basic(enum.Base).Size < 4, 0), untagged.Replace(enum.Name))
	for _, v := range enum.Values {
		p.printf("  %s = %s,", v.Name, literal(model.Value{Int: &v.Value}))
	}
	p.printf("};")
}

// declare prints what must precede a mention of t. If complete, so are the records that t holds by value.
func (p *printer) declare(t *model.Type, complete bool) {
	switch t.Kind {
	case model.KindTypedef:
		p.typedef(p.api.Typedef(t.Name))
		p.declare(p.api.Typedef(t.Name).Type, complete)
	case model.KindRecord:
		if complete {
			p.record(p.api.Record(t.Name))
		}
	case model.KindPointer, model.KindArray:
		p.declare(t.Elem, t.Kind == model.KindArray)
	case model.KindFunc:
		p.declare(t.Sig.Result, false)
		for _, param := range t.Sig.Params {
			p.declare(param.Type, false)
		}
	default:
	}
}

func (p *printer) typedef(def *model.Typedef) {
	if !p.done[def] {
		p.done[def] = true
		p.declare(def.Type, def.Align != 0)
		p.printf("typedef %s%s;", spell(p.api, def.Type, def.Name), attributes(false, def.Align))
	}
}

func (p *printer) record(record *model.Record) {
	if p.done[record] || record.Opaque {
		return
	}
	p.done[record] = true
	var natural int64 = 1
	var body strings.Builder
	for _, f := range record.Fields {
		p.declare(f.Type, true)
		// With no name, a record is an anonymous member by -fms-extensions.
		body.WriteString("  " + spell(p.api, f.Type, f.Name))
		if f.Bits != nil {
			fmt.Fprintf(&body, " : %d", f.Bits.Width)
		}
		body.WriteString(attributes(f.Packed, f.Align) + ";\n")
		align := f.Align
		if !f.Packed && !record.Packed && (f.Bits == nil || f.Name != "") {
			align = max(align, p.api.Align(f.Type))
		}
		if record.Pack != 0 {
			align = min(align, record.Pack)
		}
		natural = max(natural, align)
	}
	// The model does not keep the attribute, only its effect.
	var align int64
	if record.Align > natural {
		align = record.Align
	}
	p.printf("#pragma pack(%s)", strings.TrimPrefix(fmt.Sprint(record.Pack), "0"))
	p.printf("%s {\n%s}%s;", spell(p.api, recordType(record.Name), ""), &body, attributes(record.Packed, align))
	p.printf("#pragma pack()")
}

func (p *printer) constant(c *model.Const) string {
	switch {
	case c.Value == nil:
		var items []string
		for _, init := range c.Init {
			path := ""
			for _, step := range init.Path {
				if step.Field != "" {
					path += "." + step.Field
				} else {
					path += fmt.Sprintf("[%d]", step.Index)
				}
			}
			items = append(items, path+" = "+literal(init.Value))
		}
		return "{" + strings.Join(items, ", ") + "}"
	case c.Value.String != nil:
		return literal(*c.Value)
	default:
		return fmt.Sprintf("((%s)%s)", spell(p.api, c.Type, ""), literal(*c.Value))
	}
}

func literal(v model.Value) string {
	switch {
	case v.Float != nil:
		return fmt.Sprintf("%x", *v.Float)
	case v.String != nil:
		var text strings.Builder
		for _, b := range []byte(*v.String) {
			fmt.Fprintf(&text, `\%03o`, b)
		}
		return `"` + text.String() + `"`
	case v.Int.Negative:
		return fmt.Sprintf("(-1 - %dll)", ^v.Int.Bits)
	case v.Int.Bits > math.MaxInt64:
		return v.Int.String() + "ull"
	default:
		return v.Int.String()
	}
}
