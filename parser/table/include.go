package table

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/parser/internal/cfront"
	"github.com/symgen/symgen/parser/internal/source"
)

// include is one #include. The preprocessor sees its number in place of its name, and so asks for it only if it is in
// effect, and says from where.
type include struct {
	from *unit
	pos  model.Pos
	name string
	// An include whose name a macro gives is neither quoted nor angled.
	quoted, angled bool
}

func (s *scanner) rewriteInclude(u *unit, line tokens) string {
	written := line[2:].String()
	inc := include{from: u, pos: line[0].in(u.path), name: written, quoted: strings.HasPrefix(written, `"`)}
	if inc.quoted {
		inc.name = strings.Trim(line[2].text, `"`)
	} else if name, ok := strings.CutPrefix(written, "<"); ok {
		inc.name, _, inc.angled = strings.Cut(name, ">")
	}
	s.includes = append(s.includes, inc)
	return `#include "` + markInclude + strconv.Itoa(len(s.includes)-1) + `"`
}

// find returns the path of an included file, or "".
func (s *scanner) find(inc include) string {
	name := filepath.FromSlash(strings.ReplaceAll(inc.name, `\`, "/"))
	folders := append([]string{cfront.StandardFolder(s.target)}, s.opts.Include...)
	if filepath.IsAbs(name) {
		folders = []string{""}
	} else if inc.quoted {
		folders = append([]string{filepath.Dir(inc.pos.File)}, folders...)
	}
	for _, folder := range folders {
		path := filepath.Join(folder, name)
		if _, ok := cfront.ReadBuiltin(path); ok {
			s.dependsOnTarget = true
			return path
		}
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			return path
		}
	}
	return ""
}

// read returns the unit of an included file, or nil if there is nothing to read.
func (s *scanner) read(inc include) *unit {
	if s.stopped {
		return nil
	}
	path := s.find(inc)
	if path == "" {
		s.table.missing = append(s.table.missing, inc)
		return nil
	}
	depth, repeats := 0, 0
	for u := inc.from; u != nil; u = u.parent {
		if depth++; filepath.Clean(u.path) == path {
			repeats++
		}
	}
	switch {
	case s.once[path]:
		return nil
	case repeats > 1: // once is how a table reads itself with another definition of its macro
		s.stop(inc.pos, "cyclic include: %q includes itself, and has no guard", path)
	case depth > maxNesting || len(s.units) > maxIncludes:
		s.stop(inc.pos, "includes are nested more than %d deep, or there are more than %d", maxNesting, maxIncludes)
	case s.size > 2*source.MaxSize:
		s.stop(inc.pos, "the included files are larger than the limit of %d MiB", 2*source.MaxSize>>20)
	default:
		if text, ok := cfront.ReadBuiltin(path); ok {
			return s.load(path, text, inc.from)
		}
		text, diags := source.Read(path)
		if s.diags = append(s.diags, diags...); diags.Failed() {
			s.once[path] = true
			return nil
		}
		if !slices.Contains(s.found, path) && (inc.from.parent == nil || inc.from.hasEntries) && path != filepath.Clean(s.table.name) {
			s.found = append(s.found, path)
		}
		u := s.load(path, withoutBars(string(text)), inc.from)
		u.own = u.hasEntries || inc.from.own && !inc.angled
		return u
	}
	return nil
}

// includeFS is all that the preprocessor can open.
type includeFS struct{ s *scanner }

// Open returns the prepared text of an include. Any other name comes from __has_include.
func (f includeFS) Open(name string) (fs.File, error) {
	number, isInclude := strings.CutPrefix(name, markInclude)
	if n, err := strconv.Atoi(number); isInclude && err == nil && n >= 0 && n < len(f.s.includes) {
		if u := f.s.read(f.s.includes[n]); u != nil && !f.s.stopped {
			u.name = name
			return textFile{strings.NewReader(u.text.String())}, nil
		}
	} else if f.s.find(include{pos: model.Pos{File: f.s.table.name}, name: name, quoted: true}) == "" {
		return nil, fs.ErrNotExist
	}
	return textFile{strings.NewReader("\n")}, nil
}

// textFile is a string as an fs.File, and is its own fs.FileInfo.
type textFile struct{ *strings.Reader }

func (f textFile) Stat() (fs.FileInfo, error) { return f, nil }
func (textFile) Close() error                 { return nil }
func (textFile) Name() string                 { return "" }
func (textFile) Mode() fs.FileMode            { return 0 }
func (textFile) ModTime() time.Time           { return time.Time{} }
func (textFile) IsDir() bool                  { return false }
func (textFile) Sys() any                     { return nil }
