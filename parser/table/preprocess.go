package table

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"modernc.org/cc/v4"

	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/parser/internal/cfront"
)

// scanner is the state of one Scan.
type scanner struct {
	table    *reading
	target   model.Target
	opts     Options
	dialects map[string]*model.Dialect
	diags    model.Diagnostics
	// stopped says that a limit or a cycle has ended the reading.
	stopped bool
	// dependsOnTarget says that the text names a macro or a standard header that differs between targets.
	dependsOnTarget bool
	// refusal is the first #error, or nil.
	refusal *model.Diagnostic

	units        []*unit
	includes     []include
	found        []string
	once         map[string]bool
	tokens, size int

	// defined holds the names that some line defines, whether it is in effect or not.
	defined map[string]bool

	sites  []*site
	places []place
	lists  listSet
	// faults are the preprocessor's own errors.
	faults       []string
	unknown      []*site
	holdsEntries map[string]bool
}

func newScanner(name string, target model.Target, opts Options) *scanner {
	s := &scanner{
		table:  &reading{name: name, typedefs: map[string]tokens{}, enumTags: map[string]bool{}, definitions: map[typeName]*definition{}},
		target: target, defined: map[string]bool{},
		opts: opts, dialects: map[string]*model.Dialect{}, once: map[string]bool{}, holdsEntries: map[string]bool{},
		lists: listSet{byName: map[string][]*list{}, applied: map[slot]*model.Dialect{}},
	}
	for i, d := range slices.Backward(opts.Dialects) {
		s.dialects[d.Macro] = &opts.Dialects[i]
	}
	return s
}

func (s *scanner) scan(text string) {
	if output := s.preprocess(text); !s.stopped {
		s.collect(output)
		s.reportPreprocessor()
	}
}

// stop reports an error after which nothing more can be read.
func (s *scanner) stop(pos model.Pos, format string, args ...any) {
	if !s.stopped {
		s.diags.Errorf(model.CodeInput, pos, format, args...)
	}
	s.stopped = true
}

// preprocess returns the table's tokens after preprocessing, with a marker before each call.
func (s *scanner) preprocess(text string) tokens {
	start := model.Pos{File: s.table.name}
	setup := cfront.Predefined(s.target)
	for _, d := range s.opts.Dialects {
		// A dialect's macro counts as defined, and stands for itself.
		setup += fmt.Sprintf("#define %s %[1]s\n", d.Macro)
	}
	var defines string
	for _, define := range s.opts.Defines {
		name, value, hasValue := strings.Cut(strings.ReplaceAll(define, "\n", " "), "=")
		if !hasValue {
			value = "1"
		}
		defines += fmt.Sprintf("#define %s %s\n", name, value)
	}
	// The defines come twice, so that the prelude can test them but cannot override them.
	units := []*unit{
		s.load("<defines>", defines, nil), s.load("<prelude>", s.opts.Prelude, nil), s.load("<defines>", defines, nil),
		s.load(s.table.name, withoutBars(text), nil),
	}
	units[len(units)-1].own = true
	sources := []cc.Source{{Name: "<predefined>", Value: setup}}
	for _, u := range units {
		sources = append(sources, cc.Source{Name: u.name, Value: u.text.String()})
	}
	sources = append(sources, cc.Source{Name: "<lists>", Value: &lazyReader{text: s.applyLists}})
	if s.stopped {
		return nil
	}

	output := &boundedBuffer{}
	cfg := &cc.Config{FS: includeFS{s}, FSOnly: true, IncludePaths: []string{"."}, SysIncludePaths: []string{"."}, ExpansionLimit: maxWork}
	err := recovered(func() error { return cc.Preprocess(cfg, sources, output) })
	if err != nil {
		s.faults = strings.Split(err.Error(), "\n")
	}
	for _, fault := range s.faults {
		if strings.Contains(fault, "expansion limit exceeded") {
			pos, _, _ := s.locate(fault)
			s.stop(pos, "the macros here expand to more than the limit of %d tokens", maxWork)
		}
	}
	all, _ := lex(output.String(), maxTokens)
	if errors.Is(err, errTooLarge) || len(all) > maxTokens {
		s.stop(start, "the table expands to more than the limit of %d tokens or %d MiB", maxTokens, maxOutput>>20)
	} else if errors.Is(err, errPanic) {
		s.stop(start, "the preprocessor cannot read the table: %.200q", err)
	}
	return s.annotate(joinPasted(all))
}

var (
	errTooLarge = errors.New("the output is too large")
	errPanic    = errors.New("internal error")
)

// recovered turns a panic of cc into an error: it has some for malformed input.
func recovered(run func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", errPanic, cause)
		}
	}()
	return run()
}

type boundedBuffer struct{ strings.Builder }

func (b *boundedBuffer) Write(data []byte) (int, error) {
	if b.Len()+len(data) > maxOutput {
		return 0, errTooLarge
	}
	return b.Builder.Write(data)
}

// lazyReader makes its text only when the preprocessor has come to it.
type lazyReader struct {
	text   func() string
	reader io.Reader
}

func (r *lazyReader) Read(into []byte) (int, error) {
	if r.reader == nil {
		r.reader = strings.NewReader(r.text())
	}
	return r.reader.Read(into)
}

// locate maps a message of the preprocessor, "unit:line:col: text", back to the file. The origin is nil if it has none.
func (s *scanner) locate(fault string) (model.Pos, *origin, string) {
	if parts := strings.SplitN(fault, ":", 4); len(parts) == 4 {
		line, _ := strconv.Atoi(parts[1])
		if at := slices.IndexFunc(s.units, func(u *unit) bool { return u.name == parts[0] }); at >= 0 {
			if u := s.units[at]; line > 0 && len(u.origins) > 0 {
				o := &u.origins[min(line, len(u.origins))-1]
				return o.start.in(u.path), o, strings.TrimSpace(parts[3])
			}
		}
	}
	return model.Pos{File: s.table.name}, nil, fault
}

// reportPreprocessor reports those of the preprocessor's errors that can have changed which entries there are.
func (s *scanner) reportPreprocessor() {
	const most = 100
	reported := map[model.Pos]bool{}
	for _, fault := range s.faults[:min(len(s.faults), most*most)] {
		pos, o, text := s.locate(fault)
		own := pos.File == s.table.name || s.holdsEntries[pos.File]
		switch {
		case reported[pos] || len(reported) >= most:
			continue
		case strings.HasPrefix(text, "unterminated argument list"):
			s.diags.Errorf(model.CodeInput, pos, "%.200s", text)
		case o != nil && o.verb == "error" && own:
			s.diags.Errorf(model.CodeInput, pos, "#error %.200q", text)
			s.refusal = cmp.Or(s.refusal, new(s.diags[len(s.diags)-1]))
		case o != nil && o.guard != nil:
			s.diags.Errorf(model.CodeInput, pos, "cannot tell whether this condition holds (%.200s): "+
				"define its macros with -D%s", text, s.table.blameIncludes())
		default:
			continue
		}
		reported[pos] = true
	}
}

func (s *scanner) whyEmpty() string {
	for _, site := range s.sites {
		if site.dialect != nil && site.list == nil {
			return fmt.Sprintf("; a condition leaves out the one at %s: define its macros with -D%s", site.pos, s.table.blameIncludes())
		}
	}
	return s.table.blameIncludes()
}

// joinPasted does what ## asked for. The preprocessor is not left to, since it sets no limit on a token's length.
func joinPasted(all tokens) tokens {
	const longest = 2_000
	var joined tokens
	// canJoin says that the last token is in the same chain of operands, and pending that a ## has followed it.
	canJoin, pending := false, false
	for _, t := range all {
		switch last := len(joined) - 1; {
		case t.text == markChain:
			canJoin = pending
		case t.text == markChainEnd:
			pending = false
		case t.text == markPaste:
			pending = canJoin
		case pending && isWordByte(t.text[0]) && isWordByte(joined[last].text[0]) && len(joined[last].text) < longest:
			joined[last].text, pending = joined[last].text+t.text, false
		default:
			joined, canJoin, pending = append(joined, t), true, false
		}
	}
	return joined
}
