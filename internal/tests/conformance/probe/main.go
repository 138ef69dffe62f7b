package probe

import (
	"encoding/gob"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/symgen/symgen/ffi"
)

// The files in the program's working folder: a []Script to read, and a []Report to write.
const (
	ScriptsFile = "scripts.gob"
	ReportsFile = "reports.gob"
)

// Main is the main function of a program that holds these packages. Its argument is the back end that they must use.
func Main(packages ...Package) {
	if err := runScripts(packages, os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runScripts(packages []Package, backend string) error {
	var scripts []*Script
	if err := Read(ScriptsFile, &scripts); err != nil {
		return err
	}
	var reports []Report
	for _, script := range scripts {
		p := packages[slices.IndexFunc(packages, func(p Package) bool { return p.Name == script.Package })]
		s, err := open(p, script, backend)
		if err != nil {
			return err
		}
		s.checkAll(p)
		reports = append(reports, s.report)
	}
	return Write(ReportsFile, reports)
}

func open(p Package, script *Script, backend string) (*session, error) {
	path, err := filepath.Abs(script.Library)
	if err != nil {
		return nil, err
	}
	loaded := reflect.ValueOf(p.Load).Call([]reflect.Value{reflect.ValueOf(ffi.WithPath(path))})
	start, startErr := lookUp(path, "conf_start")
	routines, routinesErr := lookUp(path, "conf_run")
	if err := errors.Join(errorOf(loaded[1]), startErr, routinesErr); err != nil {
		return nil, err
	}
	if info, _ := reflect.TypeAssert[ffi.Info](loaded[0].MethodByName("Info").Call(nil)[0]); info.Backend != backend {
		return nil, fmt.Errorf("%s uses the back end %q, not %q", p.Name, info.Backend, backend)
	}
	s := &session{
		Script: script, names: map[string]reflect.Value{}, routines: routines, report: Report{Package: p.Name},
		lib: loaded[0], raw: loaded[0].MethodByName("Raw").Call(nil)[0],
		wire: ffi.At[wire](ffi.Ptr(callC(start, 0))), random: rand.New(rand.NewPCG(script.Seed, 0)),
	}
	for _, name := range p.Names {
		s.names[name.Name] = reflect.ValueOf(name.Value)
	}
	return s, nil
}

func (s *session) checkAll(p Package) {
	each(s.Types, s.checkType)
	s.checkConstants()
	each(s.Constructors, s.checkConstructor)
	each(s.Variables, s.checkVariable)
	each(s.Functions, s.checkFunction)
	each(s.Refusals, s.checkRefusal)
	each(s.Pointers, s.checkPointer)
	each(s.Methods, s.checkMethod)
	s.check("the list of methods", 1, func(int) { s.checkNoneIsMissed() })
	if p.Scenario != nil {
		s.check("the scenario", 1, func(int) {
			if err := errorOf(reflect.ValueOf(p.Scenario).Call([]reflect.Value{s.lib})[0]); err != nil {
				s.failf("%v", err)
			}
		})
	}
}

// checkNoneIsMissed finds the methods of a Raw that is older than the script.
func (s *session) checkNoneIsMissed() {
	if have, checked := s.raw.NumMethod(), len(s.Functions)+len(s.Refusals)+len(s.Variables); have != checked {
		s.failf("Raw has %d methods, and %d were called", have, checked)
	}
}

func each[T any](items []T, check func(T)) {
	for _, item := range items {
		check(item)
	}
}

// Read decodes a file that Write made.
func Read[T any](file string, v *T) (err error) {
	f, err := os.Open(file)
	if err != nil {
		return err
	}
	return errors.Join(gob.NewDecoder(f).Decode(v), f.Close())
}

// Write encodes v into a file.
func Write[T any](file string, v T) error {
	f, err := os.Create(file)
	if err != nil {
		return err
	}
	return errors.Join(gob.NewEncoder(f).Encode(v), f.Close())
}
