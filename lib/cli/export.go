package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trellis/trellis/internal/output"
	"github.com/trellis/trellis/lib/notebook"
	"github.com/trellis/trellis/lib/notebook/export"
	"github.com/trellis/trellis/lib/notebook/ipynb"
)

func exportCommand() *cobra.Command {
	var (
		out               string
		noCode, run, save bool
	)
	command := &cobra.Command{
		Use:   "export NOTEBOOK",
		Short: "Write a notebook as one HTML file that opens offline",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return usageError{fmt.Errorf("export takes one notebook, not %d", len(args))}
			}
			if save && !run {
				return usageError{errors.New("--save needs --run")}
			}
			ctx, path := cmd.Context(), args[0]
			if save && strings.HasSuffix(path, ".gz") {
				return usageError{errors.New("--save cannot write a gzipped notebook: unzip it first")}
			}
			stem := strings.TrimSuffix(strings.TrimSuffix(path, ".gz"), ".ipynb")
			if out = cmp.Or(out, stem+".html"); strings.HasSuffix(out, ".ipynb") || filepath.Clean(out) == filepath.Clean(path) {
				return usageError{fmt.Errorf("--out %s names a notebook, not an HTML file", out)}
			}
			if err := output.Page.Check(out); out != "-" && err != nil {
				return err
			}
			n, err := ipynb.ReadFile(path)
			if err != nil {
				return err
			}
			if run {
				if err := notebook.Install(ctx, cmd.ErrOrStderr()); err != nil {
					return err
				}
				if n, err = notebook.Run(ctx, path, notebook.RunOptions{Save: save, Log: cmd.ErrOrStderr()}); err != nil {
					return err
				}
			}
			write := func(w io.Writer) error {
				if err := export.HTML(ctx, w, n, export.Options{Title: filepath.Base(stem), Dir: filepath.Dir(path), NoCode: noCode}); err != nil {
					return fmt.Errorf("%s: %w", path, err)
				}
				return nil
			}
			if out == "-" {
				return write(cmd.OutOrStdout())
			}
			if err := output.Page.Write(out, write); err != nil {
				return err
			}
			fmt.Fprintln(cmd.OutOrStdout(), out)
			return nil
		},
	}
	command.Flags().StringVar(&out, "out", "", "the file to write, or - for standard output (default: the notebook's name, with .html)")
	command.Flags().BoolVar(&noCode, "no-code", false, "leave out the cells' code, and keep their outputs")
	command.Flags().BoolVar(&run, "run", false, "run the notebook first, and export the new outputs")
	command.Flags().BoolVar(&save, "save", false, "with --run, also write the new outputs into the notebook")
	return command
}
