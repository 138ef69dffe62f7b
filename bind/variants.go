package bind

import (
	"cmp"
	"slices"
	"strings"

	"github.com/symgen/symgen/model"
)

// catalog groups an API's functions into families: a plain name, and its exports from the oldest to the newest.
type catalog struct {
	api      *model.API
	manifest *model.Manifest
	oldest   int64
	families map[string][]*model.Func
	plainOf  map[*model.Func]string
	// tails holds what the header adds to every export of a family, as in "#define f f_v2_tail" beside f and f_v2.
	tails map[string]string
}

func newCatalog(api *model.API, m *model.Manifest) *catalog {
	c := &catalog{api, m, oldestCode(m.Version), map[string][]*model.Func{}, map[*model.Func]string{}, map[string]string{}}
	for _, f := range api.Funcs {
		c.plainOf[f], _ = model.SplitVariant(f.Name, m.VariantSuffixes)
	}
	// With no suffixes in the manifest, "#define f f_v2" still shows that f is the plain name.
	for _, r := range api.Renames {
		if f := api.Func(r.To); f != nil && c.plainOf[f] == f.Name && strings.HasPrefix(r.To, r.Name) && api.Func(r.Name) == nil {
			c.plainOf[f] = r.Name
		}
	}
	for _, f := range api.Funcs {
		c.families[c.plainOf[f]] = append(c.families[c.plainOf[f]], f)
	}
	for _, r := range api.Renames {
		c.noteTail(r)
	}
	for _, family := range c.families {
		slices.SortStableFunc(family, func(a, b *model.Func) int { return cmp.Compare(c.number(a), c.number(b)) })
	}
	return c
}

// noteTail takes a function that a rename leads to, if it is a twin of one of the name's own family, for no function of
// its own.
func (c *catalog) noteTail(r *model.Rename) {
	twin := c.api.Func(r.To)
	if twin == nil || c.plainOf[twin] != twin.Name || !model.Matches(twin.Name, c.manifest.Header.Exclude...) {
		return
	}
	plain, _ := model.SplitVariant(r.Name, c.manifest.VariantSuffixes)
	for _, f := range c.families[plain] {
		tail, isTwin := strings.CutPrefix(twin.Name, f.Name)
		if shortest := c.tails[plain]; isTwin && tail != "" && compareSignatures(c.api, f.Sig, twin.Sig) == identical {
			if delete(c.families, twin.Name); shortest == "" || len(tail) < len(shortest) {
				c.tails[plain] = tail
			}
		}
	}
}

// withTail returns the exports of a function and its fallbacks as the header has them called.
func (c *catalog) withTail(f *model.Func, exports []string) []string {
	for i := range exports {
		if !c.isObsolete(f) {
			exports[i] += c.tails[c.plainOf[f]]
		}
	}
	return exports
}

func (c *catalog) number(f *model.Func) int {
	_, number := model.SplitVariant(f.Name, c.manifest.VariantSuffixes)
	return number
}

// candidates returns the exports that a table may mean by a name, the newest last.
func (c *catalog) candidates(name string) []*model.Func {
	family := c.families[name]
	if f := c.api.Func(name); f != nil && len(family) == 0 {
		family = []*model.Func{f}
	}
	if renamed := c.api.Func(c.api.Renamed(name)); renamed != nil && !slices.Contains(family, renamed) && c.families[c.plainOf[renamed]] != nil {
		family = append(slices.Clip(family), renamed)
	}
	return family
}

// baseline returns the variant that a plain name meant in the oldest supported release. It is nil if the family has
// only suffixed names.
func (c *catalog) baseline(plain string) *model.Func {
	family := c.families[plain]
	if i := c.statedPlain(family); i >= 0 {
		return family[i]
	}
	if len(family) > 0 && c.oldest != 0 && family[0].Since != 0 {
		current := family[0]
		for _, f := range family {
			if f.Since != 0 && f.Since <= c.oldest {
				current = f
			}
		}
		return current
	}
	if renamed := c.api.Func(c.api.Renamed(plain)); slices.Contains(family, renamed) {
		return renamed
	}
	if f := c.api.Func(plain); slices.Contains(family, f) {
		return f
	}
	return nil
}

// statedPlain returns the index of the variant that the manifest says had the plain name in the oldest release, or -1.
func (c *catalog) statedPlain(family []*model.Func) int {
	return slices.IndexFunc(family, func(f *model.Func) bool { return slices.Contains(c.manifest.Version.Plain, f.Name) })
}

// isObsolete reports whether a newer variant had replaced f by the oldest supported release.
func (c *catalog) isObsolete(f *model.Func) bool {
	base := c.baseline(c.plainOf[f])
	return base != nil && c.number(f) < c.number(base) && (f.Since != 0 || f.Name == c.plainOf[f])
}

// canonical returns the name that a function goes by in a whole table and in a manifest's roles: the plain name if
// it has the baseline's signature, and else its export's. It is empty for an obsolete function with a plain export.
func (c *catalog) canonical(f *model.Func) string {
	plain := c.plainOf[f]
	if base := c.baseline(plain); base != nil && compareSignatures(c.api, base.Sig, f.Sig) == identical {
		return plain
	}
	if f.Name == plain {
		return ""
	}
	return f.Name
}

// withFallbacks returns f's export, then those of its older variants that may stand in for it: they have its type, and
// were still current in the oldest supported release.
func (c *catalog) withFallbacks(f *model.Func) []string {
	exports := []string{f.Name}
	family := c.families[c.plainOf[f]]
	stated := c.statedPlain(family)
	for i := slices.Index(family, f); i > 0 && (c.oldest != 0 && family[i].Since > c.oldest || 0 <= stated && stated < i); i-- {
		if compareSignatures(c.api, family[i-1].Sig, f.Sig) == identical {
			exports = append(exports, family[i-1].Name)
		}
	}
	return exports
}

// successor returns the next variant of f that has another signature, or nil.
func (c *catalog) successor(f *model.Func) *model.Func {
	family := c.families[c.plainOf[f]]
	for _, later := range family[slices.Index(family, f)+1:] {
		if compareSignatures(c.api, later.Sig, f.Sig) != identical {
			return later
		}
	}
	return nil
}

// WholeTable returns an optional entry for each function and variable of an API. A function whose signature changed
// since the oldest supported release has one for each signature.
func WholeTable(api *model.API, m *model.Manifest) []model.Entry {
	c := newCatalog(api, m)
	var entries []model.Entry
	done := map[string]bool{}
	for _, first := range api.Funcs {
		for _, f := range c.families[c.plainOf[first]] {
			if name := c.canonical(f); name != "" && !done[name] && !c.isObsolete(f) {
				done[name] = true
				entries = append(entries, model.Entry{Pos: f.Pos, Name: name, Sig: writtenSignature(f), Optional: true})
			}
		}
	}
	for _, v := range api.Vars {
		entries = append(entries, model.Entry{Pos: v.Pos, Name: v.Name, Optional: true})
	}
	return entries
}
