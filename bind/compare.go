package bind

import "github.com/symgen/symgen/model"

// likeness is how well two C types agree.
type likeness int

const (
	different likeness = iota
	// passesAlike means that they differ only in sign, as enum against integer, or in a pointee that is void, opaque or
	// of the same layout.
	passesAlike
	// identical ignores typedefs, const, and which name an integer of one size and sign goes by.
	identical
)

func compareSignatures(api *model.API, a, b *model.Signature) likeness {
	return comparer{api, map[[2]string]likeness{}}.signatures(a, b)
}

func compareTypes(api *model.API, a, b *model.Type) likeness {
	return comparer{api, map[[2]string]likeness{}}.types(a, b)
}

type comparer struct {
	api *model.API
	// records holds the pairs seen so far, which ends the recursion of a linked list.
	records map[[2]string]likeness
}

func (c comparer) signatures(a, b *model.Signature) likeness {
	if len(a.Params) != len(b.Params) || a.Variadic != b.Variadic {
		return different
	}
	like := c.types(a.Result, b.Result)
	for i := range a.Params {
		like = min(like, c.types(a.Params[i].Type, b.Params[i].Type))
	}
	return like
}

func (c comparer) types(a, b *model.Type) likeness {
	if a.Kind == b.Kind && a.Name != "" && a.Name == b.Name {
		return identical
	}
	a, b = c.api.Resolve(a), c.api.Resolve(b)
	if x, ok := c.api.Scalar(a); ok {
		y, ok := c.api.Scalar(b)
		switch {
		case !ok || x.Size != y.Size:
			return different
		case a.Kind == b.Kind && (a.Name == b.Name || a.Kind == model.KindBasic && x.Class == y.Class && x.Class != model.ClassExotic):
			return identical
		case isInteger(x) && isInteger(y):
			return passesAlike
		default:
			return different
		}
	}
	switch {
	case a.Kind != b.Kind || a.Len != b.Len:
		return different
	case a.Kind == model.KindFunc:
		return c.signatures(a.Sig, b.Sig)
	case a.Kind == model.KindRecord:
		return c.layouts(c.api.Record(a.Name), c.api.Record(b.Name))
	case a.Kind == model.KindPointer && (c.isUntyped(a.Elem) || c.isUntyped(b.Elem)):
		return max(passesAlike, c.types(a.Elem, b.Elem))
	default:
		return c.types(a.Elem, b.Elem)
	}
}

func isInteger(b model.Basic) bool {
	return b.Class == model.ClassSigned || b.Class == model.ClassUnsigned
}

func (c comparer) isUntyped(t *model.Type) bool {
	t = c.api.Resolve(t)
	return t.IsBasic("void") || t.Kind == model.KindRecord && c.api.Record(t.Name).Opaque
}

func (c comparer) layouts(a, b *model.Record) likeness {
	if a == b {
		return identical
	}
	pair := [2]string{a.Name, b.Name}
	if like, seen := c.records[pair]; seen {
		return like
	}
	if a.Opaque || b.Opaque || a.Size != b.Size || a.Align != b.Align || len(a.Fields) != len(b.Fields) {
		return different
	}
	c.records[pair] = passesAlike
	for i, x := range a.Fields {
		y := b.Fields[i]
		sameBits := (x.Bits == nil) == (y.Bits == nil) && (x.Bits == nil || *x.Bits == *y.Bits)
		if x.Offset != y.Offset || !sameBits || c.types(x.Type, y.Type) == different {
			c.records[pair] = different
			break
		}
	}
	return c.records[pair]
}
