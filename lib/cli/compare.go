package cli

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/experiments"
	"github.com/trellis/trellis/internal/output"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/report"
	"github.com/trellis/trellis/lib/view"
)

func compareCommand() *cobra.Command {
	var name, out string
	var seeds int
	cmd := &cobra.Command{
		Use:   "compare",
		Short: "Train two networks with WLL and with SLL, and write one HTML report",
		Args:  cobra.NoArgs,
	}
	profile := profileFlag(cmd, model.Quick)
	cmd.Flags().StringVar(&name, "data", "", "a corpus of 'trellis data list' (default: conll2000, or toy if that cannot be had)")
	cmd.Flags().StringVar(&out, "out", filepath.Join("out", "report.html"), "the report's `file`")
	cmd.Flags().IntVar(&seeds, "seeds", 1, "seeds for each model; a gain needs at least 2 for an interval and a verdict")
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		ctx, log := cmd.Context(), cmd.ErrOrStderr()
		if seeds < 1 {
			return usageError{errors.New("--seeds must be at least 1")}
		}
		if err := output.Page.Check(out); err != nil {
			return err
		}
		var c *corpus.Corpus
		if name == "" {
			c, err = report.CorpusOrToy(ctx, log)
		} else {
			c, err = data.Load(ctx, name, "", log)
		}
		if err != nil {
			return err
		}
		comparison, err := report.Compare(ctx, c, *profile, seeds, log)
		if err != nil {
			return err
		}
		if err := view.WriteComparison(cmd.OutOrStdout(), comparison.Runs()...); err != nil {
			return err
		}
		fmt.Fprintf(cmd.OutOrStdout(), "\n%s\n", comparison.Gains())
		table, err := experiments.Find("wll-vs-sll")
		if err != nil {
			return err
		}
		recorded, err := table.Show()
		if err != nil {
			return err
		}
		page, err := comparison.Page(recorded)
		if err != nil {
			return err
		}
		if err := writePage(ctx, out, page); err != nil {
			return err
		}
		fmt.Fprintln(cmd.OutOrStdout(), "\nThe report is in", out)
		return nil
	}
	return cmd
}
