package model

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// ChangeKind says what a Change is about.
type ChangeKind string

// The kinds of change.
const (
	ChangeTarget      ChangeKind = "target"
	ChangeVersion     ChangeKind = "version"
	ChangeAdded       ChangeKind = "added"
	ChangeRemoved     ChangeKind = "removed"
	ChangeSignature   ChangeKind = "signature"
	ChangeRename      ChangeKind = "rename"
	ChangeType        ChangeKind = "type"
	ChangeLayout      ChangeKind = "layout"
	ChangeAlignment   ChangeKind = "alignment"
	ChangeValue       ChangeKind = "value"
	ChangeDeprecation ChangeKind = "deprecation"
)

// Change is one difference between two snapshots.
type Change struct {
	Kind ChangeKind `json:"kind"`
	// Name is the C name. A record or an enumeration goes by its typedef's, if it has one.
	Name   string `json:"name"`
	Detail string `json:"detail"`
	// Breaking says that code written for the old headers may not build, or not work, with the new.
	Breaking bool `json:"breaking"`
	// Targets is empty if the change is on all targets that both snapshots have.
	Targets []Target `json:"targets,omitempty"`
}

// String returns the change on one line, such as "breaking: T: alignment: 64, now 128".
func (c Change) String() string {
	verdict := "compatible"
	if c.Breaking {
		verdict = "breaking"
	}
	text := fmt.Sprintf("%s: %s: %s: %s", verdict, c.Name, c.Kind, c.Detail)
	if len(c.Targets) > 0 {
		text += fmt.Sprintf(" (on %s)", strings.Trim(fmt.Sprint(c.Targets), "[]"))
	}
	return text
}

// Diff returns what changed from before to after: the breaking changes first, and then by name. If only is not nil, it
// lists functions and variables, by name or by export, and a change counts only if it reaches them or their types.
func Diff(before, after *Snapshot, only []string) []Change {
	var changes []Change
	type identity struct {
		kind         ChangeKind
		name, detail string
		breaking     bool
	}
	seen, common := map[identity]int{}, 0
	for _, target := range Targets {
		d := &differ{old: before.api(target), new: after.api(target), versions: before.Versions}
		if d.old == nil || d.new == nil {
			if d.old != nil {
				changes = append(changes, Change{Kind: ChangeTarget, Name: string(target), Detail: "removed", Breaking: true})
			} else if d.new != nil {
				changes = append(changes, Change{Kind: ChangeTarget, Name: string(target), Detail: "added"})
			}
			continue
		}
		common++
		for _, c := range d.compare(only) {
			id := identity{c.Kind, c.Name, c.Detail, c.Breaking}
			at, ok := seen[id]
			if !ok {
				at, seen[id], changes = len(changes), len(changes), append(changes, c)
			}
			if !slices.Contains(changes[at].Targets, target) {
				changes[at].Targets = append(changes[at].Targets, target)
			}
		}
	}
	for i := range changes {
		if len(changes[i].Targets) == common {
			changes[i].Targets = nil
		}
	}
	for _, name := range slices.Sorted(maps.Keys(before.Versions)) {
		if now, ok := after.Versions[name]; ok && now != before.Versions[name] && only == nil {
			changes = append(changes, Change{Kind: ChangeVersion, Name: name, Detail: became(before.Versions[name], now)})
		}
	}
	slices.SortStableFunc(changes, func(a, b Change) int {
		switch {
		case a.Breaking == b.Breaking:
			return cmp.Compare(a.Name, b.Name)
		case a.Breaking:
			return -1
		default:
			return 1
		}
	})
	return changes
}

func (s *Snapshot) api(target Target) *API {
	if at := slices.IndexFunc(s.APIs, func(a *API) bool { return a.Target == target }); at >= 0 {
		return s.APIs[at]
	}
	return nil
}

func became[T any](before, after T) string { return fmt.Sprintf("%v, now %v", before, after) }

// differ compares the two APIs of one target.
type differ struct {
	old, new *API
	versions map[string]int64
	// reached is nil if everything counts.
	reached map[reference]bool
	changes []Change
}

// reference names a declaration. Functions and variables have KindFunc.
type reference struct {
	kind Kind
	name string
}

func (d *differ) counts(kind Kind, name string) bool {
	return d.reached == nil || d.reached[reference{kind, name}]
}

func (d *differ) add(kind ChangeKind, name string, breaking bool, detail string) {
	d.changes = append(d.changes, Change{Kind: kind, Name: name, Detail: detail, Breaking: breaking})
}

func (d *differ) compare(only []string) []Change {
	if only != nil {
		d.reach(only)
	}
	d.compareSymbols()
	d.compareRenames()
	d.compareTypedefs()
	d.compareRecords()
	d.compareEnums()
	d.compareValues()
	return d.changes
}

// reach marks the named symbols, and every type that they use in the old API.
func (d *differ) reach(names []string) {
	d.reached = map[reference]bool{}
	var pending []*Type
	for _, name := range names {
		for _, export := range []string{name, d.old.Renamed(name)} {
			d.reached[reference{KindFunc, export}] = true
			if t := d.old.typeOf(export); t != nil {
				pending = append(pending, t)
			}
		}
	}
	for i := 0; i < len(pending); i++ {
		pending[i].Walk(func(t *Type) {
			if d.reached[reference{t.Kind, t.Name}] {
				return
			}
			d.reached[reference{t.Kind, t.Name}] = true
			switch t.Kind {
			case KindTypedef:
				pending = append(pending, d.old.Typedef(t.Name).Type)
			case KindRecord:
				for _, f := range d.old.Record(t.Name).Fields {
					pending = append(pending, f.Type)
				}
			default:
			}
		})
	}
}

// typeOf returns the type of the function, variable or typedef of that name, or nil.
func (a *API) typeOf(name string) *Type {
	if f := a.Func(name); f != nil {
		return &Type{Kind: KindFunc, Sig: f.Sig}
	} else if v := a.Var(name); v != nil {
		return v.Type
	} else if t := a.Typedef(name); t != nil {
		return t.Type
	}
	return nil
}

// compareTypes reports whether two types differ, and whether in more than const.
func (d *differ) compareTypes(before, after *Type) (differs, breaking bool) {
	before, after = d.old.Canonical(before), d.new.Canonical(after)
	same := func() bool { return string(appendType(nil, before)) == string(appendType(nil, after)) }
	if same() {
		return false, false
	}
	for _, t := range []*Type{before, after} {
		t.Walk(func(t *Type) { t.Const = false })
	}
	return true, !same()
}

// spellBoth describes a change of type: as it is written, unless only resolving typedefs shows it.
func (d *differ) spellBoth(before, after *Type) string {
	if d.old.Spell(before, "") == d.new.Spell(after, "") {
		before, after = d.old.Canonical(before), d.new.Canonical(after)
	}
	return became(d.old.Spell(before, ""), d.new.Spell(after, ""))
}

// pair calls both for each name that both lists have, and reports the others. describe returns "" to leave one out.
func pair[D Declaration](d *differ, kind Kind, before, after []D, describe func(*API, D) string, both func(before, after D)) {
	olds, news := byName(before), byName(after)
	for _, old := range before {
		name := old.Declared().Name
		now, kept := news[name]
		if !d.counts(kind, name) {
			continue
		}
		if kept {
			both(old, now)
			d.compareDeprecation(name, old.Declared(), now.Declared())
		} else if what := describe(d.old, old); what != "" {
			d.add(ChangeRemoved, name, true, what)
		}
	}
	for _, now := range after {
		name := now.Declared().Name
		if _, kept := olds[name]; !kept && d.counts(kind, name) && describe(d.new, now) != "" {
			d.add(ChangeAdded, name, false, describe(d.new, now))
		}
	}
}

func (d *differ) compareDeprecation(name string, before, after *Decl) {
	if after.Deprecated && !before.Deprecated {
		d.add(ChangeDeprecation, name, false, "now deprecated")
	} else if before.Deprecated && !after.Deprecated {
		d.add(ChangeDeprecation, name, false, "no longer deprecated")
	}
}

func (d *differ) compareType(kind ChangeKind, name string, before, after *Type) {
	if differs, breaking := d.compareTypes(before, after); differs {
		d.add(kind, name, breaking, d.spellBoth(before, after))
	}
}

func (d *differ) compareSymbols() {
	pair(d, KindFunc, d.old.Funcs, d.new.Funcs,
		func(a *API, f *Func) string { return a.SpellFunc(f.Sig, f.Name) },
		func(f, _ *Func) { d.compareType(ChangeSignature, f.Name, d.old.typeOf(f.Name), d.new.typeOf(f.Name)) })
	pair(d, KindFunc, d.old.Vars, d.new.Vars,
		func(a *API, v *Var) string { return a.Spell(v.Type, v.Name) },
		func(before, after *Var) { d.compareType(ChangeType, before.Name, before.Type, after.Type) })
}

// compareRenames reports each name that stands for something else than it did.
func (d *differ) compareRenames() {
	for _, name := range slices.Sorted(maps.Keys(byName(slices.Concat(d.old.Renames, d.new.Renames)))) {
		from, to := d.old.Renamed(name), d.new.Renamed(name)
		before, after := d.old.typeOf(from), d.new.typeOf(to)
		if from == to || before == nil || !d.counts(KindFunc, name) && !d.counts(KindTypedef, from) {
			continue
		}
		if after == nil {
			d.add(ChangeRemoved, name, true, "the name for "+from)
		} else if _, breaking := d.compareTypes(before, after); breaking {
			d.add(ChangeRename, name, true, became(d.old.Spell(before, from), d.new.Spell(after, to)))
		} else {
			d.add(ChangeRename, name, false, became(from, to))
		}
	}
}

func (d *differ) compareTypedefs() {
	describe := func(a *API, t *Typedef) string {
		if d.old.Renamed(t.Name) != d.new.Renamed(t.Name) && d.old.typeOf(d.old.Renamed(t.Name)) != nil {
			return "" // compareRenames has it
		}
		if strings.Contains(t.Type.Name, ".") {
			return "typedef " + t.Name
		}
		return "typedef " + a.Spell(t.Type, t.Name)
	}
	pair(d, KindTypedef, d.old.Typedefs, d.new.Typedefs, describe, func(before, after *Typedef) {
		d.compareType(ChangeType, before.Name, before.Type, after.Type)
		named := &Type{Kind: KindTypedef, Name: before.Name}
		if was, now := d.old.Align(named), d.new.Align(named); before.Align != after.Align && was != now {
			d.add(ChangeAlignment, before.Name, true, became(was, now))
		}
	})
}
