package kernels

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/symgen/symgen/internal/devicecode"
	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/parser/internal/cfront"
)

// maxParams keeps the checks within the compilers' limits on nested templates.
const maxParams = 190

// kernel is what all declarations of one name say.
type kernel struct {
	devicecode.Kernel
	externC, defined bool
	// why is the reason that it cannot be bound, with what to write instead.
	why string
}

// kernel reads a statement that has __global__.
func (r *reader) kernel(s tokens, at place) {
	head, global := s, s.find("__global__")
	if body := s[global:].find("{"); body >= 0 {
		head = s[:global+body]
	}
	open := -1
	for i := range head.outer() {
		if head.opensParams(i) && i > global+1 && head.text(i-1) != "noexcept" {
			open = i
		}
	}
	if open < 0 {
		r.diags.Add(model.Warning, model.CodeInput, s[0].Pos, "", "this has __global__, but cannot be read as a kernel")
		return
	}
	name := head[open-1]
	if angle := head[global:open].find("<"); angle >= 0 { // It is an instance of a template.
		name = head[global+angle-1]
	}
	if cut := strings.LastIndex(name.Text, "::"); cut >= 0 {
		at, name.Text = at.within(name.Text[:cut]), name.Text[cut+2:]
	}
	k := r.byName[at.namespace+name.Text]
	if k == nil {
		k = &kernel{Kernel: devicecode.Kernel{Decl: model.Decl{Name: name.Text, Pos: name.Pos}, Namespace: at.namespace}}
		r.kernels, r.byName[at.namespace+name.Text] = append(r.kernels, k), k
	}
	k.externC = k.externC || at.externC || head.has(`"C"`)
	hasBody := len(head) < len(s)
	switch {
	case head.has("template"):
		k.why = `it is a template: make it a __device__ function, and call that from an extern "C" kernel for each instance`
	case head.has("static"):
		k.why = `it is static: write extern "C" in place of that`
	case hasBody && k.defined:
		k.why = "it is overloaded: give each kernel a name of its own"
	case hasBody:
		k.Pos, k.Declaration = name.Pos, name.Text+"("+strings.ReplaceAll(cfront.Spell(head.inside(open)), "_Bool", "bool")+")"
		k.why = cmp.Or(k.why, r.params(k, head.inside(open), at))
	}
	k.defined = k.defined || hasBody
}

// params reads a kernel's parameters, and returns the reason if one cannot be bound.
func (r *reader) params(k *kernel, list tokens, at place) (why string) {
	if len(list) == 0 || len(list) == 1 && list[0].Text == "void" {
		return ""
	}
	params := list.list()
	if len(params) > maxParams {
		return fmt.Sprintf("it has more parameters than the limit of %d: pass a struct", maxParams)
	}
	for i, written := range params {
		if len(written) == 0 {
			return label(i, "") + " is empty"
		}
		name := ""
		c, unknown := r.withVoidForUnknown(r.resolve(written, at, func(own string) string { name = own; return "symgen_parameter" }))
		sig, err := r.scope.Signature(words(list[0], "void"), c)
		switch class := slices.IndexFunc(c, func(t cfront.Token) bool { return r.refused[t.Text] != "" }); {
		case written.has("&", "&&"):
			return label(i, name) + " is a reference: pass a value or a pointer"
		case written.has("<") && unknown == "":
			return notPlain(i, name, "it is an instance of a template")
		case err != nil && class >= 0:
			return notPlain(i, name, r.refused[c[class].Text])
		case err != nil && err.Fault == cfront.UnknownType:
			return fmt.Sprintf("%s has the unknown type %s: define it, or give its header's folder with -I", label(i, name), err.Name)
		case err != nil:
			return fmt.Sprintf("%s cannot be read: %s", label(i, name), err.Message)
		case len(sig.Params) != 1:
			return label(i, name) + " cannot be read: give it a type"
		case unknown != "" && (k.externC || at.externC):
			r.diags.Add(model.Note, model.CodeUnknownType, written[0].Pos, k.Name,
				"%s of %s is a bare address in Go, since the layout of %s is not known", label(i, name), k.Name, unknown)
		}
		k.Params = append(k.Params, model.Param{Name: name, Type: sig.Params[0].Type})
	}
	return ""
}

// whyUnbound returns the reasons that only the whole file can tell.
func (r *reader) whyUnbound(k *kernel) string {
	switch {
	case !k.defined:
		return "it is only declared: include its definition"
	case !k.externC:
		return `its name is mangled: write extern "C" before __global__`
	}
	for i, p := range k.Params {
		if t := r.api.Resolve(p.Type); r.api.Size(t) == 0 {
			return notPlain(i, p.Name, cmp.Or(r.refused[t.Name], "it is never defined"))
		}
	}
	return ""
}

func notPlain(i int, name, why string) string {
	return fmt.Sprintf("%s is no plain struct (%s): pass a struct of public fields, or a pointer", label(i, name), why)
}

// label names the parameter of that index.
func label(i int, name string) string {
	if name == "" {
		return fmt.Sprint("parameter ", i+1)
	}
	return fmt.Sprintf("parameter %d (%s)", i+1, name)
}
