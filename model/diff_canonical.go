package model

// Canonical returns t with all that does not bear on its identity removed: typedefs, standard ones too, the names of
// parameters, and const on a parameter or a result itself. Two types are the same if their canonical forms are equal.
func (a *API) Canonical(t *Type) *Type {
	c := *a.Resolve(t)
	switch c.Kind {
	case KindBasic:
		if is := a.Basic(c.Name).Is; is != "" {
			c.Name = is
		}
	case KindPointer, KindArray:
		c.Elem = a.Canonical(c.Elem)
	case KindFunc:
		unqualified := func(t *Type) *Type {
			t = a.Canonical(t)
			t.Const = false
			return t
		}
		sig := &Signature{Result: unqualified(c.Sig.Result), Variadic: c.Sig.Variadic}
		for _, p := range c.Sig.Params {
			sig.Params = append(sig.Params, Param{Type: unqualified(p.Type)})
		}
		c.Sig = sig
	case KindTypedef, KindRecord, KindEnum:
	}
	return &c
}
