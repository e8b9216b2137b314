package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/internal/python"
	"github.com/trellis/trellis/lib/notebook"
	"github.com/trellis/trellis/lib/view"
	"github.com/trellis/trellis/lib/xla"
)

// A check looks at one piece. Its error names the cure.
type check struct {
	piece    string
	required bool // for training; the others serve notebooks, or are fetched when first needed
	run      func(ctx context.Context) (found string, err error)
}

func checks() []check {
	program := func(name, cure string) func(context.Context) (string, error) {
		return func(context.Context) (string, error) {
			path, err := exec.LookPath(name)
			if err != nil {
				return "", fmt.Errorf("%s is not on the PATH: %s", name, cure)
			}
			return path, nil
		}
	}
	installed := func(run func(context.Context) error) func(context.Context) (string, error) {
		return func(ctx context.Context) (string, error) { return "installed", run(ctx) }
	}
	return []check{
		{"cache folder", true, func(context.Context) (string, error) { return cache.Check() }},
		{"XLA", true, func(context.Context) (string, error) { return xla.Check() }},
		{"GPU", false, checkGPU},
		{"charts", false, installed(func(context.Context) error { return view.Check() })},
		{"CoNLL-2000", false, checkCorpus},
		{"Python", false, python.Find},
		{"Go", false, program("go", "notebooks need Go 1.26 or later, from go.dev")},
		{"C compiler", false, program("cc", "notebooks need gcc or clang")},
		{"JupyterLab", false, installed(notebook.CheckJupyter)},
		{"kernel", false, installed(notebook.CheckKernel)},
	}
}

func checkGPU(context.Context) (string, error) {
	found, err := xla.CheckGPU()
	if errors.Is(err, xla.ErrNoCard) {
		return "none, and none is needed", nil
	}
	return found, err
}

func checkCorpus(context.Context) (string, error) {
	for _, entry := range data.List() {
		if entry.Name == "conll2000" && entry.Cached {
			return "in the cache", nil
		}
	}
	if mirror := os.Getenv("TRELLIS_MIRROR"); mirror != "" {
		if _, err := os.Stat(mirror); err != nil {
			return "", fmt.Errorf("correct or unset TRELLIS_MIRROR: %w", err)
		}
	}
	return "", errors.New("not in the cache: run 'trellis data get conll2000'")
}

func doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check each piece of the installation, and name the cure for any that is missing",
		Long:  "Check each piece. The exit status is 1 if training cannot work; a piece marked 'missing' is needed only for some things.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			out := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			var failure error
			for _, c := range checks() {
				switch found, err := c.run(cmd.Context()); {
				case err == nil:
					fmt.Fprintf(out, "ok\t%s\t%s\n", c.piece, found)
				case c.required:
					fmt.Fprintf(out, "FAILED\t%s\t%v\n", c.piece, err)
					failure = fmt.Errorf("training cannot work: %w", err)
				default:
					fmt.Fprintf(out, "missing\t%s\t%v\n", c.piece, err)
				}
			}
			if err := out.Flush(); err != nil {
				return err
			}
			return failure
		},
	}
}
