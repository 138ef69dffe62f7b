package majors

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/symgen/symgen/bind"
	"github.com/symgen/symgen/model"
)

// derived is the place of a setting that the merge adds. Like an inherited one, it is no error if it names nothing.
var derived = model.Pos{File: "<majors>"}

// cloneSettings returns a manifest whose tables by C name can be changed.
func cloneSettings(m *model.Manifest) *model.Manifest {
	c := *m
	c.Places, c.Names, c.Types, c.Fields = cloneMap(m.Places), cloneMap(m.Names), cloneMap(m.Types), cloneMap(m.Fields)
	c.Roles, c.RawOnly, c.Patterns = cloneMap(m.Roles), cloneMap(m.RawOnly), slices.Clone(m.Patterns)
	return &c
}

func cloneMap[T any](m map[string]T) map[string]T {
	c := make(map[string]T, len(m))
	maps.Copy(c, m)
	return c
}

// derive sets a key of one of the manifest's tables, unless it is set.
func derive[T any](m *model.Manifest, section string, table map[string]T, key string, value T) {
	if _, set := table[key]; !set {
		table[key], m.Places[section+"."+key] = value, derived
	}
}

func goName(m *model.Manifest, name string) string {
	return cmp.Or(m.Names["struct "+name], m.Names["enum "+name], m.Names[name], bind.GoName(name, m.Prefixes))
}

// copySettings has all that the manifest says of a declaration hold for its form of another version too.
func (s *step) copySettings(name, form string) {
	m := s.manifest
	// A record with no tag goes by the name of the typedef or the record that it is in.
	name, _, _ = strings.Cut(name, ".")
	form, _, _ = strings.Cut(form, ".")
	if name == "" {
		return
	}
	derive(m, "names", m.Names, form, goName(m, name)+model.MajorSuffix(s.major))
	copyKeys(m, "names", m.Names, name+".", form+".")
	copyKeys(m, "fields", m.Fields, name+".", form+".")
	for _, keyword := range []string{"", "struct "} {
		if meaning, ok := m.Types[keyword+name]; ok {
			derive(m, "types", m.Types, keyword+form, meaning)
		}
	}
	// A pattern's types are written with no spaces.
	spelled := regexp.MustCompile(`^((?:const)?(?:struct|union|enum)?)` + regexp.QuoteMeta(name) + `\b`)
	for i, pattern := range m.Patterns {
		for _, t := range pattern.Types {
			if other := spelled.ReplaceAllString(t, "${1}"+form); !slices.Contains(m.Patterns[i].Types, other) {
				m.Patterns[i].Types = append(slices.Clip(m.Patterns[i].Types), other)
			}
		}
	}
}

func copyKeys[T any](m *model.Manifest, section string, table map[string]T, prefix, newPrefix string) {
	for key, value := range maps.Clone(table) {
		if rest, ok := strings.CutPrefix(key, prefix); ok {
			derive(m, section, table, newPrefix+rest, value)
		}
	}
}

// keepName stops a new typedef from giving another Go name to a type that went by its tag.
func (s *step) keepName(tag reference, typedef string) {
	if !strings.Contains(tag.name, ".") {
		derive(s.manifest, "names", s.manifest.Names, typedef, goName(s.manifest, tag.name))
	}
}

// checkAttributes refuses an attribute whose key or type has two forms. It passes through a void pointer, so the
// function's signature does not show that.
func (mg *merger) checkAttributes(api *model.API) {
	unstable := reachingAny(api, mg.contested)
	for _, set := range slices.Sorted(maps.Keys(mg.manifest.Attributes)) {
		types := mg.manifest.Attributes[set].Types
		for _, key := range slices.Sorted(maps.Keys(types)) {
			name := types[key].Name[strings.LastIndexByte(types[key].Name, ' ')+1:]
			kinds := []model.Kind{model.KindTypedef, model.KindRecord, model.KindEnum}
			if unstable[reference{name: key}] || slices.ContainsFunc(kinds, func(kind model.Kind) bool { return unstable[reference{kind, api.Renamed(name)}] }) {
				mg.report(mg.manifest.Place("attributes", set, "types", key),
					"the value or the type of %s differs between the versions, so it can have no method: leave it to Raw", key)
			}
		}
	}
}

// checkConstantsInUse refuses a constant of two values where generated code would use the first for every version.
func (mg *merger) checkConstantsInUse() {
	m := mg.manifest
	check := func(name string, key ...string) {
		if mg.contested[reference{name: name}] {
			mg.report(m.Place(key...), "%s differs between the versions, so the package cannot rely on it here", name)
		}
	}
	var checkSize func(size *model.Expr, key ...string)
	checkSize = func(size *model.Expr, key ...string) {
		if size != nil {
			check(size.Name, key...)
			checkSize(size.Left, key...)
			checkSize(size.Right, key...)
		}
	}
	for _, function := range slices.Sorted(maps.Keys(m.Roles)) {
		for _, param := range slices.Sorted(maps.Keys(m.Roles[function])) {
			checkSize(m.Roles[function][param].Size, "roles", function, param)
		}
	}
	for i, pattern := range m.Patterns {
		checkSize(pattern.Role.Size, "patterns", strconv.Itoa(i), "role")
	}
	check(m.Status.Generic, "status", "generic")
	for _, name := range m.Status.Benign {
		check(name, "status", "benign")
	}
}
