package bind

import (
	"math/bits"
	"slices"

	"github.com/symgen/symgen/model"
)

// These say which registers a record takes on Linux. Where the standards leave room (arrays of no length, packed
// records in arrays, bit-fields in unions), they do as GCC 12 does.

// class is System V's for eight bytes of a value. Where two meet, the greater wins.
type class int

const (
	classPadding class = iota
	classFloat
	classInteger
)

// classifier finds System V's classes.
type classifier struct {
	api *model.API
	// zeroLength takes a struct's last array of no length to be written [0], and not [].
	zeroLength bool
}

// classes returns the class of each eightbyte that a value at that offset touches, or false if it forces the whole
// argument into memory.
func (c classifier) classes(t *model.Type, offset int64) ([]class, bool) {
	t = c.api.Resolve(t)
	size := c.api.Size(t)
	if t.Kind != model.KindArray && t.Kind != model.KindRecord {
		if scalar, _ := c.api.Scalar(t); scalar.Class == model.ClassFloat {
			return []class{classFloat}, offset%size == 0
		}
		return []class{classInteger}, offset%max(1, size) == 0
	}
	words := (offset%wordSize + size + wordSize - 1) / wordSize
	switch {
	case words == 0:
		return []class{classPadding}, true
	case words > 2:
		return nil, false
	case t.Kind == model.KindRecord:
		return c.ofRecord(c.api.Record(t.Name), offset, make([]class, words))
	}
	// The first element stands for all.
	first, ok := c.classes(t.Elem, offset)
	if !ok {
		return nil, false
	}
	return slices.Repeat(first, 2)[:words], true
}

func (c classifier) ofRecord(record *model.Record, offset int64, all []class) ([]class, bool) {
	for i, f := range record.Fields {
		t, at := c.api.Resolve(f.Type), offset+f.Offset
		isFlexible := t.Kind == model.KindArray && t.Len == 0 && i == len(record.Fields)-1 && !record.Union && !c.zeroLength
		var own []class
		ok := true
		switch {
		case f.Bits != nil:
			own, ok = bitFieldClasses(record, f, at)
		case !isFlexible:
			own, ok = c.classes(t, at)
		}
		if !ok {
			return nil, false
		}
		for j, class := range own {
			if word := int(at/wordSize-offset/wordSize) + j; word < len(all) {
				all[word] = max(all[word], class)
			}
		}
	}
	return all, true
}

func bitFieldClasses(record *model.Record, f model.Field, at int64) ([]class, bool) {
	width := f.Bits.Width
	// In a union, or where it could as well be one, it counts as the least integer that holds it.
	holder := int64(1) << bits.Len64(uint64(max(0, width-1)/8))
	if record.Union || width == 8*holder && f.Bits.Shift == 0 && f.Offset%holder == 0 && !f.Packed && !record.Packed {
		return []class{classInteger}, at%holder == 0
	}
	if width == 0 {
		return nil, true
	}
	const wordBits = 8 * wordSize
	return slices.Repeat([]class{classInteger}, int((8*at%wordBits+f.Bits.Shift+width+wordBits-1)/wordBits)), true
}

// parts returns the pieces of a value that go into registers, or nil if it goes through memory.
func (c classifier) parts(t *model.Type) []part {
	classes, ok := c.classes(t, 0)
	if !ok {
		return nil
	}
	var parts []part
	for i, p := range eightbytes(c.api.Size(t)) {
		if p.float = classes[i] == classFloat; classes[i] != classPadding {
			parts = append(parts, p)
		}
	}
	return parts
}

// mostHomogeneous is the number of floats that a record can have and still take arm64's floating-point registers.
const mostHomogeneous = 4

// homogeneousParts returns the floats of a value that holds a few of one size and nothing else, and else nil.
func homogeneousParts(api *model.API, t *model.Type) []part {
	size := floatSizeIn(api, t)
	if size == 0 {
		return nil
	}
	var parts []part
	for offset := int64(0); offset < api.Size(t); offset += size {
		parts = append(parts, part{offset, size, true})
	}
	return parts
}

// floatSizeIn returns the size of the floats that fill t with no padding at any depth, or 0.
func floatSizeIn(api *model.API, t *model.Type) (size int64) {
	t = api.Resolve(t)
	whole := api.Size(t)
	switch scalar, _ := api.Scalar(t); {
	case scalar.Class == model.ClassFloat:
		return whole
	case whole == 0 || whole > mostHomogeneous*wordSize:
	case t.Kind == model.KindArray:
		size = floatSizeIn(api, t.Elem)
	case t.Kind == model.KindRecord:
		size = floatSizeInRecord(api, api.Record(t.Name))
	}
	if whole > mostHomogeneous*size {
		return 0
	}
	return size
}

func floatSizeInRecord(api *model.API, record *model.Record) (size int64) {
	var filled int64
	for _, f := range record.Fields {
		if t := api.Resolve(f.Type); f.Bits != nil && f.Bits.Width == 0 && !record.Union ||
			t.Kind == model.KindRecord && len(api.Record(t.Name).Fields) == 0 {
			continue
		}
		own := floatSizeIn(api, f.Type)
		if own == 0 || size != 0 && own != size {
			return 0
		}
		if size = own; record.Union {
			filled = max(filled, api.Size(f.Type))
		} else {
			filled += api.Size(f.Type)
		}
	}
	if filled != record.Size {
		return 0
	}
	return size
}
