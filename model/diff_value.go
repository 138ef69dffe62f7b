package model

import (
	"math"
	"slices"
	"strings"
)

// namedValue is an enumerator or a constant. They are compared as one, since a header may turn either into the other.
type namedValue struct {
	Const
	// isLast marks the greatest value of an enumeration, apart from one that only forces its size.
	isEnumerator, isLast bool
}

func (d *differ) values(a *API) (values []*namedValue) {
	for _, e := range a.Enums {
		greatest := int64(math.MinInt64)
		for _, v := range e.Values {
			if v.Value.Negative || v.Value.Bits < math.MaxInt32 {
				greatest = max(greatest, int64(v.Value.Bits))
			}
		}
		for _, v := range e.Values {
			c := Const{Decl: v.Decl, Type: &Type{Kind: KindEnum, Name: e.Name}, Value: &Value{Int: &v.Value}}
			values = append(values, &namedValue{c, true, v.Value == Signed(greatest)})
		}
	}
	for _, c := range a.Consts {
		if _, isVersion := d.versions[c.Name]; !isVersion {
			values = append(values, &namedValue{Const: *c})
		}
	}
	return values
}

func (v *namedValue) text() string {
	if v.Value == nil {
		return compact(v.Init)
	}
	if v.Value.Float != nil {
		return compact(*v.Value.Float)
	}
	return compact(v.Value)
}

// isCounter reports whether this is an enumeration's bound, which grows with each release: X_MAX, X_COUNT, xNumTypes.
// A macro of such a name is none, since it may be the size of a caller's buffer.
func (v *namedValue) isCounter() bool {
	if !v.isLast {
		return false
	}
	name := strings.ToUpper(v.Name)
	return strings.Contains(v.Name, "Num") || strings.Contains(name, "_NUM_") ||
		slices.ContainsFunc([]string{"MAX", "COUNT", "LAST", "NUM", "SENTINEL"}, func(word string) bool {
			return strings.HasSuffix(name, word) && len(name) > len(word) &&
				endsWord(v.Name[len(name)-len(word)-1], v.Name[len(name)-len(word)])
		})
}

func (d *differ) compareValues() {
	before, after := d.values(d.old), d.values(d.new)
	if d.reached != nil {
		// A value counts if its type does. That of a plain macro says nothing about where it is used.
		for _, v := range slices.Concat(before, after) {
			if v.Type.Kind != KindBasic && v.Type.Name != "" && d.counts(v.Type.Kind, v.Type.Name) {
				d.reached[reference{name: v.Name}] = true
			}
		}
	}
	pair(d, "", before, after, func(_ *API, v *namedValue) string {
		if v.Value == nil {
			return "an initializer"
		}
		return "the value " + v.text()
	}, func(before, after *namedValue) {
		switch {
		case before.text() == after.text():
		case before.Value == nil && after.Value == nil:
			// It fills a record, whose own changes say whether callers break.
			d.add(ChangeValue, before.Name, false, "the initializer has other values")
		default:
			isVersion := !before.isEnumerator && strings.Contains(before.Name, "VERSION")
			grew := before.isCounter() && after.isLast && int64(after.Value.Int.Bits) > int64(before.Value.Int.Bits)
			d.add(ChangeValue, before.Name, !isVersion && !grew, became(before.text(), after.text()))
		}
	})
}
