package cfront

import (
	"slices"
	"strconv"
	"strings"

	"modernc.org/cc/v4"

	"github.com/symgen/symgen/model"
)

// reader reads one declaration into a scope. Its tokens lack what cc's parser mishandles or need not see: attributes,
// which it keeps aside, and keywords that change nothing.
type reader struct {
	*Scope
	tokens     []Token
	attributes []attribute
	// start is where the declaration starts, with any attribute before it.
	start model.Pos
	// offset is the number of tokens that cc reads before these.
	offset int
	// unevaluated counts the enclosing expressions of which only the type matters.
	unevaluated int
	// parameter is the name of the parameter that is being read.
	parameter cc.Token
}

func (s *Scope) newReader(tokens []Token) *reader {
	r := &reader{Scope: s, start: tokens[0].Pos, tokens: make([]Token, 0, len(tokens))}
	checkChains(tokens)
	var open []int
	for i := 0; i < len(tokens); i++ {
		token, last := tokens[i], textAt(r.tokens, len(r.tokens)-1)
		switch role := keywords[token.Text]; {
		case role == Ignored, last == "[" && role == Qualifies, token.Text == ";" && (last == ";" || last == "{"):
			continue
		case role == Annotates, token.Text == "[" && textAt(tokens, i+1) == "[":
			i = r.setAside(tokens, i, len(open))
			continue
		case token.IsName() && !model.IsIdentifier(token.Text):
			fail(Unsupported, token.Pos, "%s is not a name of ASCII letters, digits and underscores", token.Text)
		case Nesting(token.Text) > 0:
			open = append(open, i)
		case Nesting(token.Text) < 0:
			if len(open) == 0 || !slices.Contains([]string{"()", "[]", "{}"}, tokens[open[len(open)-1]].Text+token.Text) {
				fail(Invalid, token.Pos, "unexpected %s", token.Text)
			}
			open = open[:len(open)-1]
		}
		r.tokens = append(r.tokens, token)
	}
	if len(open) > 0 {
		failUnclosed(tokens[open[len(open)-1]])
	}
	return r
}

func failUnclosed(bracket Token) {
	fail(Truncated, bracket.Pos, "this %s is never closed", bracket.Text)
}

// checkChains bounds all recursion over a declaration, cc's too: nothing recurses along a list.
func checkChains(tokens []Token) {
	var outer []int
	length, base := 0, 0
	for _, token := range tokens {
		switch length++; {
		case length > MaxChain:
			fail(OverLimit, token.Pos, "this expression or declarator is longer than the limit of %d tokens", MaxChain)
		case token.Text == "," || token.Text == ";":
			length = base
		case Nesting(token.Text) > 0:
			if outer, base = append(outer, base), length; len(outer) > MaxNesting {
				failNesting(token.Pos)
			}
		case Nesting(token.Text) < 0 && len(outer) > 0:
			length, base, outer = base, outer[len(outer)-1], outer[:len(outer)-1]
		}
	}
}

// skeleton returns the tokens with their names numbered and their plain integers made 1, and a prelude that declares the
// type names among them. Declarations of one skeleton share a syntax tree, so names and numbers are never read from that.
func (r *reader) skeleton() (prelude string, words []string) {
	var text strings.Builder
	text.WriteString(ccDeclarator)
	r.offset = 3
	numbered := map[string]string{}
	words = make([]string, len(r.tokens))
	for i, token := range r.tokens {
		switch {
		case strings.Trim(token.Text, "0123456789") == "":
			words[i] = "1"
		case !token.IsName():
			words[i] = token.Text
		case numbered[token.Text] != "":
			words[i] = numbered[token.Text]
		default:
			words[i] = "n" + strconv.Itoa(len(numbered))
			if numbered[token.Text] = words[i]; r.IsType(token.Text) {
				text.WriteString("typedef int " + words[i] + ";")
				r.offset += 4
			}
		}
	}
	return text.String(), words
}

// parse returns cc's syntax tree of the tokens.
func (r *reader) parse() *cc.Declaration {
	r.checkPointers()
	prelude, words := r.skeleton()
	text := prelude + strings.Join(words, " ")
	return r.Cache.tree(text, func() *cc.Declaration {
		var ast *cc.AST
		var err error
		crash := catch(&r.start, func() { ast, err = cc.Parse(&cc.Config{}, []cc.Source{{Name: "c", Value: text}}) })
		if crash != nil || err != nil {
			r.failSyntax(err, len(prelude), words)
		}
		last := ast.TranslationUnit
		for last.TranslationUnit != nil {
			last = last.TranslationUnit
		}
		if last.ExternalDeclaration.Declaration == nil {
			r.failSyntax(nil, len(prelude), words)
		}
		return last.ExternalDeclaration.Declaration
	})
}

// checkPointers refuses what cc's parser never returns from: a star, or a qualifier in square brackets, followed by what
// cannot follow it.
func (r *reader) checkPointers() {
	afterStar := false
	for _, token := range r.tokens {
		text := token.Text
		if afterStar && (text == "const" || text == "__const" || text == "_Atomic") {
			continue
		}
		if afterStar && !token.IsName() && !followsStar(text) {
			r.failUnknownTypes()
			fail(Invalid, token.Pos, "unexpected %s", text)
		}
		afterStar = strings.HasSuffix(text, "*") || strings.HasSuffix(text, "^")
	}
}

func followsStar(text string) bool {
	return slices.Contains([]string{"*", "(", ")", "[", "]", ",", ":", "+", "-", "~", "!", "&", "sizeof", "_Alignof", "__alignof__"}, text) ||
		isDigit(text[0]) || len(text) > 1 && (text[0] == '\'' || text[0] == '.' && isDigit(text[1]))
}

// failSyntax reports cc's first error, whose column counts from prelude bytes before the words of the skeleton.
func (r *reader) failSyntax(err error, prelude int, words []string) {
	r.failUnknownTypes()
	if err == nil {
		fail(Invalid, r.start, "this cannot be read as a declaration")
	}
	first, _, _ := strings.Cut(err.Error(), "\n")
	pos, message := splitMessage(first)
	at := 0
	for col := prelude + 1; col < pos.Col && at < len(r.tokens)-1; at++ {
		col += len(words[at]) + 1
	}
	token := r.tokens[at]
	// cc takes no suffix inside a parameter's nested brackets, as in void (*(*f)(int))(int).
	nestedSuffix := Nesting(token.Text) > 0 && textAt(r.tokens, at-1) == ")" && strings.Contains(strings.Join(words[:at], ""), "*(")
	if nestedSuffix || strings.Contains(message, "abstract declarator") && Nesting(token.Text) != 0 {
		fail(Unsupported, token.Pos, "this form of declarator is not supported")
	}
	if _, expected, ok := strings.Cut(message, ", expected '"); ok {
		fail(Invalid, token.Pos, "unexpected %s, expected '%s", token.Text, expected)
	}
	fail(Invalid, token.Pos, "unexpected %s", token.Text)
}

// failUnknownTypes fails if a name stands where only a type can.
func (r *reader) failUnknownTypes() {
	typeMayStart := true
	for i, token := range r.tokens {
		if keywords[token.Text] == Qualifies {
			continue
		}
		if typeMayStart && i+1 < len(r.tokens) && token.IsName() && !r.IsType(token.Text) && r.constants[token.Text] == nil {
			next := r.tokens[i+1]
			if role := keywords[next.Text]; next.IsName() || next.Text == "*" || role == Qualifies || role == NamesType {
				failUnknownType(token)
			}
		}
		typeMayStart = slices.Contains([]string{"(", ",", ";", "{"}, token.Text)
	}
}

// index returns the place among the reader's tokens of one of cc's.
func (r *reader) index(token cc.Token) int {
	return min(max(0, token.Seq()-r.offset-1), len(r.tokens)-1)
}

func (r *reader) token(token cc.Token) Token { return r.tokens[r.index(token)] }

// text returns what one of cc's tokens stands for, or "" if it is absent.
func (r *reader) text(token cc.Token) string {
	if token.Seq() == 0 {
		return ""
	}
	return r.token(token).Text
}

// span is a range of the reader's tokens inside depth brackets. The token at end is the one that ends it.
type span struct{ start, end, depth int }

// spanFrom returns the tokens from start up to the next comma, semicolon or closing bracket at their depth.
func (r *reader) spanFrom(start, depth int) span {
	end := start
	for ; end < len(r.tokens)-1; end++ {
		text := r.tokens[end].Text
		if text == "," || text == ";" || Nesting(text) < 0 {
			break
		}
		if Nesting(text) > 0 {
			end = Closing(r.tokens, end)
		}
	}
	return span{start, end, depth}
}

// doc returns the comments about a member. One that shares its line gets only those that are clearly its own.
func (r *reader) doc(member span) string {
	if !r.Docs {
		return ""
	}
	first, last := r.tokens[member.start].Pos, r.tokens[member.end-1].Pos
	if member.start == 0 {
		first = r.start
	} else if r.tokens[member.start-1].Pos.Line == first.Line {
		first = model.Pos{}
	}
	next := member.end
	if Nesting(r.tokens[next].Text) == 0 {
		last = r.tokens[next].Pos
		next++
	}
	if next < len(r.tokens) && r.tokens[next].Pos.Line == last.Line {
		last = model.Pos{}
	}
	return r.Cache.Doc(first, last)
}
