package bind_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/symgen/symgen/bind"
)

// planParts print the decisions of a plan, about one a line.
var planParts = map[string]func(*bind.Plan) []string{
	"types": onTargets(typeLines), "constants": onTargets(constantLines), "raw": onTargets(rawLines),
	"methods": onTargets(methodLines), "frames": onTargets(frameLines),
	"symbols": symbolLines, "omissions": omissionLines, "loader": loaderLines,
}

// onTargets prints the first target's lines, and then those of each other target that are not among them.
func onTargets(linesOf func(*bind.Decls) []string) func(*bind.Plan) []string {
	return func(plan *bind.Plan) []string {
		first := linesOf(plan.Targets[0])
		all := slices.Clone(first)
		for _, d := range plan.Targets[1:] {
			if own := slices.DeleteFunc(linesOf(d), func(line string) bool { return slices.Contains(first, line) }); len(own) > 0 {
				all = append(append(all, "on "+string(d.Target)+":"), own...)
			}
		}
		return all
	}
}

func each[T any](items []T, text func(T) string) (texts []string) {
	for _, item := range items {
		texts = append(texts, text(item))
	}
	return texts
}

func list[T any](items []T, text func(T) string) string { return strings.Join(each(items, text), ", ") }

func when(holds bool, format string, args ...any) string {
	if !holds {
		return ""
	}
	return fmt.Sprintf(format, args...)
}

// nameOf returns the name of a constant that counts from 0, or its number if names is too short.
func nameOf[T ~int](constant T, names string) string {
	if all := strings.Fields(names); int(constant) < len(all) {
		return all[constant]
	}
	return fmt.Sprint(int(constant))
}

func typeLines(d *bind.Decls) []string {
	lines := each(d.Named, func(n *bind.Named) string { return n.Name + when(n.Alias, " =") + " " + n.Type.String() })
	for i, s := range d.Structs {
		fields := list(s.Fields, func(f bind.Field) string { return f.Name + " " + f.Type.String() })
		line := fmt.Sprintf("%s struct {%s} size %d align %d", s.Name, fields, d.Layouts[i].Size, d.Layouts[i].Align)
		for _, a := range s.Accessors {
			line += fmt.Sprintf("\n\t%s %s %s at %d", a.Name, a.Type, nameOf(a.Access, "ByPointer ByCopy ByBits BySlice"), a.Offset) +
				when(a.Width != 0, " width %d", a.Width)
		}
		lines = append(lines, line)
	}
	for _, f := range d.FuncTypes {
		if f.Closure == nil {
			lines = append(lines, f.Name+": "+strings.Join(f.Doc.Notes, " "))
		} else {
			lines = append(lines, f.Name+" "+closureText(f.Closure))
		}
	}
	return lines
}

func constantLines(d *bind.Decls) []string {
	constant := func(c *bind.Const) string {
		return c.Name + when(!c.Type.IsNone(), " %s", c.Type) + " = " + literalText(c.Value) + when(c.Doc.Deprecated, " deprecated")
	}
	enum := func(e *bind.Enum) string {
		return strings.Join(append([]string{e.Name + " " + e.Base.String()}, each(e.Values, constant)...), "\n\t")
	}
	constructor := func(c *bind.Constructor) string {
		return c.Name + "() *" + c.Type.String() + when(c.Align != 0, " align %d", c.Align) + when(c.Stores != nil, " {%s}", list(c.Stores, storeText))
	}
	return slices.Concat(each(d.Enums, enum), each(d.Consts, constant), each(d.Constructors, constructor))
}

func literalText(l bind.Literal) string {
	switch {
	case l.Float != nil:
		return fmt.Sprint(*l.Float)
	case l.String != nil:
		return fmt.Sprintf("%q", *l.String)
	default:
		return when(l.Complement, "^") + l.Int.String()
	}
}

func storeText(s bind.Store) string {
	hops := each(s.Path, func(h bind.Hop) string {
		return cmp.Or(when(h.Name != "", ".%s", h.Name), fmt.Sprint("[", h.Index, "]"))
	})
	return strings.Join(hops, "") + when(s.Setter != "", ".%s", s.Setter) + " " + literalText(s.Value)
}

func rawLines(d *bind.Decls) []string {
	value := func(v bind.Value) string {
		return strings.TrimSpace(v.Name+" "+v.Type.String()) + when(v.Keep, " kept") + when(v.Align != 0, " align %d", v.Align)
	}
	function := func(f *bind.Func) string {
		result := cmp.Or(when(!f.Status.IsNone(), " error"), when(!f.Result.Type.IsNone(), " %s", f.Result.Type))
		return fmt.Sprintf("%s(%s)%s via %s", f.Name, list(f.Params, value), result, f.Via)
	}
	return append(each(d.Funcs, function), each(d.Vars, func(v *bind.Var) string { return v.Name + "() " + v.Result.Type.String() })...)
}

const passNames = `PassValue PassInt PassAs PassSlice PassString PassStrings PassImage PassPinned PassMemory PassArgs PassCallback
	PassAttribute PassZero PassLength PassKey PassUserData PassCount TakeValue TakeInt TakeAs TakeCString TakeLate TakeNew
	TakePinned TakeArray TakeList TakeSized TakeView PassCopy`

func methodLines(d *bind.Decls) []string {
	return each(d.Methods, func(m *bind.Method) string {
		text := func(a bind.Arg) string { return argText(m, a) }
		return m.Name + "(" + list(m.Args, text) + ")" + when(m.Result.Pass != bind.PassZero, " %s", text(m.Result)) +
			when(m.TooSmall != "", " again on %s", m.TooSmall)
	})
}

func argText(m *bind.Method, a bind.Arg) string {
	argName := func(i int) string { return m.Args[i].Name }
	text := a.Name + " " + nameOf(a.Pass, passNames)
	switch {
	case a.Closure != nil:
		text += " " + closureText(a.Closure) + " " + string(a.Closure.Lifetime)
	case a.Pass.IsParameter() || a.Pass.IsOutput():
		text += " " + a.Type.String()
	}
	if a.Ref >= 0 {
		text += " with " + argName(a.Ref)
	}
	if a.Sizer != nil {
		text += " sized by " + a.Sizer.Method
	}
	return text + when(a.Size != nil, " size %s", sizeText(a.Size)) + when(a.Sources != nil, " of %s", each(a.Sources, argName)) +
		when(a.Constant != "", " %s", a.Constant) + when(a.Unit > 1, " unit %d", a.Unit) + when(a.Optional, " optional") +
		when(a.Stores != nil, " {%s}", list(a.Stores, storeText))
}

func sizeText(s *bind.Size) string {
	switch {
	case s == nil:
		return ""
	case s.Op != 0:
		return "(" + sizeText(s.Left) + string(s.Op) + sizeText(s.Right) + ")"
	default:
		return cmp.Or(s.Name, fmt.Sprint(s.Number))
	}
}

func closureText(c *bind.Closure) string {
	params := list(c.Params, func(p bind.ClosureParam) string { return p.Name + " " + p.Type.String() })
	return "func(" + params + ")" + cmp.Or(when(!c.Status.IsNone(), " error"), when(!c.Result.Type.IsNone(), " %s", c.Result.Type)) +
		when(c.Unsupported != "", " (%s)", c.Unsupported)
}

// frameLines prints where each argument goes: a word is an integer register or, after those, the stack.
func frameLines(d *bind.Decls) []string {
	place := func(m bind.Move) string {
		return when(m.How == bind.MovePart, "[%d:%d]", m.Offset, m.Offset+m.Size) + when(m.How == bind.MoveByCopy, " by copy") +
			cmp.Or(when(m.Float, " float"), " word") + fmt.Sprint(m.Index) + when(m.How == bind.MoveWhole, "...")
	}
	return each(d.Frames, func(f *bind.Frame) string {
		return f.Shape.Name + "(" + list(f.Moves, func(m bind.Move) string { return fmt.Sprint("a", m.Param, place(m)) }) + ")" +
			when(f.Returns != bind.InRegisters, " %s", nameOf(f.Returns, "InRegisters ThroughFirstWord ThroughIndirect")) +
			when(f.ResultMoves != nil, " %s", list(f.ResultMoves, place))
	})
}

func symbolLines(plan *bind.Plan) []string {
	return each(plan.Symbols, func(s bind.Symbol) string {
		return s.Index + " " + s.Name + when(s.Exports != nil, " exports %s", s.Exports) + when(s.Required, " required") +
			when(s.ThreadState, " thread state") + when(s.Gate != nil, " gate %v", s.Gate)
	})
}

func omissionLines(plan *bind.Plan) []string {
	return slices.Concat(
		each(plan.Unbound, func(o bind.Omission) string { return o.Name + " is not bound: " + o.Reason }),
		each(plan.RawOnly, func(o bind.Omission) string { return o.Name + " is raw only: " + o.Reason }))
}

func loaderLines(plan *bind.Plan) (lines []string) {
	if l := plan.Loader; l.VersionFunc != "" {
		lines = append(lines, fmt.Sprintf("version by %s, codes %v, oldest %v, newest major %d", l.VersionFunc, l.Codes, l.Oldest, l.NewestMajor))
	}
	if s := plan.Status; s != nil {
		lines = append(lines, fmt.Sprintf("status %s, benign %v, generic %d", s.Type, s.Benign, s.Generic)+
			when(s.Text != "", ", text by %s %s", s.Text, s.TextForm)+when(s.Detail != "", ", detail by %s", s.Detail))
	}
	return lines
}
