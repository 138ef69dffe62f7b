package probe

import (
	"errors"
	"reflect"
	"strconv"
	"strings"

	"github.com/symgen/symgen/ffi"
)

func (s *session) checkFunction(f Function) {
	s.report.Counts.Functions++
	s.checkCalls("Raw."+f.Name, f, func() reflect.Value { return s.raw.MethodByName(f.Name) })
}

func (s *session) checkCalls(what string, f Function, find func() reflect.Value) {
	s.check(what, rounds, func(int) {
		fn := find()
		args := s.arguments(fn.Type())
		s.expectCall(f.Export, 0)
		for i, arg := range args {
			s.pass(s.send, argumentLabel(i), arg)
		}
		for _, i := range f.Pointees {
			s.send("the size of what "+argumentLabel(i)+" points to", uint64(args[i].Type().Elem().Size()))
		}
		for _, result := range fn.Call(args) {
			s.pass(s.receive, "the result", result)
		}
	})
	for _, i := range f.OverAligned {
		s.check(what+" with a misaligned "+argumentLabel(i), 1, func(int) {
			fn := find()
			args := s.arguments(fn.Type())
			setBits(args[i], uint64(s.address()+goMaxAlign))
			s.wire.armed = 1 // Nothing was sent, so a call that reaches C is a fault.
			if err := failureOf(fn, args); !errors.Is(err, ffi.ErrArgument) {
				s.failf("the error is %v, not ffi.ErrArgument", err)
			}
		})
	}
}

// checkRefusal wants an error that names the right method, and C not to be entered.
func (s *session) checkRefusal(r Refusal) {
	s.report.Counts.Refusals++
	s.check("Raw."+r.Name+" on another version", 1, func(int) {
		fn := s.raw.MethodByName(r.Name)
		args := make([]reflect.Value, fn.Type().NumIn())
		for i := range args {
			args[i] = reflect.Zero(fn.Type().In(i))
		}
		s.wire.armed = 1 // Nothing was sent, so a call that reaches C is a fault.
		switch err := failureOf(fn, args); {
		case r.Instead == "" && !errors.Is(err, ffi.ErrMissingSymbol):
			s.failf("the error is %v, not ffi.ErrMissingSymbol", err)
		case r.Instead != "" && (!errors.Is(err, ffi.ErrVersion) || !strings.Contains(err.Error(), "call "+r.Instead+",")):
			s.failf("the error is %v, not an ffi.ErrVersion that names %s", err, r.Instead)
		}
		if s.lib.MethodByName("Has").Call([]reflect.Value{reflect.ValueOf(r.CName)})[0].Bool() {
			s.failf("Has(%q) is true", r.CName)
		}
	})
}

func argumentLabel(i int) string { return "argument " + strconv.Itoa(i+1) }

func (s *session) arguments(fn reflect.Type) []reflect.Value {
	args := make([]reflect.Value, fn.NumIn())
	for i := range args {
		args[i] = s.filled(fn.In(i))
	}
	return args
}

// failureOf returns a call's error, or what it panics with if it has no status.
func failureOf(fn reflect.Value, args []reflect.Value) (err error) {
	if n := fn.Type().NumOut(); n > 0 && fn.Type().Out(n-1) == errorType {
		return errorOf(fn.Call(args)[n-1])
	}
	defer func() { err, _ = recover().(error) }()
	fn.Call(args)
	return nil
}

func (s *session) checkPointer(p Pointer) {
	s.report.Counts.PointerCalls++
	s.checkCalls(p.Type+".Call", p.Call, func() reflect.Value {
		s.run(p.Address)
		pointer := reflect.New(s.typeOf(p.Type)).Elem()
		pointer.SetUint(s.take("the function's address"))
		return pointer.MethodByName("Call")
	})
	if !p.Unsupported {
		s.report.Counts.Callbacks++
	}
	s.check(p.New, rounds, func(round int) {
		calls, maker := 0, s.names[p.New]
		made := maker.Call([]reflect.Value{s.closure(maker.Type().In(0), round != 1, &calls)})
		err := errorOf(made[2])
		if p.Unsupported != errors.Is(err, errors.ErrUnsupported) || err != nil && !p.Unsupported {
			s.failf("the error is %v", err)
		}
		if err != nil {
			return
		}
		defer release(made[1])
		s.send("the callback's address", made[0].Uint())
		if s.run(p.CallBack); calls != 1 {
			s.failf("the func was called %d times", calls)
		}
	})
}

func release(callback reflect.Value) { callback.MethodByName("Release").Call(nil) }
