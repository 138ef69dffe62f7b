package pair

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/symgen/symgen/bind"
	"github.com/symgen/symgen/model"
)

// enumPair is an enum of the joint package, with one of its counterparts on the second side.
type enumPair struct {
	model.EnumPair
	declared *bind.Enum
	// matches holds the second side's constant for each number that has one.
	matches map[model.Int]*bind.Const
	tables  [2]*Table
}

func (p *prover) pairEnum(spec model.EnumPair) error {
	e := &enumPair{EnumPair: spec, matches: map[model.Int]*bind.Const{}}
	values, err := p.firstValues(e)
	if err != nil {
		return err
	}
	if err := p.matchValues(e, values); err != nil {
		return err
	}
	e.tables[1] = &Table{Name: unexported(e.Name) + "On" + p.sides[1].Name, Enum: e.Name, Side: 1, Flags: e.Flags}
	if earlier := p.enums[e.Name]; len(earlier) > 0 {
		if e.Flags != earlier[0].Flags || len(e.Omit) > 0 || slices.ContainsFunc(earlier, func(o *enumPair) bool { return o.With == e.With }) {
			return errors.New("a further entry of an enum needs another counterpart, the same flags, and no omit")
		}
		e.declared, e.tables[0] = earlier[0].declared, earlier[0].tables[0]
		e.tables[1].Name += e.With
	} else if err := p.declareEnum(e, values); err != nil {
		return err
	}
	for _, c := range e.declared.Distinct {
		if match := e.matches[*c.Value.Int]; match != nil {
			e.tables[1].Values = append(e.tables[1].Values, [2]string{c.Name, match.Name})
		}
	}
	p.enums[e.Name] = append(p.enums[e.Name], e)
	return nil
}

// firstValues returns the first side's constants that the enum has.
func (p *prover) firstValues(e *enumPair) ([]*bind.Const, error) {
	a := p.sides[0]
	var values []*bind.Const
	if earlier := p.enums[e.Name]; len(earlier) > 0 {
		values = earlier[0].declared.Values
	} else if enum := a.enums[e.Name]; enum != nil {
		values = enum.Values
	} else if len(e.Values) == 0 {
		_, err := find(a, "enum", a.enums, e.Name)
		return nil, err
	} else {
		for _, v := range e.Values {
			c, err := find(a, "constant", plainConsts(a), v.Name)
			if err != nil {
				return nil, err
			}
			values = append(values, c)
		}
	}
	var names []string
	for _, c := range values {
		names = append(names, c.Name)
	}
	err := cmp.Or(checkKnown("omit", e.Omit, names), checkKnown("unlike", e.Unlike, names), checkKnown("values", namesOf(e.Values), names))
	return slices.DeleteFunc(slices.Clone(values), func(c *bind.Const) bool { return slices.Contains(e.Omit, c.Name) }), err
}

// plainConsts returns the integer constants that have no type.
func plainConsts(s *side) map[string]*bind.Const {
	plain := slices.DeleteFunc(slices.Clone(s.decls.Consts), func(c *bind.Const) bool { return c.Value.Int == nil || !c.Type.IsNone() })
	return byName(plain, func(c *bind.Const) string { return c.Name })
}

// matchValues finds each value's namesake, and checks that the numbers pair one to one.
func (p *prover) matchValues(e *enumPair, values []*bind.Const) error {
	b := p.sides[1]
	candidates := plainConsts(b)
	if e.With != "" {
		enum, err := find(b, "enum", b.enums, e.With)
		if err != nil {
			return err
		}
		candidates = byName(enum.Values, func(c *bind.Const) string { return c.Name })
	}
	back := map[model.Int]*bind.Const{}
	for _, c := range values {
		if e.Flags && bits.OnesCount64(c.Value.Int.Bits) > 1 {
			return fmt.Errorf("the flag %s has several bits: omit it", c.Name)
		}
		match, err := e.namesake(b, c.Name, candidates)
		if err != nil {
			return err
		}
		if match == nil {
			continue
		}
		number, other := *c.Value.Int, *match.Value.Int
		if e.Flags && bits.OnesCount64(number.Bits) != bits.OnesCount64(other.Bits) {
			return fmt.Errorf("the flags %s (%s) and %s (%s) differ in their number of bits", c.Name, number, match.Name, other)
		}
		if earlier := e.matches[number]; earlier != nil && *earlier.Value.Int != other {
			return fmt.Errorf("the number of %s stands for both %s and %s", c.Name, earlier.Name, match.Name)
		}
		if earlier := back[other]; earlier != nil && *earlier.Value.Int != number {
			return fmt.Errorf("the number of %s stands for both %s and %s", match.Name, earlier.Name, c.Name)
		}
		e.matches[number], back[other] = cmp.Or(e.matches[number], match), c
	}
	var unmatched []string
	for _, c := range values {
		if e.matches[*c.Value.Int] == nil && !slices.Contains(e.Unlike, c.Name) {
			unmatched = append(unmatched, c.Name)
		}
	}
	switch {
	case len(e.matches) == 0:
		return fmt.Errorf("no value has a match on %s", b.Name)
	case len(unmatched) > 0 && !e.Partial:
		return fmt.Errorf("%s has no match for %s: pair them under values, omit them, or say partial", b.Name, strings.Join(unmatched, ", "))
	default:
		return nil
	}
}

// namesake returns the constant that the table gives for a name, or the one that is spelled alike but for case, or nil.
func (e *enumPair) namesake(b *side, name string, candidates map[string]*bind.Const) (*bind.Const, error) {
	if with := valueOf(e.Values, name); with != "" {
		return find(b, "fitting constant", candidates, with)
	}
	var found *bind.Const
	if rest, ok := strings.CutPrefix(name, e.Prefixes[0]); ok && !slices.Contains(e.Unlike, name) {
		for other, c := range candidates {
			if !strings.EqualFold(other, e.Prefixes[1]+rest) {
				continue
			}
			if found != nil && *found.Value.Int != *c.Value.Int {
				return nil, fmt.Errorf("%s has several namesakes: choose one under values", name)
			}
			if found == nil || c.Name < found.Name {
				found = c
			}
		}
	}
	return found, nil
}

// declareEnum declares the joint enum, which has the first side's numbers.
func (p *prover) declareEnum(e *enumPair, values []*bind.Const) error {
	a, b := p.sides[0], p.sides[1]
	e.declared = &bind.Enum{Name: e.Name, CName: e.Name, Base: own("uint32")}
	e.declared.Doc.Summary = fmt.Sprintf("%s is translated by name. Its numbers are %s's.", e.Name, a.Name)
	if e.Flags {
		e.declared.Doc.Summary += " Combine its values with |."
	}
	if enum := a.enums[e.Name]; enum != nil {
		e.declared.Base = enum.Base
	} else if slices.ContainsFunc(values, func(c *bind.Const) bool { return bits.Len64(c.Value.Int.Bits) > 32 }) {
		e.declared.Base = own("int64")
	}
	e.tables[0] = &Table{Name: unexported(e.Name) + "On" + a.Name, Enum: e.Name, Flags: e.Flags}
	errs := []error{p.claim(e.Name)}
	for _, c := range values {
		errs = append(errs, p.claim(c.Name))
		declared := &bind.Const{Name: c.Name, CName: c.CName, Type: own(e.Name), Value: c.Value}
		if e.matches[*c.Value.Int] == nil {
			declared.Doc.Summary = b.Name + " has no match for " + c.Name + "."
		}
		e.declared.Values = append(e.declared.Values, declared)
		if !slices.ContainsFunc(e.declared.Distinct, func(d *bind.Const) bool { return *d.Value.Int == *c.Value.Int }) {
			e.declared.Distinct = append(e.declared.Distinct, declared)
			e.tables[0].Values = append(e.tables[0].Values, [2]string{c.Name, c.Name})
		}
	}
	p.plan.Enums = append(p.plan.Enums, e.declared)
	return cmp.Or(errs...)
}

// enumFor returns the pair of an enum with a counterpart, which is "" for plain constants, or nil.
func (p *prover) enumFor(name, with string) *enumPair {
	if i := slices.IndexFunc(p.enums[name], func(e *enumPair) bool { return e.With == with }); i >= 0 {
		return p.enums[name][i]
	}
	return nil
}

// use returns a table's name, and sees to it that it is printed.
func (p *prover) use(table *Table) string {
	if !slices.Contains(p.plan.Tables, table) {
		p.plan.Tables = append(p.plan.Tables, table)
	}
	return table.Name
}

// pairStatus checks that a status is a success, a failure or neither on both sides alike.
func (p *prover) pairStatus() error {
	a, b := p.sides[0], p.sides[1]
	e := p.enumFor(a.plan.Status.Type.Name, b.plan.Status.Type.Name)
	if e == nil || e.Flags {
		return errors.New("the status types must be paired among the enums")
	}
	isBenign := func(s *side, number model.Int) bool {
		return slices.ContainsFunc(s.plan.Status.Benign, func(name string) bool { return *s.consts[name].Value.Int == number })
	}
	p.plan.Status = &bind.Status{Type: own(e.Name)}
	for _, c := range e.declared.Distinct {
		number, match := *c.Value.Int, e.matches[*c.Value.Int]
		if match != nil && (isBenign(a, number) != isBenign(b, *match.Value.Int) || (number.Bits == 0) != (match.Value.Int.Bits == 0)) {
			return fmt.Errorf("%s and %s are not both failures, or both none", c.Name, match.Name)
		}
		if isBenign(a, number) {
			p.plan.Status.Benign = append(p.plan.Status.Benign, c.Name)
		}
	}
	for i, s := range p.sides {
		s.Status, s.Statuses = s.resolve(s.plan.Status.Type), p.use(e.tables[i])
	}
	return nil
}
