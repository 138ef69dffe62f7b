package bind

import (
	"fmt"
	"slices"

	"github.com/symgen/symgen/model"
)

// FuncType is a C function pointer type. Call and Closure are nil if Go cannot pass its arguments.
type FuncType struct {
	Name string
	Doc  Doc
	Sig  *model.Signature
	Call *Func
	// New is the function that makes one from a Go func.
	New     string
	Closure *Closure
}

// Closure is how a Go func receives a call from C.
type Closure struct {
	// Params leaves out the user data.
	Params []ClosureParam
	Result Value
	// Status is the status type if the func returns an error for it, and Failure what C gets for any other error.
	Status  GoType
	Failure int64
	// Words counts C's integer registers and stack words, and Data is the user data's place among them, from 1, or 0.
	// Floats says that C passes floating-point registers too.
	Words, Data int
	Floats      bool
	Lifetime    model.Lifetime
	// Unsupported is the reason that this target cannot make one, or "".
	Unsupported string
}

// ClosureParam is a parameter of a Go func, with the places that it comes from.
type ClosureParam struct {
	Name string
	// Index is its place among C's parameters.
	Index int
	Type  GoType
	// Text says that C passes a const char *, and Go gets a string.
	Text  bool
	Moves []Move
}

// maxClosureWords is under the 64 that purego and Windows can pass to Go.
const maxClosureWords = 48

func (b *binder) unnamedFuncType(sig *model.Signature, hint string) GoType {
	if t, ok := b.funcTypes[sig]; ok {
		return t
	}
	name := b.names.claim(b.goName(hint+"_"), "the function pointer "+hint, model.Pos{})
	b.funcTypes[sig] = named(name)
	b.undeclared = append(b.undeclared, namedType{name: name, sig: sig})
	return named(name)
}

func (b *binder) declareFuncType(sig *model.Signature, name, cName string, doc Doc) {
	doc.C = b.api.SpellFunc(sig, "(*)")
	declared := &FuncType{Name: name, Doc: doc, Sig: sig}
	b.decls.FuncTypes = append(b.decls.FuncTypes, declared)
	if reason := b.whyUnbindable(sig); reason != "" {
		declared.Doc.Notes = []string{"Go can neither call nor implement it: " + reason + "."}
		return
	}
	b.callable = append(b.callable, funcPointer{declared, cName})
}

// funcPointer is a function pointer type whose Call method and constructor are yet to be planned.
type funcPointer struct {
	*FuncType
	cName string
}

func (b *binder) declareFuncPointerMethods() {
	for len(b.callable) > 0 {
		f := b.callable[0]
		b.callable = b.callable[1:]
		call, shape := b.newFunc(f.Sig, f.Name+"Ptr", roleSet{}, true)
		call.Name, call.CName, call.Via = "Call", f.cName, shape.Name
		f.Call = call
		f.New = b.names.claim("New"+f.Name, "the constructor for "+f.cName, model.Pos{})
		f.Closure = b.closure(f.Sig, f.Name+"Ptr", -1, model.UntilReleased, false)
		b.declareNamedTypes() // Its parameters may be function pointers too.
	}
}

// closure plans a Go func for a signature. data is the index of the user data, or -1.
func (b *binder) closure(sig *model.Signature, hint string, data int, lifetime model.Lifetime, goStyle bool) *Closure {
	c := &Closure{Lifetime: lifetime, Result: b.value(sig.Result, nil, hint+"Result")}
	if c.Result.Carrier == CarryPointer {
		// Nothing would keep Go memory alive once C had it.
		c.Result = Value{Type: Ptr, Carrier: CarryInteger}
	}
	if b.isStatus(sig.Result) {
		c.Status, c.Failure = named(b.status.enum.Name), b.genericFailure()
	}
	names := locals{}
	values := make([]Value, len(sig.Params))
	for i, p := range sig.Params {
		name := names.claim(p.Name, fmt.Sprint("arg", i+1))
		values[i] = b.value(p.Type, nil, hint+joinWords(name))
		values[i].Name = name
	}
	placement := b.place(sig, values, c.Result)
	c.Words = placement.Words
	for i, v := range values {
		param := ClosureParam{Name: v.Name, Index: i, Type: v.Type}
		for _, move := range placement.Moves {
			if move.Param == i {
				param.Moves = append(param.Moves, move)
				c.Floats = c.Floats || move.Float
			}
		}
		switch t := sig.Params[i].Type; {
		case i == data:
			c.Data = param.Moves[0].Index + 1
			continue
		case b.isVoidPointer(t):
			param.Type = Ptr
		case goStyle && b.isConstString(t):
			param.Type, param.Text = String, true
		}
		c.Params = append(c.Params, param)
	}
	c.Unsupported = b.whyNoClosure(c, values)
	return c
}

func (b *binder) whyNoClosure(c *Closure, params []Value) string {
	isFloat := func(v Value) bool { return v.Carrier == CarryFloat }
	switch {
	case !c.Result.Carrier.isWord():
		return "a callback cannot return a float or a large struct"
	case c.Words > maxClosureWords:
		return "its arguments are too large for a callback"
	case b.api.Target == model.WindowsAMD64 && slices.ContainsFunc(params[:min(len(params), windowsRegisters)], isFloat):
		return "on Windows, a callback cannot take a float among its first four arguments"
	default:
		return ""
	}
}

func (b *binder) isConstString(t *model.Type) bool {
	if !b.isPointer(t) {
		return false
	}
	elem := b.api.Resolve(b.api.Resolve(t).Elem)
	return elem.Const && elem.IsBasic("char")
}
