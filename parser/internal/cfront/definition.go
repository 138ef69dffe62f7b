package cfront

import "github.com/symgen/symgen/model"

// argument is an argument of what may be a macro's call, as it is written.
type argument struct {
	callee string
	index  int
	// outer is the index of the argument that the call stands in, or -1.
	outer     int
	line, col int
}

// calls holds the arguments written in a macro's body, or in a file's code.
type calls struct {
	args []argument
	// open holds, for each open bracket, the index of the argument in hand.
	open []int
	// tooDeep says that more brackets were open than the limit. The rest is then not read.
	tooDeep bool
}

func (c *calls) current() int {
	if len(c.open) == 0 {
		return -1
	}
	return c.open[len(c.open)-1]
}

// add takes the next word, given the one before it.
func (c *calls) add(before string, word lexeme) {
	switch {
	case c.tooDeep || word.text == "(" && len(c.open) == MaxNesting:
		c.tooDeep = true
	case word.text == "(":
		c.args = append(c.args, argument{before, 0, c.current(), word.line, word.col})
		c.open = append(c.open, len(c.args)-1)
	case len(c.open) == 0:
	case word.text == ",":
		next := c.args[c.current()]
		next.index++
		c.args = append(c.args, next)
		c.open[len(c.open)-1] = len(c.args) - 1
	case word.text == ")":
		c.open = c.open[:len(c.open)-1]
	}
}

// definition is a #define line, whether it is active or not. An #if line is read as one that has no name.
type definition struct {
	name string
	pos  model.Pos
	// params is 0 for a macro that takes no arguments, and length the number of tokens in its body.
	params, length int
	calls          calls
	uses           []paramUse
	// mentions holds the names in its body.
	mentions []string
}

// paramUse is a parameter in a macro's body.
type paramUse struct {
	param int
	// in is the index of the argument that it stands in, or -1.
	in int
	// copies is 2 after #, whose escapes can double a text, and else 1.
	copies int
}

// newDefinition reads the words after "#define".
func newDefinition(words []lexeme, pos model.Pos) *definition {
	d := &definition{name: words[0].text, pos: pos}
	body, params := words[1:], map[string]int{}
	if len(body) > 0 && body[0].text == "(" && body[0].col == words[0].col+len(d.name) {
		for d.params = 1; len(body) > 0 && body[0].text != ")"; body = body[1:] {
			switch text := body[0].text; {
			case text == ",":
				d.params++
			case text == ".":
				params["__VA_ARGS__"] = d.params - 1
			case text != "(":
				params[text] = d.params - 1
			}
		}
	}
	d.length = len(body)
	before := ""
	for i, word := range body {
		d.calls.add(before, word)
		if param, ok := params[word.text]; ok {
			use := paramUse{param, d.calls.current(), 1}
			if before == "#" && (i < 2 || body[i-2].text != "#") {
				use.copies = 2
			}
			d.uses = append(d.uses, use)
		} else if isWordByte(word.text[0]) && !isDigit(word.text[0]) {
			d.mentions = append(d.mentions, word.text)
		}
		before = word.text
	}
	return d
}
