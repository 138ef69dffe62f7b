package manifest

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/symgen/symgen/model"
)

var argRoles = []model.ArgRole{
	model.ArgName, model.ArgResult, model.ArgSymbol, model.ArgVersion, model.ArgParams, model.ArgParamsRest, model.ArgIgnored,
	model.ArgIgnoredRest,
}

// ParseDialect reads the description of a table's macro, such as "MY_FN(_, name, params) optional returns char *".
func ParseDialect(pattern string) (model.Dialect, error) {
	d, err := splitDialect(pattern)
	if err == nil {
		err = checkDialect(d)
	}
	if err != nil {
		return model.Dialect{}, fmt.Errorf("in the macro pattern %.120q: %w", pattern, err)
	}
	return d, nil
}

func splitDialect(pattern string) (model.Dialect, error) {
	macro, rest, _ := strings.Cut(pattern, "(")
	args, rest, closed := strings.Cut(rest, ")")
	d := model.Dialect{Macro: strings.TrimSpace(macro)}
	if !closed || !model.IsIdentifier(d.Macro) {
		return d, errors.New("write it as MACRO(roles), such as MY_FN(ret, name, params)")
	}
	for arg := range strings.SplitSeq(args, ",") {
		role := model.ArgRole(strings.Join(strings.Fields(arg), ""))
		if !slices.Contains(argRoles, role) {
			return d, unknown("argument role", string(role), argRoles)
		}
		d.Args = append(d.Args, role)
	}
	tail := strings.Fields(rest)
	if at := slices.Index(tail, "optional"); at >= 0 && (at == 0 || at == len(tail)-1) {
		d.Optional, tail = true, slices.Delete(tail, at, at+1)
	}
	if len(tail) == 0 {
		return d, nil
	}
	if tail[0] != "returns" || len(tail) == 1 {
		return d, errors.New(`only "optional" and "returns TYPE" can follow the bracket`)
	}
	d.Returns = strings.Join(tail[1:], " ")
	if !model.IsIdentifier(strings.NewReplacer(" ", "", "*", "").Replace(d.Returns)) || d.Returns[0] == '*' {
		return d, fmt.Errorf("%.80q is not a type made of names and stars", d.Returns)
	}
	return d, nil
}

func checkDialect(d model.Dialect) error {
	has := func(role model.ArgRole) bool { return slices.Contains(d.Args, role) }
	for _, role := range argRoles {
		if at := slices.Index(d.Args, role); role != model.ArgIgnored && slices.Contains(d.Args[at+1:], role) {
			return fmt.Errorf("%q is repeated", role)
		}
	}
	switch {
	case !has(model.ArgName):
		return errors.New(`one argument must be "name"`)
	case has(model.ArgParams) && has(model.ArgParamsRest):
		return errors.New(`"params" and "params..." exclude each other`)
	case has(model.ArgParamsRest) && d.Args[len(d.Args)-1] != model.ArgParamsRest:
		return errors.New(`"params..." must be the last argument`)
	case has(model.ArgIgnoredRest) && d.Args[len(d.Args)-1] != model.ArgIgnoredRest:
		return errors.New(`"_..." must be the last argument`)
	case has(model.ArgResult) && d.Returns != "":
		return errors.New(`"ret" and "returns" exclude each other`)
	case (has(model.ArgResult) || d.Returns != "") && !has(model.ArgParams) && !has(model.ArgParamsRest):
		return errors.New(`a result needs "params" or "params..." too; to take the header's signature, leave it out or write _`)
	}
	return nil
}
