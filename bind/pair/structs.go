package pair

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/symgen/symgen/bind"
	"github.com/symgen/symgen/model"
)

// structPair is a struct of the joint package. It is copied field by field, so the sides' layouts are free to differ.
type structPair struct {
	model.StructPair
	fields []value
	// hasPointers says that a field is a Go pointer.
	hasPointers bool
}

// fields returns a struct's fields by their selectors, with those of a struct inside it in that one's place.
func (s *side) fields(name, prefix string, omit []string) (fields []slot, omitted []string, err error) {
	record, err := find(s, "struct", s.structs, name)
	if err != nil {
		return nil, nil, err
	}
	if len(record.Accessors) > 0 {
		return nil, nil, fmt.Errorf("%s.%s has a union, a bit-field or a packed member, which cannot be copied by name", s.Package, name)
	}
	for _, f := range record.Fields {
		t := s.resolve(f.Type)
		switch {
		case f.Name == "_":
		case slices.Contains(omit, f.Name):
			omitted = append(omitted, f.Name)
		case s.structs[s.declared(t)] != nil && s.index == 1:
			inner, innerOmitted, err := s.fields(t.Name, prefix+f.Name+".", omit)
			if err != nil {
				return nil, nil, err
			}
			fields, omitted = append(fields, inner...), append(omitted, innerOmitted...)
		default:
			fields = append(fields, slot{name: prefix + f.Name, typ: t, exact: t})
		}
	}
	return fields, omitted, nil
}

func slotNames(slots []slot) []string {
	names := make([]string, len(slots))
	for i, s := range slots {
		names[i] = s.name
	}
	return names
}

func (p *prover) pairStruct(spec model.StructPair) error {
	first, omittedA, errA := p.sides[0].fields(spec.Name, "", spec.Omit)
	second, omittedB, errB := p.sides[1].fields(spec.With, "", spec.Omit)
	if err := cmp.Or(errA, errB, checkKnown("omit", spec.Omit, append(omittedA, omittedB...)),
		checkKnown("fields", namesOf(spec.Fields), slotNames(first)), checkKnown("as", namesOf(spec.As), slotNames(first))); err != nil {
		return err
	}
	pair := &structPair{StructPair: spec}
	declared := &bind.Struct{Name: spec.Name, Doc: p.summary(spec.NamePair)}
	declared.Doc.Summary += " It is copied field by field."
	for _, f := range first {
		with := cmp.Or(valueOf(spec.Fields, f.name), f.name)
		i := slices.Index(slotNames(second), with)
		if i < 0 {
			return fmt.Errorf("%s has no field %s left for %s", p.sides[1].Name, with, f.name)
		}
		v := value{slots: [2]slot{f, second[i]}, as: valueOf(spec.As, f.name)}
		second = slices.Delete(second, i, i+1)
		v.slots[0].place, v.slots[1].place = spec.Name+"."+f.name, spec.Name+"."+f.name
		c, err := p.crossField(v)
		if err != nil {
			return err
		}
		pair.fields, pair.hasPointers = append(pair.fields, v), pair.hasPointers || holdsPointer(f.typ)
		declared.Fields = append(declared.Fields, bind.Field{Name: f.name, Type: c.own})
	}
	if len(second) > 0 {
		return fmt.Errorf("the field %s of %s has no match: pair it under fields, or omit it", second[0].name, p.sides[1].Name)
	}
	p.structs[spec.Name] = pair
	p.plan.Structs = append(p.plan.Structs, declared)
	return p.claim(spec.Name)
}

func holdsPointer(t bind.GoType) bool {
	return t.Form == bind.FormPointer || t.Is(bind.UnsafePointer) || t.Elem != nil && holdsPointer(*t.Elem)
}

func (p *prover) crossField(v value) (crossing, error) {
	c, err := p.cross(v)
	if err != nil {
		return c, fmt.Errorf("the field %s %w", v.slots[0].name, err)
	}
	if c.by[0].How > ByName {
		return c, fmt.Errorf("the field %s needs a copy of its own, which is not supported", v.slots[0].name)
	}
	return c, nil
}

// crossStruct passes the structs s and t, or pointers to them, through converters.
func (p *prover) crossStruct(v value, how How, s, t bind.GoType) (crossing, error) {
	pair := p.structs[s.Name]
	if pair == nil || pair.With != p.sides[1].declared(t) {
		return crossing{}, p.differ(s, t)
	}
	var converters [2]*Converter
	for i, sideType := range []bind.GoType{s, t} {
		converters[i] = &Converter{Name: unexported(s.Name) + "To" + p.sides[i].Name, From: own(s.Name), To: sideType}
		if v.outward {
			converters[i] = &Converter{Name: unexported(s.Name) + "From" + p.sides[i].Name, From: sideType, To: own(s.Name), Outward: true}
		}
	}
	for _, field := range pair.fields {
		field.outward = v.outward
		c, err := p.crossField(field)
		if err != nil {
			return c, fmt.Errorf("is a result, and then %w", err)
		}
		for i, converter := range converters {
			copied := FieldCopy{From: field.slots[0].name, To: field.slots[i].name, Conversion: c.by[i]}
			if v.outward {
				copied.From, copied.To = copied.To, copied.From
			}
			converter.Fields = append(converter.Fields, copied)
		}
	}
	if !slices.ContainsFunc(p.plan.Converters, func(c *Converter) bool { return c.Name == converters[0].Name }) {
		p.plan.Converters = append(p.plan.Converters, converters[:]...)
	}
	c := v.by(how, p.ownType(v.slots[0].typ), converters[0].Name, converters[1].Name)
	c.by[0].Keep, c.by[1].Keep = pair.hasPointers, pair.hasPointers
	return c, nil
}
