package table

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/symgen/symgen/model"
)

// entry is a call of a dialect's macro, whose types are still tokens.
type entry struct {
	model.Entry
	// typed says that the dialect has parameters. result is empty where it is the library's status.
	typed          bool
	result, params tokens
}

func takesRest(role model.ArgRole) bool {
	return role == model.ArgParamsRest || role == model.ArgIgnoredRest
}

// roleAt returns the role of a call's argument, or "" if the dialect has no such argument.
func roleAt(d *model.Dialect, index int) model.ArgRole {
	if index < len(d.Args) {
		return d.Args[index]
	}
	if len(d.Args) > 0 && takesRest(d.Args[len(d.Args)-1]) {
		return d.Args[len(d.Args)-1]
	}
	return ""
}

func (e *entry) fill(d *model.Dialect, all tokens) error {
	args, fixed := all.split(), len(d.Args)
	if slices.ContainsFunc(d.Args, takesRest) {
		fixed--
	}
	if len(args) < fixed || len(args) > fixed && fixed == len(d.Args) {
		return fmt.Errorf("the entry has %d arguments, not %d", len(args), fixed)
	}
	if slices.Contains(d.Args, model.ArgParamsRest) {
		e.typed = true
		for _, arg := range args[:fixed] {
			all = all[min(len(all), len(arg)+1):]
		}
		e.params = all
	}
	for i, arg := range args[:fixed] {
		if err := e.fillArg(d.Args[i], arg); err != nil {
			return err
		}
	}
	return nil
}

func (e *entry) fillArg(role model.ArgRole, arg tokens) (err error) {
	switch role {
	case model.ArgName:
		e.Name, err = readName(arg)
	case model.ArgSymbol:
		e.Symbol, err = readName(arg)
	case model.ArgVersion:
		if e.Version, err = readNumber(arg); err != nil {
			return fmt.Errorf("the version %.80q is not a number", arg)
		}
	case model.ArgResult:
		if e.result = arg; len(arg) == 0 {
			return errors.New("the result type is missing")
		}
	case model.ArgParams:
		if arg.isWrapped() {
			arg = arg[1:]
		}
		if arg.at(0) != "(" || arg.closing(0) != len(arg)-1 {
			return fmt.Errorf("the parameters %.80q are not in brackets", arg)
		}
		e.typed, e.params = true, arg[1:len(arg)-1]
	case model.ArgIgnored, model.ArgIgnoredRest, model.ArgParamsRest:
	}
	return err
}

func readName(arg tokens) (string, error) {
	name := strings.Trim(arg.at(0), `"`)
	if len(arg) != 1 || !model.IsIdentifier(name) || isKeyword(name) {
		return "", fmt.Errorf("%.80q is not a symbol's name", strings.ReplaceAll(arg.String(), `"`, ""))
	}
	return name, nil
}

// readNumber reads an integer constant, in any number of brackets.
func readNumber(ts tokens) (int64, error) {
	for len(ts) > 2 && ts.at(0) == "(" && ts.at(len(ts)-1) == ")" {
		ts = ts[1 : len(ts)-1]
	}
	n, err := strconv.ParseUint(strings.TrimRight(ts.String(), "uUlL"), 0, 63)
	return int64(n), err
}
