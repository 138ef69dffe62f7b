package cfront

import (
	"slices"
	"strconv"
	"strings"

	"modernc.org/cc/v4"

	"github.com/symgen/symgen/model"
)

// record returns the type of a struct or union specifier, and declares or defines the record.
func (r *reader) record(s *cc.StructOrUnionSpecifier, at site) *model.Type {
	keyword := r.index(s.StructOrUnion.Token)
	record := &model.Record{
		Decl:   model.Decl{Name: r.text(s.Token), Pos: r.tokens[keyword+1].Pos},
		Union:  s.StructOrUnion.Case == cc.StructOrUnionUnion,
		Opaque: true,
	}
	defines := s.Case == cc.StructOrUnionSpecifierDef
	switch {
	case defines && at.depth == inExpression:
		fail(Unsupported, record.Pos, "a type that is defined in a parameter list or an expression is not supported")
	case record.Name == "" && at.name == "":
		fail(Unsupported, record.Pos, "this declares nothing")
	case record.Name == "":
		record.Name = at.name
	}
	switch known := r.records[record.Name]; {
	case known == nil:
		r.addRecord(record)
	case known.Union != record.Union:
		fail(Invalid, record.Pos, "%s is both a struct and a union", record.Name)
	case defines && !known.Opaque:
		fail(Invalid, record.Pos, "%s is defined twice", strings.TrimSuffix(record.Name, "."))
	}
	if defines {
		r.defineRecord(*record, s, at)
	}
	return &model.Type{Kind: model.KindRecord, Name: record.Name}
}

func (s *Scope) addRecord(record *model.Record) {
	s.records[record.Name] = record
	s.api.Records = append(s.api.Records, record)
}

func (r *reader) defineRecord(record model.Record, s *cc.StructOrUnionSpecifier, at site) {
	brace := r.index(s.Token3)
	said := r.bodyTraits(r.index(s.StructOrUnion.Token), brace)
	record.Opaque, record.Doc, record.Deprecated, record.Packed = false, at.doc, said.deprecated, said.packed
	body := recordBody{prefix: strings.TrimSuffix(record.Name, ".") + ".", depth: at.depth + 1, next: r.index(s.Token2) + 1}
	for list := s.StructDeclarationList; list != nil; list = list.StructDeclarationList {
		r.members(&body, list.StructDeclaration)
	}
	record.Fields = body.fields
	natural := record
	natural.Fields = slices.Clone(record.Fields)
	r.layOut(&natural, said.align)
	if record.Pack = r.tokens[brace].Pack; record.Pack != 0 {
		r.layOut(&record, said.align)
	}
	if record.Pack == 0 || sameLayout(&record, &natural) {
		record = natural
	}
	r.depths[typeName{model.KindRecord, record.Name}] = 1 + body.typeDepth
	r.addRecord(&record)
}

// recordBody is the state of reading a record's members.
type recordBody struct {
	// prefix starts the names of the members' types that have no tag.
	prefix string
	// depth is the number of brackets around the members, and next the index of the next one's first token.
	depth, next int
	anonymous   int
	typeDepth   int
	fields      []model.Field
}

// members reads one declaration in a record.
func (r *reader) members(body *recordBody, d *cc.StructDeclaration) {
	spec, first := memberSpecifiers(d.SpecifierQualifierList), body.next
	if d.StructDeclaratorList == nil {
		whole := r.spanFrom(first, body.depth)
		body.next = whole.end + 1
		r.anonymousMember(body, spec, whole)
		return
	}
	at := site{depth: body.depth}
	start := r.index(d.StructDeclaratorList.StructDeclarator.Token)
	if named := d.StructDeclaratorList.StructDeclarator.Declarator; named != nil {
		start, at.name = r.declaratorStart(named), body.prefix+r.text(named.NameTok())
	}
	base := r.baseType(spec, at, r.tokens[start])
	common := r.addTraits(traits{}, span{first, start, body.depth})
	for list := d.StructDeclaratorList; list != nil; list = list.StructDeclaratorList {
		own, pos := r.spanFrom(start, body.depth), r.tokens[start].Pos
		said := r.addTraits(common, own)
		field := model.Field{Type: r.resize(base, said, pos), Align: said.align, Packed: said.packed}
		field.Doc = r.doc(span{first, own.end, body.depth})
		if named := list.StructDeclarator.Declarator; named != nil {
			field.Name, field.Type = r.text(named.NameTok()), r.derive(field.Type, named)
		}
		if width := list.StructDeclarator.ConstantExpression; list.StructDeclarator.Case == cc.StructDeclaratorBitField {
			field.Bits = &model.BitField{Width: r.count(r.evaluate(width), pos)}
			r.checkBitField(field, pos)
		}
		r.addField(body, field, pos)
		start = own.end + 1
		first, body.next = start, start
	}
}

func (r *reader) anonymousMember(body *recordBody, spec specifiers, whole span) {
	at := site{name: body.prefix + strconv.Itoa(body.anonymous), depth: body.depth}
	if len(spec.types) == 1 && spec.types[0].EnumSpecifier != nil {
		at.name = ""
	}
	t := r.baseType(spec, at, r.tokens[whole.end])
	// With a tag or a typedef's name it is a member only on Windows, where gcc follows Microsoft.
	if r.resolve(t).Kind != model.KindRecord || t.Name != at.name && r.api.Target != model.WindowsAMD64 {
		return
	}
	body.anonymous++
	field := model.Field{Type: t, Doc: r.doc(whole)}
	for _, a := range r.attributesBefore(whole.start, whole.end) {
		// gcc ignores the other attributes of a member with no declarator.
		if a.name == "Alignas" && a.depth == whole.depth {
			field.Align = max(field.Align, r.alignment(a))
		}
	}
	r.addField(body, field, r.tokens[whole.start].Pos)
}

func (r *reader) addField(body *recordBody, field model.Field, pos model.Pos) {
	r.sizeOf(field.Type, pos)
	body.typeDepth = max(body.typeDepth, r.checkDepth(field.Type, pos))
	body.fields = append(body.fields, field)
}

func (r *reader) checkBitField(field model.Field, pos model.Pos) {
	switch basic := r.scalar(field.Type); {
	case basic.Class == model.ClassExotic || field.Align != 0 || isInteger(basic) && r.alignOf(field.Type) != basic.Size:
		fail(Unsupported, pos, "a bit-field that is wider than 64 bits or has an alignment of its own is not supported")
	case !isInteger(basic) || field.Bits.Width > 8*basic.Size || field.Bits.Width == 0 && field.Name != "":
		fail(Invalid, pos, "this bit-field's type or width is not valid")
	}
}
