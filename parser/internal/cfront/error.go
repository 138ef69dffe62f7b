package cfront

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/symgen/symgen/model"
)

// Fault says why C text was refused.
type Fault int

// The faults.
const (
	Invalid     Fault = iota // it is not C
	UnknownType              // it names a type that nothing declares
	Unsupported              // it may be C, but the model cannot hold it or its value is not constant
	OverLimit                // it is over a limit
	Truncated                // it stops before its end
)

// Error is why a declaration, a type or an expression was refused.
type Error struct {
	Pos   model.Pos
	Fault Fault
	// Name is the unknown type's, for UnknownType.
	Name string
	// Declares lists the names that a refused declaration seems to declare.
	Declares []string
	Message  string
}

// Error returns "file:line:col: message".
func (e *Error) Error() string { return fmt.Sprintf("%s: %s", e.Pos, e.Message) }

// cause returns the message without the declarations through which the fault has come.
func (e *Error) cause() string {
	if _, first, inherited := strings.Cut(e.Message, ", which is left out: "); inherited {
		return first
	}
	return e.Message
}

// Diagnostic returns the error as a diagnostic.
func (e *Error) Diagnostic() model.Diagnostic {
	code := model.CodeInput
	if e.Fault == UnknownType {
		code = model.CodeUnknownType
	}
	return model.Diagnostic{Pos: e.Pos, Severity: model.Error, Code: code, Subject: e.Name, Message: e.Message}
}

// fail abandons the work in hand. Every exported function recovers, with catch.
func fail(fault Fault, pos model.Pos, format string, args ...any) {
	panic(&Error{Pos: pos, Fault: fault, Message: printable(fmt.Sprintf(format, args...))})
}

// printable makes a message that quotes its input one short line.
func printable(message string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}, fmt.Sprintf("%.400s", message))
}

func failUnknownType(name Token) {
	panic(&Error{Pos: name.Pos, Fault: UnknownType, Name: name.Text, Message: printable("unknown type " + name.Text)})
}

// catch runs work and returns its failure. cc panics on some bad input, which counts as a failure at pos.
func catch(pos *model.Pos, work func()) (err *Error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *Error:
			err = cause
		default:
			err = &Error{Pos: *pos, Message: "this cannot be read as C"}
		}
	}()
	work()
	return nil
}

var ccMessage = regexp.MustCompile(`^(.*?):(\d+):(\d+): (.*)$`)

// splitMessage takes the position off one line of an error of cc. The position is zero if there is none.
func splitMessage(line string) (model.Pos, string) {
	match := ccMessage.FindStringSubmatch(line)
	if match == nil {
		return model.Pos{}, line
	}
	row, _ := strconv.Atoi(match[2])
	col, _ := strconv.Atoi(match[3])
	return model.Pos{File: match[1], Line: row, Col: col}, match[4]
}
