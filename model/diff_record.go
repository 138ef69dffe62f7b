package model

import (
	"fmt"
	"slices"
	"strings"
)

// typeNames maps each record and enumeration that a typedef names to the first such typedef.
func (a *API) typeNames() map[reference]string {
	names := map[reference]string{}
	for _, t := range slices.Backward(a.Typedefs) {
		names[reference{t.Type.Kind, t.Type.Name}] = t.Name
	}
	return names
}

// pairTagged is pair for records and enumerations. One that a typedef names, or that has no tag, is added and removed
// with that typedef or the record around it.
func pairTagged[D Declaration](d *differ, kind Kind, before, after []D, both func(name string, before, after D)) {
	names := map[*API]map[reference]string{d.old: d.old.typeNames(), d.new: d.new.typeNames()}
	pair(d, kind, before, after, func(a *API, decl D) string {
		if tag := decl.Declared().Name; !strings.Contains(tag, ".") && names[a][reference{kind, tag}] == "" {
			return a.Spell(&Type{Kind: kind, Name: tag}, "")
		}
		return ""
	}, func(before, after D) {
		name := before.Declared().Name
		if typedef := names[d.old][reference{kind, name}]; typedef != "" {
			name = typedef
		}
		both(name, before, after)
	})
}

func (d *differ) compareEnums() {
	pairTagged(d, KindEnum, d.old.Enums, d.new.Enums, func(name string, before, after *Enum) {
		if before.Base != after.Base {
			d.add(ChangeType, name, d.old.Basic(before.Base).Size != d.new.Basic(after.Base).Size, became(before.Base, after.Base))
		}
	})
}

func (d *differ) compareRecords() {
	pairTagged(d, KindRecord, d.old.Records, d.new.Records, func(name string, before, after *Record) {
		switch place := before.Name[strings.LastIndexByte(before.Name, '.')+1:]; {
		case place != "" && !IsIdentifier(place): // an anonymous member, whose fields count as its record's
		case before.Opaque && !after.Opaque:
			d.add(ChangeLayout, name, false, "now defined")
		case after.Opaque && !before.Opaque:
			d.add(ChangeLayout, name, true, "now opaque")
		default:
			if before.Size != after.Size {
				d.add(ChangeLayout, name, true, "size "+became(before.Size, after.Size))
			}
			if before.Align != after.Align {
				d.add(ChangeAlignment, name, true, became(before.Align, after.Align))
			}
			d.compareFields(name, before, after)
		}
	})
}

// isReserved reports whether a field's name says that callers must leave it alone.
func isReserved(f Field) bool {
	word := strings.Trim(strings.ToLower(f.Name), "_0123456789")
	return strings.Contains(word, "reserved") || slices.Contains([]string{"pad", "padding", "unused", "rsvd"}, word) ||
		f.Name[0] == '_' && f.Type.Kind == KindArray
}

func (a *API) usedFields(r *Record) (fields []Field, byName map[string]Field) {
	byName = map[string]Field{}
	a.eachMember(r, 0, func(f Field) {
		if !isReserved(f) {
			fields, byName[f.Name] = append(fields, f), f
		}
	})
	return fields, byName
}

func (f Field) place() string {
	if f.Bits != nil {
		return fmt.Sprintf("offset %d, bit %d, width %d", f.Offset, f.Bits.Shift, f.Bits.Width)
	}
	return fmt.Sprintf("offset %d", f.Offset)
}

// compareFields ignores reserved space. A new field breaks nothing by itself: what it moves or enlarges does.
func (d *differ) compareFields(record string, before, after *Record) {
	oldFields, olds := d.old.usedFields(before)
	newFields, news := d.new.usedFields(after)
	for _, f := range oldFields {
		now, kept := news[f.Name]
		if !kept {
			d.add(ChangeLayout, record, true, "field "+f.Name+" removed")
			continue
		}
		if f.place() != now.place() {
			d.add(ChangeLayout, record, true, "field "+f.Name+" at "+became(f.place(), now.place()))
		}
		if differs, breaking := d.compareTypes(f.Type, now.Type); differs {
			d.add(ChangeLayout, record, breaking, "field "+f.Name+" was "+d.spellBoth(f.Type, now.Type))
		}
	}
	for _, f := range newFields {
		if _, kept := olds[f.Name]; !kept {
			d.add(ChangeLayout, record, false, "field "+f.Name+" added at "+f.place())
		}
	}
}
