package majors

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"github.com/symgen/symgen/model"
)

// value is an enumerator or a constant. They are compared as one, since a header may turn either into the other.
type value struct {
	*model.Const
	// enum is empty for a constant.
	enum string
}

func listValues(api *model.API) (values []*value) {
	for _, enum := range api.Enums {
		for _, v := range enum.Values {
			values = append(values, &value{&model.Const{Decl: v.Decl, Value: &model.Value{Int: &v.Value}}, enum.Name})
		}
	}
	for _, c := range api.Consts {
		values = append(values, &value{Const: c})
	}
	return values
}

func valuesOf(api *model.API) map[string]*value {
	values := map[string]*value{}
	for _, v := range listValues(api) {
		values[v.Name] = v
	}
	return values
}

// hasOtherType reports whether two initializers fill records that differ.
func (t *target) hasOtherType(known, v *value) bool {
	return known.Value == nil && v.Value == nil && !t.agree(known.Type, v.Type)
}

func (t *target) equal(known, v *value) bool {
	return reflect.DeepEqual(known.Value, v.Value) && reflect.DeepEqual(known.Init, v.Init) && !t.hasOtherType(known, v)
}

func (v *value) String() string {
	if v.Value == nil {
		return "an initializer"
	}
	text, _ := json.Marshal(v.Value) // It was read from JSON, or can be written as such.
	return string(text)
}

// mergeValues decides on a name for each enumerator and constant that the merged API lacks, and adds the constants.
func (s *step) mergeValues() {
	settings, decided := s.manifest.Majors[s.major], map[string]bool{}
	for _, t := range s.targets {
		for _, v := range listValues(t.other) {
			known := t.values[v.Name]
			switch {
			case known == nil:
				if s.valueNames[v.Name] == "" {
					s.valueNames[v.Name] = v.Name
				}
			case slices.ContainsFunc(s.formsOf(v.Name), func(name string) bool { return t.values[name] != nil && t.equal(t.values[name], v) }):
			case model.Matches(v.Name, settings.Split...) || t.hasOtherType(known, v):
				decided[v.Name] = true
				s.split(t, v)
			case model.Matches(v.Name, settings.Ignore...) || slices.Contains(s.manifest.Version.Macros, v.Name):
				decided[v.Name], s.contested[reference{name: v.Name}] = true, true
			default:
				s.errorf("%s is %v, but in version %d it is %v: list it under split to have both, or under ignore to have only the first",
					v.Name, known, s.major, v)
			}
		}
	}
	s.checkDecided("split", settings.Split, decided)
	s.checkDecided("ignore", settings.Ignore, decided)
	for _, t := range s.targets {
		for _, c := range t.other.Consts {
			if decl, ok := s.newValue(t, c.Decl); ok {
				t.next.Consts = append(t.next.Consts, &model.Const{Decl: decl, Type: s.translate(c.Type), Value: c.Value, Init: c.Init})
			}
		}
	}
}

func (s *step) split(t *target, v *value) {
	name := suffixed(v.Name, s.major)
	if t.values[name] != nil {
		s.errorf("%s has another value in version %d, but the headers already have a %s", v.Name, s.major, name)
	}
	s.valueNames[v.Name], s.contested[reference{name: v.Name}], s.contested[reference{name: name}] = name, true, true
	if v.Value != nil { // An initializer's Go name comes from its record's.
		s.copySettings(v.Name, name)
	}
}

// checkDecided reports a pattern of the manifest's own that decides nothing.
func (s *step) checkDecided(key string, patterns []string, decided map[string]bool) {
	pos := s.manifest.Place("majors", strconv.Itoa(s.major), key)
	for _, pattern := range patterns {
		used := false
		for name := range decided {
			used = used || model.Matches(name, pattern)
		}
		if !used && pos.File == s.manifest.File {
			s.report(pos, "no constant that matches %s has another value in version %d", pattern, s.major)
		}
	}
}

// newValue returns the declaration that one of the version's values needs, if it needs one on this target.
func (s *step) newValue(t *target, decl model.Decl) (model.Decl, bool) {
	name := s.valueNames[decl.Name]
	if name != decl.Name {
		decl.Doc = fmt.Sprintf("It is the value that %s has in version %d.", decl.Name, s.major)
	}
	decl.Name = name
	return decl, name != "" && t.values[name] == nil
}

// addEnumerators puts the new ones last, so that a number keeps the name that it prints as.
func (s *step) addEnumerators(t *target) {
	places := map[string]int{}
	for i, enum := range t.next.Enums {
		places[enum.Name] = i
	}
	for _, theirs := range t.other.Enums {
		i, merged := places[s.names[reference{model.KindEnum, theirs.Name}]]
		if !merged {
			i = places[theirs.Name]
		}
		enum := *t.next.Enums[i]
		enum.Values = slices.Clone(enum.Values)
		for _, v := range theirs.Values {
			if decl, ok := s.newValue(t, v.Decl); ok {
				enum.Values = append(enum.Values, model.Enumerator{Decl: decl, Value: v.Value})
			}
		}
		t.next.Enums[i] = &enum
	}
}
