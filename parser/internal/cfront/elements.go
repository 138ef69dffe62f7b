package cfront

// keptElements is how many tokens of an array's initializer reach cc.
const keptElements = 1_000

// elements finds the numbers and commas of a long array's initializer. No array's value is bound, and cc takes hundreds of
// bytes for each token, so scrubbing drops them.
type elements struct {
	// before holds the two latest tokens.
	before [2]string
	// braces is 0 outside such an initializer.
	braces, parentheses, count int
}

// drops takes each token of a file that is in no directive.
func (e *elements) drops(text string) bool {
	starts := e.before == [2]string{"]", "="}
	e.before = [2]string{e.before[1], text}
	switch {
	case text == ";" || e.braces == 0 && (text != "{" || !starts):
		e.braces, e.parentheses, e.count = 0, 0, 0
	case text == "{" || text == "}":
		e.braces += Nesting(text)
	case text == "(" || text == ")":
		e.parentheses += Nesting(text)
	default:
		e.count++
		return e.count > keptElements && e.parentheses == 0 && (text == "," || isDigit(text[0]))
	}
	return false
}
