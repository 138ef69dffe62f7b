package probe

import (
	"math"
	"reflect"

	"github.com/symgen/symgen/bind"
)

// goMaxAlign is the strictest alignment that Go gives a type.
const goMaxAlign = 8

func (s *session) typeOf(name string) reflect.Type { return s.names[name].Type().Elem() }

func (s *session) checkType(t Type) {
	s.report.Counts.Types++
	s.check("the layout of "+t.Name, 1, func(int) { s.checkLayout(t) })
	s.check("a value of "+t.Name, rounds, func(int) {
		v := s.fill(s.inScratch(s.typeOf(t.Name)))
		s.pass(s.send, t.Name, v)
		s.run(t.Exchange)
		s.pass(s.receive, t.Name, v)
	})
	if t.Record {
		for _, m := range s.Members[t.Name] {
			if m.Field < 0 && m.Access == bind.ByBits {
				s.checkBitField(t, m)
			}
		}
	}
}

func (s *session) checkLayout(t Type) {
	compare := func(label string, n uintptr) {
		s.report.Counts.Layouts++
		s.receive(label, uint64(n))
	}
	v := s.inScratch(s.typeOf(t.Name))
	s.run(t.Layout)
	compare("the size", v.Type().Size())
	if !t.Record {
		return
	}
	s.report.Counts.Layouts++
	if align := s.take("the alignment"); min(goMaxAlign, align) != uint64(v.Type().Align()) {
		s.failf("the alignment: C has %d, and Go has %d", align, v.Type().Align())
	}
	for _, m := range s.Members[t.Name] {
		var member reflect.Value
		switch {
		case m.Field >= 0:
			member = v.Field(m.Field)
		case m.Access == bind.ByPointer:
			member = callOn(v, m.Name).Elem()
		case m.Access == bind.BySlice:
			member = callOn(v, m.Name, reflect.ValueOf(1)).Index(0)
		default:
			continue // It has no address: its place shows in the values that are exchanged.
		}
		compare("the offset of "+m.Name, member.UnsafeAddr()-v.UnsafeAddr())
		compare("the size of "+m.Name, member.Type().Size())
	}
}

// checkBitField has Go and C store one number in equal records, which must then have the same bytes.
func (s *session) checkBitField(t Type, m Member) {
	s.report.Counts.Layouts++
	s.check("the bits of "+t.Name+"."+m.Name, rounds, func(round int) {
		inC, inGo := s.inScratch(s.typeOf(t.Name)), reflect.New(s.typeOf(t.Name)).Elem()
		if round > 0 {
			copy(bytesOf(inC), bytesOf(s.fill(inGo)))
		}
		setter := inGo.Addr().MethodByName(m.Setter)
		number := s.filled(setter.Type().In(0))
		setter.Call([]reflect.Value{number})
		s.pass(s.send, "the number", number)
		s.run(m.Store)
		s.pass(s.receive, "byte", reflect.ValueOf(bytesOf(inGo)))
	})
}

func (s *session) checkConstants() {
	for start, end := 0, 0; start < len(s.Constants); start = end {
		for end < len(s.Constants) && s.Constants[end].Tell == s.Constants[start].Tell {
			end++
		}
		s.check("the constants", 1, func(int) {
			s.run(s.Constants[start].Tell)
			for _, c := range s.Constants[start:end] {
				s.checkConstant(c.Name)
			}
		})
	}
}

func (s *session) checkConstant(name string) {
	s.report.Counts.Constants++
	switch v := s.names[name]; {
	case v.Kind() == reflect.String:
		s.receive("the length of "+name, uint64(v.Len()))
		s.pass(s.receive, name, v)
	case v.CanFloat():
		s.receive(name, math.Float64bits(v.Float()))
	default:
		s.receive(name, wordOf(v))
		s.receive("the sign of "+name, bit(v.CanInt() && v.Int() < 0))
	}
}

func (s *session) checkConstructor(c Constructor) {
	s.report.Counts.Constructors++
	// A small allocation can be aligned by luck.
	const tries = 16
	s.check(c.Name, tries, func(int) {
		v := s.names[c.Name].Call(nil)[0]
		s.run(c.Tell)
		if align := s.take("the alignment"); uint64(v.Pointer())%align != 0 {
			s.failf("%#x is not aligned to %d", v.Pointer(), align)
		}
		s.followText = true
		defer func() { s.followText = false }()
		s.pass(s.receive, "the result", v.Elem())
	})
}

func (s *session) checkVariable(v Variable) {
	s.report.Counts.Variables++
	s.check("the variable "+v.Name, 1, func(int) {
		for _, level := range []reflect.Value{s.raw, s.lib} {
			s.run(v.Tell)
			address := level.MethodByName(v.Name).Call(nil)[0]
			if s.pass(s.receive, "the address", address); v.Sized {
				s.receive("the size", uint64(address.Type().Elem().Size()))
			}
		}
	})
}
