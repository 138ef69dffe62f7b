package pair

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/symgen/symgen/bind"
	"github.com/symgen/symgen/model"
)

// declareAliases repeats the first side's aliases of the run time's types.
func (p *prover) declareAliases() {
	for _, n := range p.sides[0].decls.Named {
		if n.Alias && n.Type.Path == bind.FFIPath && n.Type.Name == n.Name && p.claim(n.Name) == nil {
			p.plan.Named = append(p.plan.Named, n)
		}
	}
}

// ownType returns the joint package's type for a resolved one of the first side.
func (p *prover) ownType(t bind.GoType) bind.GoType {
	if t.Elem != nil {
		t.Elem = new(p.ownType(*t.Elem))
	} else if n := p.sides[0].named[t.Name]; t.Path == p.sides[0].Import || n != nil && n.Alias && n.Type.Is(t) {
		t.Path = ""
	}
	return t
}

// summary is the first sentence about a declaration that stands for one of each side.
func (p *prover) summary(pair model.NamePair) bind.Doc {
	return bind.Doc{Summary: fmt.Sprintf("%s is %s.%s or %s.%s.", pair.Name, p.sides[0].Package, pair.Name, p.sides[1].Package, pair.With)}
}

// pairType pairs two handles, named numbers or function pointers.
func (p *prover) pairType(pair model.NamePair) error {
	a, b := p.sides[0], p.sides[1]
	underlying := bind.Uintptr
	if f := a.funcTypes[pair.Name]; f != nil {
		g, err := find(b, "function pointer type", b.funcTypes, pair.With)
		if err != nil {
			return err
		}
		if f.Call == nil || g.Call == nil || !p.areAlike(typesOf(f.Call), typesOf(g.Call)) {
			return errors.New("their signatures differ, or have types that would need translation")
		}
	} else {
		m, errA := find(a, "handle or named number", a.named, pair.Name)
		n, errB := find(b, "handle or named number", b.named, pair.With)
		if err := cmp.Or(errA, errB); err != nil {
			return err
		}
		if underlying = a.resolve(m.Type); m.Alias || n.Alias || !p.areAlike([]bind.GoType{m.Type}, []bind.GoType{n.Type}) {
			return fmt.Errorf("they must be defined types over one plain type, but are over %s and %s", m.Type, n.Type)
		}
	}
	p.types[pair.Name] = pair.With
	p.plan.Named = append(p.plan.Named, &bind.Named{Name: pair.Name, Doc: p.summary(pair), Type: underlying})
	return p.claim(pair.Name)
}

func typesOf(f *bind.Func) []bind.GoType {
	types := []bind.GoType{f.Result.Type, f.Status}
	for _, param := range f.Params {
		types = append(types, param.Type)
	}
	return types
}

// areAlike reports whether types of the first side and of the second are the very same.
func (p *prover) areAlike(first, second []bind.GoType) bool {
	return slices.EqualFunc(first, second, func(t, u bind.GoType) bool { return p.sides[0].resolve(t).Is(p.sides[1].resolve(u)) })
}

// pairConstant declares a constant that needs no translation.
func (p *prover) pairConstant(pair model.NamePair) error {
	a, b := p.sides[0], p.sides[1]
	c, errA := find(a, "constant", a.consts, pair.Name)
	d, errB := find(b, "constant", b.consts, pair.With)
	if err := cmp.Or(errA, errB); err != nil {
		return err
	}
	if !reflect.DeepEqual(c.Value, d.Value) {
		return errors.New("their values differ: pair them in an enum")
	}
	t := a.resolve(c.Type)
	if !a.isShared(t) && p.types[t.Name] == "" {
		return fmt.Errorf("its type %s is not among the types", t.Name)
	}
	p.plan.Consts = append(p.plan.Consts, &bind.Const{Name: c.Name, CName: c.CName + " and " + d.CName, Type: p.ownType(t), Value: c.Value})
	return p.claim(c.Name)
}
