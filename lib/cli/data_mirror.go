package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/internal/kit"
	"github.com/trellis/trellis/lib/notebook"
)

func dataMirrorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mirror DIR",
		Short: "Pack corpora and software into a folder, from which a lab sets up with no network",
		Long: "Pack corpora, the XLA plugin, the page assets, the Go modules and JupyterLab's wheels into DIR, for machines like this one.\n" +
			"There, set TRELLIS_MIRROR to a copy of DIR. A corpus that is not open goes in only if --data names it.",
		Example: "  trellis data mirror /srv/trellis --data open,conll2000",
		Args:    argumentCount(1, 1),
	}
	names := cmd.Flags().StringSlice("data", []string{"open"}, "the `names` to pack, as 'trellis data get' takes them; open is all with an open licence")
	noJupyter := cmd.Flags().Bool("no-jupyter", false, "leave out JupyterLab, which only notebooks need")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, log, dir := cmd.Context(), cmd.ErrOrStderr(), args[0]
		source, err := notebook.Checkout()
		if err != nil {
			return fmt.Errorf("cannot pack the Go modules: %w", err)
		}
		if err := kit.CheckPack(dir); err != nil {
			return err
		}
		held, lacking, err := data.Mirror(ctx, dir, *names, log)
		if err != nil {
			return err
		}
		if err := install(ctx, log, !*noJupyter); err != nil {
			return err
		}
		if err := kit.Pack(ctx, dir, source, !*noJupyter, log); err != nil {
			return err
		}
		list := func(heading string, entries []data.Entry, open bool) {
			var some []string
			for _, e := range entries {
				if e.Open == open {
					some = append(some, e.Name)
				}
			}
			if some != nil {
				fmt.Fprintln(cmd.OutOrStdout(), heading, strings.Join(some, ", "))
			}
		}
		list("It has:", held, true)
		list("It also has these, which are not open, so check that you may share them:", held, false)
		list("It lacks these, which are not open, until --data names them:", lacking, false)
		fmt.Fprintf(cmd.OutOrStdout(), "The mirror is in %s. On each machine, set TRELLIS_MIRROR to it before 'make run' or 'make lab'.\n", dir)
		return nil
	}
	return cmd
}
