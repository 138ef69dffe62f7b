package main

import (
	"context"
	"fmt"
	"log"
	"maps"
	"math"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// compiler is a target's gcc, with the text that stands before the headers.
type compiler struct {
	configuration, command, prelude string
	headers                         []string
}

func (c compiler) run(headers []string, text string, flags ...string) (output string, err error) {
	source := c.prelude
	for _, header := range headers {
		source += "#include <" + header + ">\n"
	}
	cmd := exec.CommandContext(context.Background(), c.command, append(flags, "-w", "-xc", "-")...)
	cmd.Stdin = strings.NewReader(source + "#line 1\n" + text)
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (c compiler) mustRun(headers []string, text string, flags ...string) string {
	output, err := c.run(headers, text, flags...)
	if err != nil {
		log.Fatalf("%s: %v\n%s", c.command, err, output)
	}
	return output
}

var (
	defineLine = regexp.MustCompile(`(?m)^#define (\w+)(.*)$`)
	errorLine  = regexp.MustCompile(`(?m)^<stdin>:(\d+):\d+: error`)
	dataLine   = regexp.MustCompile(`(?m)^\s*\.(?:quad|xword)\s+(-?\d+)$`)
)

// macrosIn maps each macro that text defines to what follows its name.
func macrosIn(text string) map[string]string {
	bodies := map[string]string{}
	for _, match := range defineLine.FindAllStringSubmatch(text, -1) {
		bodies[match[1]] = strings.TrimRight(match[2], " ")
	}
	return bodies
}

func (c compiler) macros(headers ...string) map[string]string {
	return macrosIn(c.mustRun(headers, "", "-E", "-dM"))
}

// integers returns a literal for each macro that is an integer constant.
func (c compiler) integers(bodies map[string]string) map[string]string {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(bodies)), func(name string) bool { return !strings.HasPrefix(bodies[name], " ") })
	var tests, data strings.Builder
	for i, name := range names {
		fmt.Fprintf(&tests, "void f%d(int x) { switch (x) { case (%s):; } _Static_assert(sizeof(%[2]s) <= 8, \"\"); }\n", i, name)
	}
	// It fails on each line whose macro is something else.
	output, _ := c.run(c.headers, tests.String(), "-fsyntax-only", "-ftrack-macro-expansion=0")
	for _, match := range errorLine.FindAllStringSubmatch(output, -1) {
		line, _ := strconv.Atoi(match[1])
		names[line-1] = ""
	}
	names = slices.DeleteFunc(names, func(name string) bool { return name == "" })
	for _, name := range names {
		fmt.Fprintf(&data, "(%s), (__typeof__(+(%[1]s)))-1 < 0, sizeof(+(%[1]s)),\n", name)
	}
	words := dataLine.FindAllStringSubmatch(c.mustRun(c.headers, "long long data[] = {\n"+data.String()+"};", "-S", "-o", "-"), -1)
	if len(words) != 3*len(names) {
		log.Fatalf("%s gave %d numbers for %d macros", c.command, len(words), len(names))
	}
	values := map[string]string{}
	for i, name := range names {
		value, _ := strconv.ParseInt(words[3*i][1], 10, 64)
		values[name] = literal(value, words[3*i+1][1] == "1", words[3*i+2][1] == "8")
	}
	return values
}

// literal spells a value with a type of its size and sign.
func literal(value int64, signed, wide bool) string {
	suffix, lowest := "", int64(math.MinInt32)
	if wide {
		suffix, lowest = "LL", math.MinInt64
	}
	switch {
	case !signed:
		return fmt.Sprintf("%dU%s", uint64(value), suffix)
	case value == lowest:
		return fmt.Sprintf("(%d%s-1)", value+1, suffix)
	case value < 0:
		return fmt.Sprintf("(%d%s)", value, suffix)
	}
	return fmt.Sprintf("%d%s", value, suffix)
}
