package cfront

import (
	"fmt"
	"slices"

	"modernc.org/cc/v4"

	"github.com/symgen/symgen/model"
)

// Initializer evaluates a list in braces as a value of type t. The result has no name. tokens must not be empty.
func (s *Scope) Initializer(t *model.Type, tokens []Token) (constant *model.Const, err *Error) {
	pos := tokens[0].Pos
	err = catch(&pos, func() {
		r, init := s.parseInitializer(tokens, pos)
		constant = r.initialized(t, init)
	})
	return constant, err
}

func (r *reader) initialized(t *model.Type, init *cc.Initializer) *model.Const {
	kind := r.resolve(t).Kind
	if kind == model.KindRecord && init.Case == cc.InitializerInitList {
		r.sizeOf(t, r.start)
		f := filler{reader: r, places: map[string]int{}}
		f.fillList(t, nil, init.InitializerList)
		return &model.Const{Type: unqualified(t), Init: f.scalars}
	}
	if kind == model.KindArray && init.Case == cc.InitializerInitList {
		fail(Unsupported, r.start, "a constant array is not supported")
	}
	v := r.evaluate(scalarOf(init))
	if v.text == nil {
		v = r.convert(v, t, r.start)
	}
	return &model.Const{Type: v.typ, Value: new(r.export(v, r.start))}
}

// scalarOf returns a scalar's initializer without any braces around it. It is nil for empty braces.
func scalarOf(init *cc.Initializer) cc.ExpressionNode {
	for init.InitializerList != nil {
		init = init.InitializerList.Initializer
	}
	return init.AssignmentExpression
}

// filler collects the scalars of an initializer.
type filler struct {
	*reader
	scalars []model.Init
	// places maps a path to its index in scalars, since a later designator overrides.
	places map[string]int
}

// cursor is a place in an aggregate: a field of a record, or an element of an array.
type cursor struct {
	aggregate *model.Type
	index     int64
}

func (s *Scope) fieldsOf(t *model.Type) []model.Field {
	if t = s.resolve(t); t.Kind == model.KindRecord {
		return s.records[t.Name].Fields
	}
	return nil
}

// findField returns the indexes of the fields that lead to a name, through any anonymous members.
func (s *Scope) findField(t *model.Type, name Token) []int {
	var search func(t *model.Type) []int
	searched := map[string]bool{}
	search = func(t *model.Type) []int {
		searched[t.Name] = true
		for i, field := range s.fieldsOf(t) {
			if field.Name == name.Text {
				return []int{i}
			}
			if field.Name == "" && !searched[field.Type.Name] {
				if inner := search(field.Type); inner != nil {
					return append([]int{i}, inner...)
				}
			}
		}
		return nil
	}
	path := search(t)
	if path == nil {
		fail(Unsupported, name.Pos, "%s has no field %s", s.spell(t), name.Text)
	}
	return path
}

// member returns what a cursor is at. An element is a field with no name.
func (f *filler) member(c cursor) (model.Field, bool) {
	if t := f.resolve(c.aggregate); t.Kind == model.KindArray {
		return model.Field{Type: t.Elem}, c.index < t.Len
	}
	if fields := f.fieldsOf(c.aggregate); c.index < int64(len(fields)) {
		return fields[c.index], true
	}
	return model.Field{}, false
}

func (f *filler) isAggregate(t *model.Type) bool {
	kind := f.resolve(t).Kind
	return kind == model.KindRecord || kind == model.KindArray
}

// fillList reads one list in braces, for the aggregate of type t that outer leads to.
func (f *filler) fillList(t *model.Type, outer []cursor, list *cc.InitializerList) {
	at := []cursor{{t, 0}}
	for ; list != nil; list = list.InitializerList {
		if list.Designation != nil {
			at = f.designate(t, list.Designation.DesignatorList)
		}
		at = f.settle(at)
		field, _ := f.member(at[len(at)-1])
		switch init := list.Initializer; {
		case init.Case == cc.InitializerInitList && f.isAggregate(field.Type):
			f.fillList(field.Type, slices.Concat(outer, at), init.InitializerList)
		case scalarOf(init) != nil:
			at = f.fillScalar(outer, at, f.evaluate(scalarOf(init)))
		}
		f.step(at)
	}
}

// fillScalar gives v to the first scalar at the cursors, and returns the cursors that lead to it.
func (f *filler) fillScalar(outer, at []cursor, v value) []cursor {
	for {
		field, _ := f.member(at[len(at)-1])
		switch t := f.resolve(field.Type); {
		case v.text != nil && t.Kind == model.KindArray && f.scalar(t.Elem).Size == 1:
			for i := range min(int64(len(*v.text)), t.Len) {
				f.set(slices.Concat(outer, at, []cursor{{t, i}}), value{typ: intType, bits: uint64((*v.text)[i])})
			}
			return at
		case !f.isAggregate(t):
			f.set(slices.Concat(outer, at), v)
			return at
		}
		at = f.settle(append(at, cursor{field.Type, 0}))
	}
}

// step moves the innermost cursor on. A union takes only one value.
func (f *filler) step(at []cursor) {
	c := &at[len(at)-1]
	c.index++
	if t := f.resolve(c.aggregate); t.Kind == model.KindRecord && f.records[t.Name].Union {
		c.index = int64(len(f.fieldsOf(t)))
	}
}

// settle moves the cursors to the nearest member that takes a value.
func (f *filler) settle(at []cursor) []cursor {
	for {
		switch field, ok := f.member(at[len(at)-1]); {
		case ok && field.Name == "" && field.Bits != nil:
			at[len(at)-1].index++
		case ok && f.sizeOf(field.Type, f.start) == 0:
			fail(Unsupported, f.start, "a value for a member of no size is not supported")
		case ok:
			return at
		case len(at) == 1:
			fail(Unsupported, f.start, "it has more values than %s has members", f.spell(at[0].aggregate))
		default:
			at = at[:len(at)-1]
			f.step(at)
		}
	}
}

func (f *filler) designate(t *model.Type, list *cc.DesignatorList) (at []cursor) {
	for ; list != nil; list = list.DesignatorList {
		switch d := list.Designator; {
		case d.Case == cc.DesignatorField:
			for _, i := range f.findField(t, f.token(d.Token2)) {
				at, t = append(at, cursor{t, int64(i)}), f.fieldsOf(t)[i].Type
			}
		case d.Case == cc.DesignatorIndex && f.resolve(t).Kind == model.KindArray:
			index := f.count(f.evaluate(d.ConstantExpression), f.start)
			if index >= f.resolve(t).Len {
				fail(Unsupported, f.start, "the index %d is outside its array", index)
			}
			at, t = append(at, cursor{t, index}), f.resolve(t).Elem
		default:
			fail(Unsupported, f.start, "this form of designator is not supported")
		}
	}
	return at
}

func (f *filler) set(at []cursor, v value) {
	var init model.Init
	var field model.Field
	for _, c := range at {
		switch field, _ = f.member(c); {
		case f.resolve(c.aggregate).Kind == model.KindArray:
			init.Path = append(init.Path, model.Step{Index: c.index})
		case field.Name != "":
			init.Path = append(init.Path, model.Step{Field: field.Name})
		}
	}
	if v = f.convert(v, field.Type, f.start); field.Bits != nil {
		v.bits = truncate(v.bits, field.Bits.Width, f.isSigned(field.Type))
	}
	init.Value = f.export(v, f.start)
	key := fmt.Sprint(init.Path)
	if i, ok := f.places[key]; ok {
		f.scalars[i] = init
		return
	}
	f.places[key] = len(f.scalars)
	f.scalars = append(f.scalars, init)
}
