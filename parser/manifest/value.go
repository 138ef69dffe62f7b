package manifest

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/symgen/symgen/model"
)

const (
	maxFaults  = 100
	maxPathLen = 1024
)

// reading is what all values of one manifest share.
type reading struct {
	places map[string]model.Pos
	diags  model.Diagnostics
}

// value is a node that is being read. A method that meets a fault reports it and returns what it can.
type value struct {
	*node
	*reading
	path string
}

// A check says what is wrong with a string, if anything.
type check func(string) error

// keys maps each key that a table can have to what reads it.
type keys map[string]func(value)

func (v value) errorf(format string, args ...any) {
	if len(v.diags) >= maxFaults {
		return
	}
	message := fmt.Sprintf(format, args...)
	if v.path != "" {
		message = strings.Trim(fmt.Sprintf("%.120q", v.path), `"`) + ": " + message
	}
	v.diags.Errorf(model.CodeManifest, v.pos, "%s", message)
}

// report passes on the error of a check or a parser, and says whether there was none.
func (v value) report(err error) bool {
	if err != nil {
		v.errorf("%v", err)
	}
	return err == nil
}

func (v value) is(kind unstable.Kind, description string) bool {
	if v.kind != kind {
		v.errorf("must be %s", description)
	}
	return v.kind == kind
}

func (v value) child(n *node, step string) value {
	if v.path != "" {
		step = v.path + "." + step
	}
	step = step[:min(len(step), maxPathLen)]
	v.places[step] = n.pos
	return value{n, v.reading, step}
}

// entries returns the values of a table whose keys are the user's.
func (v value) entries() []value {
	if !v.is(unstable.Table, "a table") {
		return nil
	}
	entries := make([]value, len(v.children))
	for i, n := range v.children {
		entries[i] = v.child(n, n.key)
	}
	return entries
}

// read reads a table whose keys are symgen's.
func (v value) read(known keys, required ...string) {
	for _, entry := range v.entries() {
		if read := known[entry.key]; read != nil {
			read(entry)
		} else {
			value{entry.node, v.reading, v.path}.report(unknown("key", entry.key, slices.Sorted(maps.Keys(known))))
		}
	}
	for _, key := range required {
		if v.kind == unstable.Table && v.byKey[key] == nil {
			v.errorf("the key %q is missing", key)
		}
	}
}

func unknown[S ~string](what, word string, known []S) error {
	words := make([]string, len(known))
	for i, s := range known {
		words[i] = string(s)
	}
	if near := model.Nearest(word, words); near != "" {
		return fmt.Errorf("unknown %s %.80q; did you mean %q?", what, word, near)
	}
	return fmt.Errorf("unknown %s %.80q; it must be one of: %.300s", what, word, strings.Join(words, ", "))
}

func (v value) elements() []value {
	if !v.is(unstable.Array, "a list, in [brackets]") {
		return nil
	}
	elements := make([]value, len(v.children))
	for i, n := range v.children {
		elements[i] = v.child(n, strconv.Itoa(i))
	}
	return elements
}

func (v value) isString() bool { return v.is(unstable.String, `a string, in "quotes"`) }

func (v value) integer() int64 {
	if !v.is(unstable.Integer, "an integer") {
		return 0
	}
	n, err := strconv.ParseInt(v.text, 0, 64)
	if err != nil {
		v.errorf("%.40s is not a 64-bit integer", v.text)
	}
	return n
}

func text[S ~string](into *S, valid check) func(value) {
	return func(v value) {
		if v.isString() && v.report(valid(v.text)) {
			*into = S(v.text)
		}
	}
}

// list leaves an empty list empty but not nil, since it still hides an inherited one.
func list[S ~string](into *[]S, valid check) func(value) {
	return func(v value) {
		*into = make([]S, len(v.children))
		for i, element := range v.elements() {
			text(&(*into)[i], valid)(element)
		}
	}
}

func number[N int | int64](into *N, least int64) func(value) {
	return func(v value) {
		n := v.integer()
		if *into = N(n); n < least && v.kind == unstable.Integer {
			v.errorf("must be at least %d", least)
		}
	}
}

func flag(into *bool) func(value) {
	return func(v value) { *into = v.is(unstable.Bool, "true or false") && v.text == "true" }
}

func parsed[T any](into *T, parse func(string) (T, error)) func(value) {
	return func(v value) {
		if v.isString() {
			var err error
			*into, err = parse(v.text)
			v.report(err)
		}
	}
}

// table reads a table whose keys are the user's into a map.
func table[T any](into *map[string]T, validKey check, read func(value) T) func(value) {
	return func(v value) {
		*into = make(map[string]T, len(v.children))
		for _, entry := range v.entries() {
			entry.report(validKey(entry.key))
			(*into)[entry.key] = read(entry)
		}
	}
}

// texts reads a table of strings. A key with dots, such as Record.field, needs no quotes.
func texts[S ~string](into *map[string]S, validKey, valid check) func(value) {
	return func(v value) {
		*into = make(map[string]S, len(v.children))
		var add func(value)
		add = func(parent value) {
			for _, entry := range parent.entries() {
				if entry.kind == unstable.Table && !entry.defined && len(entry.path) < maxPathLen {
					add(entry)
					continue
				}
				key := strings.TrimPrefix(entry.path, v.path+".")
				if _, repeated := (*into)[key]; repeated {
					entry.errorf("the key is already set")
				}
				var s S
				entry.report(validKey(key))
				text(&s, valid)(entry)
				(*into)[key] = s
			}
		}
		add(v)
	}
}
