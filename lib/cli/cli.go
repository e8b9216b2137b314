// Package cli is the trellis command: its flags and its messages. A program of your own that calls [Main] is that command
// too, and knows the parts and presets that you have registered.
//
// Results go to stdout and progress to stderr. An error is one line, and exits with 1; wrong usage exits with 2.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/trellis/trellis/internal/machine"
)

// Main runs the command line of this process, and exits. Sweeps and Slurm jobs start this same program for their runs.
func Main() {
	if os.Getenv("GOGC") == "" {
		machine.PaceCollector()
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second Ctrl-C ends the program at once.
	os.Exit(execute(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// A usageError is a mistake in the command line itself.
type usageError struct{ error }

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "trellis",
		Short:         "A workbench for neural structured prediction",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	cobra.EnableCommandSorting = false
	root.AddCommand(setupCommand(), doctorCommand(), labCommand(), compareCommand(), dataCommand(), convertCommand(), modelsCommand(),
		trainCommand(), importCommand(), predictCommand(), serveCommand(), evalCommand(), errorsCommand(),
		inferCommand(), tableCommand(), sweepCommand(), reportCommand(), exportCommand(), assignmentCommand())
	refuseRepeats(root)
	return root
}

// execute runs a command line, and gives its exit status.
func execute(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := rootCommand()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	started := false // Whatever fails before a command starts is cobra's complaint about the command line.
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		started = err == nil
		if slices.Contains([]string{"predict", "eval", "errors", "infer", "stats", "convert"}, cmd.Name()) {
			signal.Reset() // These have nothing to save, and may be waiting for standard input.
		}
		return err
	}
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	message := strings.Join(strings.FieldsFunc(err.Error(), func(r rune) bool { return r == '\n' || r == '\t' }), " ")
	if _, wrong := errors.AsType[usageError](err); wrong || !started {
		fmt.Fprintf(stderr, "trellis: %s (see '%s --help')\n", message, cmd.CommandPath())
		return 2
	}
	fmt.Fprintln(stderr, "trellis:", message)
	return 1
}

// writeJSON prints one JSON value.
func writeJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
