package cfront

import (
	"slices"

	"github.com/symgen/symgen/model"
)

// layout places a record's fields as gcc does.
type layout struct {
	*Scope
	record *model.Record
	// next is the first free bit, and end the number of bits in use.
	next, end int64
	// unit is the size in bits of the storage unit that Windows bit-fields are being put in, or 0. unitEnd is its end.
	unit, unitEnd int64
}

// layOut sets a record's size and alignment, and its fields' places. align is that of an attribute on it, or 0.
func (s *Scope) layOut(record *model.Record, align int64) {
	l := layout{Scope: s, record: record}
	record.Align = max(1, align)
	for i := range record.Fields {
		field := &record.Fields[i]
		if record.Union {
			l.next, l.unit = 0, 0
		}
		switch {
		case field.Bits == nil:
			l.placeField(field)
		case s.api.Target == model.WindowsAMD64:
			l.placeWindowsBits(field)
		default:
			l.placeBits(field)
		}
		if l.end = max(l.end, l.next); l.end > 8*MaxTypeSize {
			failTooLarge(record.Pos)
		}
	}
	if !record.Union && l.unit != 0 {
		l.end = l.unitEnd
	}
	record.Size = roundUp(l.end, 8*record.Align) / 8
}

func roundUp(n, multiple int64) int64 { return (n + multiple - 1) / multiple * multiple }

func (l *layout) isPacked(field *model.Field) bool { return l.record.Packed || field.Packed }

// capped lowers an alignment to the value of #pragma pack.
func (l *layout) capped(align int64) int64 {
	if l.record.Pack == 0 {
		return align
	}
	return min(align, l.record.Pack)
}

func (l *layout) fieldAlign(field *model.Field) int64 {
	if l.isPacked(field) {
		return l.capped(max(1, field.Align))
	}
	return l.capped(max(l.alignOf(field.Type), field.Align))
}

func (l *layout) raiseAlign(align int64) { l.record.Align = max(l.record.Align, align) }

func (l *layout) placeField(field *model.Field) {
	align := l.fieldAlign(field)
	l.raiseAlign(align)
	// On Windows, gcc takes an attribute as met if the bits so far end on its boundary, though their unit goes on.
	if l.unit != 0 && l.next%(8*align) == 0 {
		align = l.fieldAlign(&model.Field{Type: field.Type, Packed: field.Packed})
	}
	l.closeUnit()
	field.Offset = roundUp(l.next, 8*align) / 8
	l.next = 8 * (field.Offset + l.sizeOf(field.Type, l.record.Pos))
}

// takeBits puts a bit-field at the first free bit.
func (l *layout) takeBits(field *model.Field) {
	field.Offset, field.Bits = l.next/8, &model.BitField{Shift: l.next % 8, Width: field.Bits.Width}
	l.next += field.Bits.Width
}

// placeBits follows the System V rule: a bit-field does not cross a boundary of its type, unless it is packed.
func (l *layout) placeBits(field *model.Field) {
	size, width := l.scalar(field.Type).Size, field.Bits.Width
	align := l.capped(size)
	switch {
	case width == 0:
		align, l.next = size, roundUp(l.next, 8*size)
	case l.record.Pack != 0:
	case l.isPacked(field):
		align = 1
	case l.next%(8*size)+width > 8*size:
		l.next = roundUp(l.next, 8*size)
	}
	if field.Name != "" || l.api.Target == model.LinuxARM64 {
		l.raiseAlign(align)
	}
	l.takeBits(field)
}

// placeWindowsBits follows Microsoft's rule: neighbours share a storage unit only if their types have one size.
func (l *layout) placeWindowsBits(field *model.Field) {
	size, width := l.scalar(field.Type).Size, field.Bits.Width
	align, sameUnit := l.fieldAlign(field), l.unit == 8*size
	switch {
	case width == 0 && l.unit == 0:
	case width == 0:
		l.closeUnit()
		l.raiseAlign(l.capped(size))
		if !sameUnit {
			l.next = roundUp(l.next, 8*align)
		}
	case sameUnit && l.next+width <= l.unitEnd:
		l.raiseAlign(align)
	default:
		l.closeUnit()
		l.raiseAlign(align)
		if !sameUnit {
			l.next = roundUp(l.next, 8*align)
		}
		l.unit, l.unitEnd = 8*size, l.next+8*size
	}
	l.takeBits(field)
}

func (l *layout) closeUnit() {
	if l.unit != 0 {
		l.next, l.unit = l.unitEnd, 0
	}
}

func sameLayout(a, b *model.Record) bool {
	return a.Size == b.Size && a.Align == b.Align && slices.EqualFunc(a.Fields, b.Fields, func(x, y model.Field) bool {
		return x.Offset == y.Offset && (x.Bits == nil || *x.Bits == *y.Bits)
	})
}
