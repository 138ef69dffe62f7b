package majors

import (
	"cmp"
	"slices"
	"strings"

	"github.com/symgen/symgen/model"
)

// growth adds members to the records of a target. It replaces a record the first time that it changes it.
type growth struct {
	*target
	places    map[string]int
	translate func(*model.Type) *model.Type
	// gained has the extents of the added members, whose types the API may not declare yet.
	gained map[*model.Type]extent
}

// growRecords gives each record that agrees with the version's the members that only the version has.
func (s *step) growRecords(t *target) {
	g := growth{t, map[string]int{}, s.translate, map[*model.Type]extent{}}
	for i, record := range t.base.Records {
		g.places[record.Name] = i
	}
	for _, theirs := range t.other.Records {
		r := reference{model.KindRecord, theirs.Name}
		forms := s.formsOf(r.name)
		i := slices.IndexFunc(forms, func(name string) bool { return t.base.Record(name) != nil && s.fits(r, name, false) })
		if i < 0 || isAnonymous(r.name) {
			continue
		}
		known := map[string]bool{}
		for _, f := range usedMembers(t.base, t.base.Record(forms[i])) {
			known[f.Name] = true
		}
		for _, f := range usedMembers(t.other, theirs) {
			// A record with no used member is an opaque value, and stays one.
			if !known[f.Name] && len(known) > 0 {
				g.place(forms[i], f, extentOf(t.other, f))
			}
		}
	}
}

// isAnonymous reports whether a record is an anonymous member, whose members count as its parent's.
func isAnonymous(name string) bool {
	place := name[strings.LastIndexByte(name, '.')+1:]
	return place != "" && !model.IsIdentifier(place)
}

// place puts f into a union, or where a struct has only padding and reserved space. Anywhere else it is one more view
// of members that Go has as plain fields, and is left out so that they stay so.
func (g growth) place(name string, f model.Field, where extent) {
	record := *g.next.Records[g.places[name]]
	if record.Union && f.Offset != 0 {
		return
	}
	var fields []model.Field
	for _, old := range record.Fields {
		has, isNew := g.gained[old.Type]
		if !isNew {
			has = extentOf(g.base, old)
		}
		switch {
		case record.Union || !has.overlaps(where):
			fields = append(fields, old)
		case old.Name == "" && old.Bits == nil && has.start <= where.start && where.end <= has.end:
			f.Offset -= old.Offset
			g.place(g.base.Resolve(old.Type).Name, f, extent{where.start - has.start, where.end - has.start})
			return
		case old.Bits == nil && spareName.MatchString(old.Name) && strings.Contains(strings.ToLower(old.Name), "reserved"):
			// Go has no name for such a member, unlike for one that is called "pad".
			fields = slices.Concat(fields, spareBytes(old.Name, has.start, where.start), spareBytes(old.Name, where.end, has.end))
		default:
			return
		}
	}
	f.Type = g.translate(f.Type)
	g.gained[f.Type] = where
	record.Fields = slices.Concat(fields, []model.Field{f})
	slices.SortStableFunc(record.Fields, func(a, b model.Field) int { return cmp.Compare(a.Offset, b.Offset) })
	g.next.Records[g.places[name]] = &record
}

// spareBytes returns a member for the whole bytes between two bits, if there are any.
func spareBytes(name string, start, end int64) []model.Field {
	first, last := (start+7)/8, end/8
	if first >= last {
		return nil
	}
	return []model.Field{{Name: name, Offset: first, Type: &model.Type{Kind: model.KindArray, Len: last - first, Elem: model.BasicType("char")}}}
}
