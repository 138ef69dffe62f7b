package table

import (
	"reflect"
	"slices"

	"github.com/symgen/symgen/model"
)

// Resolved is a table in a snapshot's terms.
type Resolved struct {
	// Entries has each entry once, or once for each of its signatures if those differ between targets.
	Entries []model.Entry
	// Snapshot has the targets that the table was read for, with the table's own types that the entries need.
	Snapshot *model.Snapshot
}

// side is the work on one target.
type side struct {
	*resolver
	// wanted are the target's own entries, and listed tells whether each is required.
	wanted []entry
	listed map[identity]bool
}

// Resolve returns the entries that want accepts (all, if it is nil). The C type status, or else int, is the result of a
// dialect that gives none. Entries with an error are left out. One that not every target requires is optional.
func (t *Table) Resolve(snapshot *model.Snapshot, status string, want func(model.Entry) bool) (Resolved, model.Diagnostics) {
	extended := &model.Snapshot{Versions: snapshot.Versions}
	var sides []*side
	var all []entry
	for _, api := range snapshot.APIs {
		if reading := t.readings[api.Target]; reading != nil {
			all = append(all, reading.wanted(want)...)
		}
	}
	for _, api := range snapshot.APIs {
		if reading := t.readings[api.Target]; reading != nil {
			s := &side{resolver: newResolver(reading, api, status, all), wanted: reading.wanted(want), listed: map[identity]bool{}}
			for _, e := range s.wanted {
				s.listed[identityOf(e.Entry)] = s.listed[identityOf(e.Entry)] || !e.Optional
			}
			sides, extended.APIs = append(sides, s), append(extended.APIs, s.api)
		}
	}
	if len(sides) == 0 {
		extended = snapshot
	}
	u := union{sides: sides, at: map[occurrence][]int{}}
	for _, s := range sides {
		u.add(s, append(s.resolve(s.wanted), s.borrow(sides)...))
		u.findings.add(s.api.Target, u.soften(s))
	}
	diags := slices.Concat(u.findings.diags, t.unserved(all, want))
	if len(u.entries) == 0 && !diags.Failed() {
		diags.Errorf(model.CodeEmptyTable, model.Pos{File: t.name}, "the table has no entries for this library")
	}
	return Resolved{u.entries, extended}, diags
}

func (t *reading) wanted(want func(model.Entry) bool) []entry {
	return slices.DeleteFunc(slices.Clone(t.entries), func(e entry) bool { return want != nil && !want(e.Entry) })
}

// unserved warns of the entries that are only for targets which the snapshot lacks.
func (t *Table) unserved(served []entry, want func(model.Entry) bool) (diags model.Diagnostics) {
	names := map[string]bool{}
	for _, e := range served {
		names[e.Name] = true
	}
	for _, e := range t.Entries() {
		if !names[e.Name] && (want == nil || want(e)) {
			diags.Add(model.Warning, model.CodeUnbound, e.Pos, e.Name, "%s is not bound: it is for a target that the headers do not serve", e.Name)
		}
	}
	return diags
}

// borrow returns the entries of other targets that mean the same here, so that a program builds on all of them.
func (s *side) borrow(sides []*side) (entries []model.Entry) {
	taken := map[identity]bool{}
	for _, home := range sides {
		for _, e := range home.wanted {
			id := identityOf(e.Entry)
			if _, isOwn := s.listed[id]; isOwn || taken[id] || !reflect.DeepEqual(declared(s.api, e.Entry), declared(home.api, e.Entry)) {
				continue
			}
			there, _ := home.signature(e)
			if here, errs := s.signature(e); len(errs) == 0 && reflect.DeepEqual(here, there) {
				e.Sig, taken[id] = here, true
				entries = append(entries, e.Entry)
			}
		}
	}
	return entries
}

// declared returns the type that the header gives an entry, or nil.
func declared(api *model.API, e model.Entry) *model.Type {
	name := e.HeaderName()
	if f := api.Func(api.Renamed(name)); f != nil {
		return &model.Type{Kind: model.KindFunc, Sig: f.Sig}
	}
	if v := api.Var(name); v != nil {
		return v.Type
	}
	return nil
}

// union joins the entries of all targets.
type union struct {
	sides    []*side
	entries  []model.Entry
	findings findings
	// at holds the indexes in entries of each name at each place.
	at map[occurrence][]int
}

func (u *union) add(s *side, entries []model.Entry) {
	for _, e := range entries {
		key := occurrence{e.Pos, e.Name}
		same := slices.IndexFunc(u.at[key], func(i int) bool {
			other := u.entries[i]
			return other.Version == e.Version && other.Symbol == e.Symbol && reflect.DeepEqual(other.Sig, e.Sig)
		})
		if same < 0 {
			e.Optional = slices.ContainsFunc(u.sides, func(s *side) bool { return !s.table.refused && !s.listed[identityOf(e)] })
			same, u.at[key], u.entries = len(u.at[key]), append(u.at[key], len(u.entries)), append(u.entries, e)
		}
		joined := &u.entries[u.at[key][same]]
		if joined.Targets = append(joined.Targets, s.api.Target); len(joined.Targets) == len(u.sides) {
			joined.Targets = nil
		}
	}
}

// soften returns a target's diagnostics. A type that only it lacks just leaves out what an earlier target has bound.
func (u *union) soften(s *side) model.Diagnostics {
	for i, d := range s.diags {
		if d.Code == model.CodeUnknownType && u.at[occurrence{d.Pos, d.Subject}] != nil {
			s.diags[i].Severity, s.diags[i].Message = model.Warning, "left out on "+string(s.api.Target)+": "+d.Message
		}
	}
	return s.diags
}
