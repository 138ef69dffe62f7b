package table

import (
	"bytes"
	"unicode"
)

// withoutBars blanks the bars that a table has around its lines once it is pasted from a page.
func withoutBars(text []byte) []byte {
	bar := []byte("|")
	barred, plain := 0, 0
	for line := range bytes.Lines(text) {
		if line = bytes.TrimSpace(line); bytes.HasPrefix(line, bar) {
			barred++
		} else if len(line) > 0 {
			plain++
		}
	}
	if barred <= plain {
		return text
	}
	var clean []byte
	for line := range bytes.Lines(text) {
		if bytes.HasPrefix(bytes.TrimSpace(line), bar) {
			line = bytes.Replace(bytes.TrimRightFunc(line, unicode.IsSpace), bar, []byte(" "), 1)
			line = append(bytes.TrimSuffix(line, bar), '\n')
		}
		clean = append(clean, line...)
	}
	return clean
}
