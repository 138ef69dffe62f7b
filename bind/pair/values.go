package pair

import (
	"errors"
	"fmt"
	"math/bits"
	"strings"

	"github.com/symgen/symgen/bind"
	"github.com/symgen/symgen/model"
)

// slot is an argument, a result or a field on one side.
type slot struct {
	name, place string
	// typ is its resolved type in Go's style, and exact the one that has C's width.
	typ, exact bind.GoType
	// readOnly says that C does not write through it.
	readOnly bool
}

// crossing is how one value passes between the joint package and each side.
type crossing struct {
	own bind.GoType
	by  [2]Conversion
}

// value is a pair of slots that must hold the same thing.
type value struct {
	slots [2]slot
	// as is what the table says that it holds, and outward that it comes from C.
	as      string
	outward bool
}

// by returns the crossing that converts in one way on both sides.
func (v value) by(how How, own bind.GoType, helpers ...string) crossing {
	c := crossing{own: own}
	for i, s := range v.slots {
		c.by[i] = Conversion{How: how, To: s.typ, Place: s.place}
		if v.outward {
			c.by[i].To = own
		}
		if len(helpers) > 0 {
			c.by[i].Helper = helpers[i]
		}
	}
	return c
}

// cross proves that two slots hold the same thing. Its errors read on from the value's name.
func (p *prover) cross(v value) (crossing, error) {
	a, b := p.sides[0], p.sides[1]
	s, t := v.slots[0], v.slots[1]
	switch {
	case v.as == model.AsBits:
		return p.crossBits(v)
	case s.typ.Form == t.typ.Form && s.typ.Elem != nil && (!a.isShared(s.typ) || !b.isShared(t.typ)):
		return p.crossIndirect(v)
	case v.as == model.AsInput:
		return crossing{}, errors.New("cannot be input: it is no pointer or slice that is translated")
	case v.as != "" && v.as != model.AsZero || a.enums[a.declared(s.typ)] != nil || b.enums[b.declared(t.typ)] != nil:
		return p.crossEnum(v)
	case a.structs[a.declared(s.typ)] != nil:
		return p.crossStruct(v, ByField, s.typ, t.typ)
	case p.arePairedTypes(s.typ, t.typ):
		return v.by(Cast, p.ownType(s.typ)), nil
	case !v.outward && s.typ.String() == "ffi.DevicePtr" && (t.typ.String() == "ffi.Memory" || t.typ.String() == "ffi.StableMemory"):
		return v.by(Same, p.ownType(s.typ)), nil
	case !s.typ.Is(t.typ):
		return crossing{}, p.differ(s.typ, t.typ)
	case !s.exact.Is(t.exact) && a.width(s.exact) != 0 && s.exact.Form == bind.FormNamed:
		return crossing{}, p.differ(s.exact, t.exact)
	case v.as == model.AsZero && (v.outward || a.width(s.exact) == 0 || s.exact.Form != bind.FormNamed):
		return crossing{}, errors.New("cannot be zero: it is no integer that goes in")
	case v.as == model.AsZero:
		return v.by(Zero, p.ownType(s.typ)), nil
	case strings.Contains(strings.ToLower(s.name+" "+t.name), "flag"):
		return crossing{}, errors.New("holds flags, whose numbers may differ: say with as which enum they are, or zero")
	default:
		return v.by(Same, p.ownType(s.typ)), nil
	}
}

func (p *prover) differ(s, t bind.GoType) error {
	a, b := p.sides[0], p.sides[1]
	return fmt.Errorf("is %s on %s and %s on %s, which are no pair", a.spell(s), a.Name, b.spell(t), b.Name)
}

func (p *prover) arePairedTypes(s, t bind.GoType) bool {
	with := p.types[p.sides[0].declared(s)]
	return with != "" && with == p.sides[1].declared(t)
}

func (p *prover) checkWidths(v value) error {
	a, b := p.sides[0], p.sides[1]
	first, second := a.width(v.slots[0].exact), b.width(v.slots[1].exact)
	if first == 0 || second == 0 {
		return p.differ(v.slots[0].exact, v.slots[1].exact)
	}
	if first != second {
		return fmt.Errorf("has %d bytes on %s and %d on %s", first, a.Name, second, b.Name)
	}
	return nil
}

// crossBits passes a value under another type of the same width.
func (p *prover) crossBits(v value) (crossing, error) {
	a, b := p.sides[0], p.sides[1]
	s, t := v.slots[0], v.slots[1]
	if err := p.checkWidths(v); err != nil {
		return crossing{}, err
	}
	if a.enums[a.declared(s.typ)] != nil || b.enums[b.declared(t.typ)] != nil {
		return crossing{}, errors.New("is an enum, which must be translated by name")
	}
	c := v.by(Cast, p.ownType(s.typ))
	switch {
	case a.isShared(s.typ):
		c.by[0].How = Same
	case p.types[a.declared(s.typ)] == "":
		return crossing{}, fmt.Errorf("is %s, which is not among the types", a.spell(s.typ))
	}
	switch {
	case s.typ.Form == bind.FormPointer && t.typ.Is(bind.Ptr) && !v.outward:
		c.by[1].How = Address
	case s.typ.Form != bind.FormNamed || t.typ.Form != bind.FormNamed || s.typ.Is(bind.Int) ||
		t.typ.Is(bind.Int) && !t.exact.Is(own("int32")) || t.typ.Path == bind.FFIPath && b.width(t.typ) == 0:
		return crossing{}, p.differ(s.typ, t.typ)
	case t.typ.Is(bind.Int) && !v.outward:
		c.by[1].Via = t.exact
	}
	return c, nil
}

// crossEnum translates a value that is an enum or a plain integer on each side.
func (p *prover) crossEnum(v value) (crossing, error) {
	var declared [2]string
	for i, s := range p.sides {
		t := v.slots[i].typ
		if declared[i] = s.declared(t); s.enums[declared[i]] == nil && (t.Path != "" || t.Form != bind.FormNamed) {
			return crossing{}, p.differ(v.slots[0].typ, v.slots[1].typ)
		}
	}
	name := declared[0]
	if name == "" {
		name = v.as
	}
	e := p.enumFor(name, declared[1])
	if e == nil && declared[1] == "" && len(p.enums[name]) == 1 {
		e = p.enums[name][0]
	}
	switch {
	case v.as != "" && (v.as != name || len(p.enums[name]) == 0):
		return crossing{}, fmt.Errorf("cannot be %s: that is not its enum", v.as)
	case e == nil:
		return crossing{}, p.differ(v.slots[0].typ, v.slots[1].typ)
	}
	if err := p.checkWidths(v); err != nil {
		return crossing{}, err
	}
	width := 8 * p.sides[0].width(v.slots[0].exact)
	for _, c := range e.declared.Distinct {
		for _, c := range []*bind.Const{c, e.matches[*c.Value.Int]} {
			if c != nil && !c.Value.Int.Negative && bits.Len64(c.Value.Int.Bits) > width {
				return crossing{}, fmt.Errorf("has %d bits, too few for %s", width, c.Name)
			}
		}
	}
	return v.by(ByName, own(name), p.use(e.tables[0]), p.use(e.tables[1])), nil
}

// crossIndirect passes a slice or a pointer whose element is a side's own type.
func (p *prover) crossIndirect(v value) (crossing, error) {
	a := p.sides[0]
	s, t := v.slots[0], v.slots[1]
	isSlice, elem := s.typ.Form == bind.FormSlice, a.declared(*s.typ.Elem)
	translatable := isSlice && a.enums[elem] != nil || s.typ.Form == bind.FormPointer && a.structs[elem] != nil
	readOnly := v.as == model.AsInput || s.readOnly && t.readOnly
	switch {
	case v.as != "" && v.as != model.AsInput:
		return crossing{}, fmt.Errorf("cannot be %s: it is %s", v.as, a.spell(s.typ))
	case isSlice && p.arePairedTypes(*s.typ.Elem, *t.typ.Elem):
		return v.by(Recast, p.ownType(s.typ)), nil
	case !translatable:
		return crossing{}, p.differ(s.typ, t.typ)
	case v.outward || !readOnly:
		return crossing{}, errors.New("is translated in a copy, but C may write to it: if it does not, say with as that it is input")
	case !isSlice:
		return p.crossStruct(v, PointerCopy, *s.typ.Elem, *t.typ.Elem)
	}
	e := p.enumFor(elem, p.sides[1].declared(*t.typ.Elem))
	if e == nil || e.With == "" {
		return crossing{}, p.differ(s.typ, t.typ)
	}
	return v.by(EachByName, p.ownType(s.typ), p.use(e.tables[0]), p.use(e.tables[1])), nil
}
