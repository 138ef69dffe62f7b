package manifest

import (
	"fmt"
	"strings"
	"text/scanner"
)

// maxWords bounds how deeply a size can be nested.
const maxWords = 200

// words reads the tokens of a role or a type. It keeps the first error, and has nothing left after it.
type words struct {
	rest []string
	err  error
}

func splitWords(text string) *words {
	w := new(words)
	var s scanner.Scanner
	s.Init(strings.NewReader(text))
	s.Mode = scanner.ScanIdents | scanner.ScanInts
	s.Error = func(*scanner.Scanner, string) {} // the token is refused where it is used
	for s.Scan() != scanner.EOF {
		if w.rest = append(w.rest, s.TokenText()); len(w.rest) > maxWords {
			w.failf("it has more than %d words", maxWords)
			break
		}
	}
	return w
}

func (w *words) fail(err error) {
	if w.err == nil && err != nil {
		w.rest, w.err = nil, err
	}
}

func (w *words) failf(format string, args ...any) { w.fail(fmt.Errorf(format, args...)) }

// unexpected fails at the next word.
func (w *words) unexpected(want string) {
	if len(w.rest) == 0 {
		w.failf("expected %s at the end", want)
	} else {
		w.failf("expected %s at %.40q", want, w.rest[0])
	}
}

func (w *words) peek() string {
	if len(w.rest) == 0 {
		return ""
	}
	return w.rest[0]
}

func (w *words) next() string {
	word := w.peek()
	w.rest = w.rest[min(1, len(w.rest)):]
	return word
}

func (w *words) take(word string) bool { return w.peek() == word && w.next() != "" }

func (w *words) expect(word string) {
	if !w.take(word) {
		w.unexpected(`"` + word + `"`)
	}
}

// word returns the next word, which must be what the description says.
func (w *words) word(description string, valid func(string) bool) string {
	if !valid(w.peek()) {
		w.unexpected(description)
	}
	return w.next()
}
