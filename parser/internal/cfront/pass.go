package cfront

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"modernc.org/cc/v4"

	"github.com/symgen/symgen/model"
)

// pass is one run of cc's preprocessor. Pragmas that scrubbing wrote tell it when cc enters and leaves a file.
type pass struct {
	config Config
	roots  []*file
	given  map[string]*file
	unit   Unit
	// warnings tell where the unit may differ from what the target's compiler reads.
	warnings model.Diagnostics

	stack   []*file
	entered map[string]*file
	cameBy  map[*file]Include
	once    map[string]bool
	// including is the latest #include.
	including  Include
	inclusions int
	textSize   int
	tokens     int
	// near is the best known place for a fault that comes with none.
	near model.Pos
	// limits is nil in a pass over text that has been checked.
	limits *macroLimits
	// closing and probes are the last two sources. The first pass makes each when it gets there.
	closing *file
	probes  *probes
}

func newPass(config Config, roots []*file) *pass {
	p := &pass{
		config: config, roots: roots, given: map[string]*file{}, entered: map[string]*file{}, cameBy: map[*file]Include{}, once: map[string]bool{},
	}
	for _, f := range roots {
		p.given[f.name] = f
	}
	return p
}

func (p *pass) ccConfig() *cc.Config {
	goos, goarch, _ := strings.Cut(string(p.config.Target), "/")
	folders := slices.Concat([]string{standardFolder(p.config.Target)}, p.config.Include, []string{missingSearch})
	abi, err := cc.NewABI(goos, goarch)
	if err != nil {
		fail(Unsupported, model.Pos{}, "the target %s is not supported", p.config.Target)
	}
	return &cc.Config{
		ABI:             abi,
		FS:              p,
		FSOnly:          true,
		IncludePaths:    append([]string{"@"}, folders...),
		SysIncludePaths: folders,
		PragmaHandler:   p.pragma,
		ExpansionLimit:  MaxExpansion,
		SourceCache:     &p.config.Cache.sources,
	}
}

func (p *pass) sources() []cc.Source {
	var sources []cc.Source
	for _, f := range p.roots {
		sources = append(sources, cc.Source{Name: f.name, Value: f.code})
	}
	closing := func() string {
		if p.closing == nil {
			p.closing = newFile(closingName, []byte(p.config.Loose.closing()), nil)
		}
		p.given[closingName] = p.closing
		return string(p.closing.code)
	}
	probing := func() string {
		if p.probes == nil {
			p.probes = p.planProbes()
		}
		return p.probes.text.String()
	}
	return append(sources, cc.Source{Name: closingName, Value: &lateReader{make: closing}}, cc.Source{Name: probesName, Value: &lateReader{make: probing}})
}

// run calls cc, and turns its errors and panics into diagnostics. In loose reading, the errors that cc goes on after are
// the unit's faults instead.
func (p *pass) run(call func() error) (diags model.Diagnostics) {
	var err error
	if failure := catch(&p.near, func() { err = call() }); failure != nil {
		return model.Diagnostics{failure.Diagnostic()}
	}
	if err == nil {
		return nil
	}
	for line := range strings.SplitSeq(err.Error(), "\n") {
		switch pos, message := splitMessage(line); {
		case strings.HasPrefix(message, "macro expansion limit"):
			diags.Errorf(model.CodeInput, p.place(pos), "macros expand beyond the limit of %d steps", MaxExpansion)
			return diags
		case pos.File == probesName: // A macro that cannot be expanded by itself is only one that has no value.
		case p.config.Loose != nil && p.goesOnAfter(pos, message):
			p.unit.Faults = append(p.unit.Faults, Error{Pos: p.place(pos), Message: reword(message)})
		case len(diags) < maxErrors:
			diags.Errorf(model.CodeInput, p.place(pos), "%s", reword(message))
		}
	}
	return diags
}

// goesOnAfter reports whether an error of cc is in a file that is known, and has cost no more than its own line.
func (p *pass) goesOnAfter(pos model.Pos, message string) bool {
	isFinal := func(start string) bool { return strings.HasPrefix(message, start) }
	return (pos.File == "" || p.entered[plainName(pos.File)] != nil) &&
		!slices.ContainsFunc([]string{"unterminated argument list", "invalid argument", "include file not found"}, isFinal)
}

// reword replaces the messages in which cc speaks of itself.
func reword(message string) string {
	if strings.Contains(message, "internal error") || strings.Contains(message, "assertions") || strings.Contains(message, "strconv.") {
		return "this directive's expression cannot be read"
	}
	if message == "invalid argument" {
		return "this gives no file's name"
	}
	return printable(message)
}

// place turns a position of cc's into one in the file as it was written.
func (p *pass) place(pos model.Pos) model.Pos {
	switch {
	case pos.File == probesName && pos.Line >= 1 && pos.Line <= len(p.probes.lines):
		return p.probes.lines[pos.Line-1].pos
	case pos.File == probesName || pos.File == "":
		return p.near
	}
	return model.Pos{File: plainName(pos.File), Line: pos.Line, Col: pos.Col}
}

func (p *pass) pragma(tokens []cc.Token) error {
	if len(tokens) == 0 {
		return nil
	}
	switch tokens[0].SrcStr() {
	case "enter":
		return p.enter(p.lookUp(tokens[0].Position().Filename))
	case "leave":
		if p.stack = p.stack[:len(p.stack)-1]; len(p.stack) > 0 {
			p.near = model.Pos{File: p.stack[len(p.stack)-1].name}
		}
	case includePragma:
		at, _ := strconv.Atoi(tokens[len(tokens)-1].SrcStr())
		p.including = p.stack[len(p.stack)-1].includes[at]
	case "once":
		p.once[p.stack[len(p.stack)-1].identity] = true
	case featurePragma:
		p.warn(p.cameBy[p.stack[len(p.stack)-1]], "a feature macro such as _POSIX_C_SOURCE is defined, but the built-in %s "+
			"follows only _GNU_SOURCE: what depends on the others may be wrong")
	}
	return nil
}

// warn takes a format for the included name.
func (p *pass) warn(include Include, format string) {
	var warning model.Diagnostics
	if warning.Add(model.Warning, model.CodeInput, include.Pos, "", format, include.Name); !slices.Contains(p.warnings, warning[0]) {
		p.warnings = append(p.warnings, warning...)
	}
}

func (p *pass) enter(f *file) error {
	include := p.includeOf(f)
	if p.inclusions++; p.inclusions > MaxIncludes {
		fail(OverLimit, include.Pos, "files are included more often than the limit of %d", MaxIncludes)
	}
	switch {
	case p.once[f.identity] || len(p.stack) > 0 && MatchesEnd(p.config.Empty, f.name):
		return cc.SkipSource
	case strings.HasPrefix(f.name, missingFolder):
		if !slices.Contains(p.unit.Missing, include) {
			p.unit.Missing = append(p.unit.Missing, include)
		}
		return cc.SkipSource
	case f.problem != nil && f.problem.Pos.Line == 0 && len(p.stack) > 0:
		fail(Invalid, include.Pos, "%s: %s", f.name, f.problem.Message)
	case f.problem != nil:
		panic(f.problem)
	case len(p.stack) >= MaxIncludeDepth && slices.Contains(p.stack, f):
		fail(OverLimit, include.Pos, "%s includes itself without end; it needs an include guard", f.name)
	case len(p.stack) >= MaxIncludeDepth:
		fail(OverLimit, include.Pos, "#include is nested deeper than the limit of %d", MaxIncludeDepth)
	}
	if f != p.closing {
		p.near = model.Pos{File: f.name}
	}
	if f.guard == "" || p.entered[f.name] == nil {
		p.textSize += len(f.code)
	}
	if p.textSize > MaxText {
		fail(OverLimit, p.near, "the included text is larger than the limit of %d MiB", MaxText>>20)
	}
	if p.entered[f.name] == nil {
		if p.tokens += f.tokens; p.tokens > MaxTokens {
			failTooManyTokens(p.near)
		}
		p.entered[f.name], p.cameBy[f] = f, include
		p.unit.Files = append(p.unit.Files, include)
		if p.limits != nil {
			p.limits.admit(f)
		}
	}
	if isPlatformPart(include) {
		p.warnOfSystemHeader()
	}
	p.stack = append(p.stack, f)
	return nil
}

// warnOfSystemHeader blames the header in hand, unless that is itself a part of one that has been blamed.
func (p *pass) warnOfSystemHeader() {
	if slices.ContainsFunc(p.stack, func(f *file) bool { return isPlatformPart(p.cameBy[f]) }) {
		return
	}
	include := p.cameBy[p.stack[len(p.stack)-1]]
	if include.Name == "" {
		include.Name, include.Pos.File = include.File, include.File
	}
	p.warn(include, "%s is the system's copy, made for one platform: its layouts and values may be wrong on other targets")
}

// includeOf returns the directive that brings f into the current file.
func (p *pass) includeOf(f *file) Include {
	if len(p.stack) == 0 {
		return Include{File: f.name}
	}
	// A macro may have given the name.
	return Include{f.name, cmp.Or(p.including.Name, missingName(f.name)), p.including.Angled, p.including.Pos}
}

// MatchesEnd reports whether one of the patterns of path.Match matches the end of a path.
func MatchesEnd(patterns []string, name string) bool {
	parts := strings.Split(filepath.ToSlash(name), "/")
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		tail := parts[max(0, len(parts)-1-strings.Count(pattern, "/")):]
		return model.Matches(strings.Join(tail, "/"), pattern)
	})
}
