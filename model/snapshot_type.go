package model

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A snapshot writes a type as one string that reads from left to right: a name, and then what is made of it.
//
//	const char*           a pointer to const char
//	record CUctx_st*      a pointer to a struct or a union
//	int[3][4]             as in C
//	void(int n, ...)*     a pointer to a function
//	void* const           a const pointer
//
// The word "typedef" stands before a typedef's name that would read as something else.

// MarshalText writes the type as a snapshot does.
func (t *Type) MarshalText() ([]byte, error) { return appendType(nil, t), nil }

// MarshalText writes the function's type as a snapshot does.
func (s *Signature) MarshalText() ([]byte, error) { return appendSignature(nil, s), nil }

func appendType(text []byte, t *Type) []byte {
	if t == nil {
		return text
	}
	switch t.Kind {
	case KindPointer:
		text = append(appendType(text, t.Elem), '*')
	case KindArray:
		lengths, elem := fmt.Sprintf("[%d]", t.Len), t.Elem
		for ; elem != nil && elem.Kind == KindArray && !elem.Const; elem = elem.Elem {
			lengths += fmt.Sprintf("[%d]", elem.Len)
		}
		text = append(appendType(text, elem), lengths...)
	case KindFunc:
		text = appendSignature(text, t.Sig)
	default:
		if t.Const {
			text = append(text, "const "...)
		}
		_, isBasic := Basics[t.Name]
		if t.Kind != KindBasic && (t.Kind != KindTypedef || isBasic || t.Name == string(KindRecord)) {
			text = append(append(text, t.Kind...), ' ')
		}
		return append(text, t.Name...)
	}
	if t.Const {
		text = append(text, " const"...)
	}
	return text
}

const sizedMark = ":sized"

func appendSignature(text []byte, s *Signature) []byte {
	if s == nil {
		return text
	}
	text = append(appendType(text, s.Result), '(')
	separator := ""
	for _, p := range s.Params {
		text, separator = appendType(append(text, separator...), p.Type), ", "
		if p.Name != "" {
			text = append(append(text, ' '), p.Name...)
		}
		if p.Sized {
			text = append(text, sizedMark...)
		}
	}
	if s.Variadic {
		text = append(append(text, separator...), "..."...)
	}
	return append(text, ')')
}

// UnmarshalText reads what MarshalText writes.
func (t *Type) UnmarshalText(text []byte) error {
	s := typeScanner{rest: string(text)}
	read := s.readType(0)
	if s.err == nil && strings.TrimSpace(s.rest) != "" {
		s.fail("its end")
	}
	if s.err != nil {
		return fmt.Errorf("the type %.80q: %w", text, s.err)
	}
	*t = *read
	return nil
}

// UnmarshalText reads what MarshalText writes.
func (s *Signature) UnmarshalText(text []byte) error {
	var t Type
	if err := t.UnmarshalText(text); err != nil {
		return err
	}
	if t.Kind != KindFunc {
		return fmt.Errorf("the type %.80q is not a function's", text)
	}
	*s = *t.Sig
	return nil
}

type typeScanner struct {
	rest  string
	nodes int
	err   error
}

// stop keeps the first error, and ends every loop by leaving nothing to read.
func (s *typeScanner) stop(err error) {
	if s.err == nil {
		s.err = err
	}
	s.rest = ""
}

func (s *typeScanner) fail(want string) { s.stop(fmt.Errorf("expected %s at %.20q", want, s.rest)) }

func (s *typeScanner) skipSpace() {
	for s.rest != "" && s.rest[0] == ' ' {
		s.rest = s.rest[1:]
	}
}

func (s *typeScanner) take(mark string) (found bool) {
	s.skipSpace()
	s.rest, found = strings.CutPrefix(s.rest, mark)
	return found
}

func (s *typeScanner) peekWord() string {
	s.skipSpace()
	n := 0
	for n < len(s.rest) && (isNameByte(s.rest[n]) || s.rest[n] == '.') {
		n++
	}
	return s.rest[:n]
}

func (s *typeScanner) word() string {
	word := s.peekWord()
	s.rest = s.rest[len(word):]
	return word
}

func (s *typeScanner) takeConst() bool { return s.peekWord() == "const" && s.take("const") }

func (s *typeScanner) node(t Type) *Type {
	if s.nodes++; s.nodes > maxTypeNodes {
		s.stop(fmt.Errorf("it has more than %d parts", maxTypeNodes))
	}
	return &t
}

func (s *typeScanner) readType(depth int) *Type {
	if depth > maxDepth {
		s.stop(errors.New("it is nested too deeply"))
	}
	t := s.readNamed()
	for {
		switch {
		case s.take("*"):
			t = s.node(Type{Kind: KindPointer, Elem: t})
		case s.take("["):
			t = s.readArray(t)
		case s.take("("):
			t = s.node(Type{Kind: KindFunc, Sig: s.readParams(t, depth)})
		default:
			return t
		}
		t.Const = s.takeConst()
	}
}

func (s *typeScanner) readNamed() *Type {
	t := s.node(Type{Kind: KindTypedef, Const: s.takeConst()})
	t.Name = s.word()
	switch kind := Kind(t.Name); kind {
	case KindRecord, KindEnum, KindTypedef:
		t.Kind, t.Name = kind, s.word()
	default:
		for words := 1; words < 3 && slices.Contains(basicKeywords, s.peekWord()); words++ {
			t.Name += " " + s.word()
		}
		if _, ok := Basics[t.Name]; ok {
			t.Kind = KindBasic
		}
	}
	if t.Name == "" {
		s.fail("a type's name")
	}
	return t
}

func (s *typeScanner) readArray(elem *Type) *Type {
	length, err := strconv.ParseInt(s.word(), 10, 64)
	if err != nil || !s.take("]") {
		s.fail(`a length and "]"`)
	}
	t := s.node(Type{Kind: KindArray, Len: length, Elem: elem})
	if s.take("[") {
		t.Elem = s.readArray(elem)
	}
	return t
}

func (s *typeScanner) readParams(result *Type, depth int) *Signature {
	sig := &Signature{Result: result}
	if s.take(")") {
		return sig
	}
	for more := true; more; more = s.take(",") {
		if sig.Variadic = s.take("..."); sig.Variadic {
			break
		}
		t := s.readType(depth + 1)
		sig.Params = append(sig.Params, Param{Name: s.word(), Type: t, Sized: s.take(sizedMark)})
	}
	if !s.take(")") {
		s.fail(`"," or ")"`)
	}
	return sig
}
