// Symgen reads X-macro symbol tables and C headers, and writes Go packages that load the library at run time.
//
// Run symgen --help for its commands.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/pflag"

	"github.com/symgen/symgen/model"
)

const (
	exitDone  = 0
	exitInput = 1
	exitUsage = 2
)

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }

// invocation is one run of a command.
type invocation struct {
	options
	// args are the arguments that are no flags.
	args           []string
	stdout, stderr io.Writer
	diagnostics    model.Diagnostics
	// findings makes the exit status 1 with no error among the diagnostics.
	findings bool
}

// report keeps diagnostics for the end of the run, and returns whether they are free of errors.
func (in *invocation) report(diagnostics model.Diagnostics) bool {
	in.diagnostics = append(in.diagnostics, diagnostics...)
	return !diagnostics.Failed()
}

// fail reports an error about a whole file.
func (in *invocation) fail(file, format string, args ...any) {
	in.diagnostics.Errorf(model.CodeInput, model.Pos{File: file}, format, args...)
}

// failOn reports an error of the file system, if there is one, and returns whether there is.
func (in *invocation) failOn(file string, err error) bool {
	if pathErr, ok := errors.AsType[*os.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		in.fail(file, "%v", err)
	}
	return err != nil
}

func run(args []string, stdout, stderr io.Writer) int {
	cmd, args := findCommand(args)
	in := &invocation{stdout: stdout, stderr: stderr}
	flags := cmd.flagSet(&in.options)
	err := cmp.Or(checkDashes(flags, args), flags.Parse(args))
	switch {
	case errors.Is(err, pflag.ErrHelp):
		cmd.printHelp(stdout, flags)
		return exitDone
	case err == nil && in.version:
		fmt.Fprintln(stdout, "symgen", version())
		return exitDone
	case err == nil:
		in.args = flags.Args()
		err = cmd.run(in)
	}
	if err != nil {
		fmt.Fprintf(stderr, "symgen: %v\nRun 'symgen %s --help' for usage.\n", err, cmd.name)
		return exitUsage
	}
	fmt.Fprint(stderr, in.diagnostics)
	if in.findings || in.diagnostics.Failed() {
		return exitInput
	}
	return exitDone
}
