package cfront

import (
	"strings"
	"unicode/utf8"

	"github.com/symgen/symgen/model"
)

// Token is a token of preprocessed C. Adjacent string literals are one token.
type Token struct {
	Text string
	// Pos is where it stands or, if a macro made it, where that macro was used.
	Pos model.Pos
	// Pack is the value of #pragma pack at the token, or 0.
	Pack int64
}

// IsName reports whether the token is an identifier that is no keyword.
func (t Token) IsName() bool {
	if t.Text == "" || !isWordByte(t.Text[0]) || isDigit(t.Text[0]) || strings.ContainsAny(t.Text, `"'`) {
		return false
	}
	_, isKeyword := keywords[t.Text]
	return !isKeyword
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c) || c == '_' || c == '$' || c >= utf8.RuneSelf
}

// IsWord reports whether the token is an identifier or a keyword.
func (t Token) IsWord() bool { return t.IsName() || t.Role() != 0 }

// IsC reports whether one of the tokens of Lines can stand in C code.
func (t Token) IsC() bool {
	if strings.HasPrefix(t.Text, `"`) || strings.HasPrefix(t.Text, "'") {
		return len(t.Text) > 1
	}
	return !strings.ContainsFunc(t.Text, func(r rune) bool { return r > '~' || strings.ContainsRune("@`\\$", r) })
}

// Role returns what the token does as a keyword, or 0 if it is none.
func (t Token) Role() KeywordRole { return keywords[t.Text] }

// Spell returns tokens as text.
func Spell(tokens []Token) string {
	var text strings.Builder
	for i, token := range tokens {
		last := textAt(tokens, i-1)
		if last == "," || last != "" && !isPunctuator(last) && token.Text != "" && (!isPunctuator(token.Text) || token.Text == "*") {
			text.WriteByte(' ')
		}
		text.WriteString(token.Text)
	}
	return text.String()
}

func isPunctuator(text string) bool { return !isWordByte(text[0]) && text[0] != '"' && text[0] != '\'' }

// Nesting returns 1 for an opening bracket, -1 for a closing one, and 0 for any other token.
func Nesting(text string) int {
	switch text {
	case "(", "[", "{":
		return 1
	case ")", "]", "}":
		return -1
	}
	return 0
}

// Closing returns the index of the bracket that closes tokens[open], or -1 if there is none.
func Closing(tokens []Token, open int) int {
	depth := 0
	for i := open; i < len(tokens); i++ {
		if depth += Nesting(tokens[i].Text); depth <= 0 {
			if i == open {
				break
			}
			return i
		}
	}
	return -1
}

func textAt(tokens []Token, i int) string {
	if i < 0 || i >= len(tokens) {
		return ""
	}
	return tokens[i].Text
}

// KeywordRole is what a keyword does in a declaration.
type KeywordRole int

// The roles of keywords.
const (
	NamesType KeywordRole = iota + 1
	Qualifies             // a qualifier or a storage class that matters
	Ignored               // it changes neither layout nor calls
	Annotates             // its bracket holds attributes or a label
	Operates              // it belongs to expressions and statements
)

var keywords = func() map[string]KeywordRole {
	roles := map[string]KeywordRole{}
	for role, words := range map[KeywordRole]string{
		NamesType: `void char short int long float double signed __signed __signed__ unsigned _Bool _Complex __complex
			__complex__ _Imaginary struct union enum __int128 __int128_t __uint128_t _Float16 __fp16 __bf16 _Float32
			_Float32x _Float64 _Float64x _Float128 _Float128x __float128 _Decimal32 _Decimal64 _Decimal128 typeof __typeof
			__typeof__ __auto_type`,
		Qualifies: `const __const _Atomic typedef extern static inline __inline __inline__ _Thread_local __thread`,
		Ignored: `volatile __volatile __volatile__ restrict __restrict __restrict__ register auto _Noreturn __extension__
			_Nonnull _Nullable _Null_unspecified`,
		Annotates: `__attribute__ __attribute __declspec _Alignas asm __asm __asm__ _Static_assert`,
		Operates: `sizeof _Alignof __alignof __alignof__ _Generic if else for while do switch case default break continue
			goto return __label__ __real __real__ __imag __imag__`,
	} {
		for word := range strings.FieldsSeq(words) {
			roles[word] = role
		}
	}
	return roles
}()

// Split cuts tokens into declarations. Each ends with its semicolon or a function's body, unless it is cut short.
func Split(tokens []Token) [][]Token {
	var declarations [][]Token
	for len(tokens) > 0 {
		n := declarationLength(tokens)
		declarations, tokens = append(declarations, tokens[:n:n]), tokens[n:]
	}
	return declarations
}

func declarationLength(tokens []Token) int {
	afterParams, initialized := false, false
	for i := 0; i < len(tokens); i++ {
		switch text := tokens[i].Text; {
		case text == ";" || Nesting(text) < 0:
			return i + 1
		case Nesting(text) > 0:
			end := Closing(tokens, i)
			if end < 0 {
				return len(tokens)
			}
			if text == "{" && afterParams && !initialized {
				return end + 1
			}
			if keywords[textAt(tokens, i-1)] != Annotates {
				afterParams = text == "("
			}
			i = end
		case keywords[text] != Annotates:
			afterParams, initialized = false, initialized || text == "="
		}
	}
	return len(tokens)
}
