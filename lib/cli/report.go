package cli

import (
	"context"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/trellis/trellis/experiments"
	"github.com/trellis/trellis/internal/output"
	"github.com/trellis/trellis/lib/notebook"
	"github.com/trellis/trellis/lib/report"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/store"
	"github.com/trellis/trellis/lib/view"
)

func reportCommand() *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:   "report [RUN...] [--out DIR]",
		Short: "Write an offline site of the recorded results, or a page that compares your own runs",
		Long: "Write DIR/index.html and the files that it leads to. Without a RUN, that is the lectures' claims and contents, every table,\n" +
			"its learning curves and errors, the lessons and the manual. Each RUN is a folder that 'trellis train' wrote.",
		Example: "  trellis report\n  trellis report out/wll out/sll --out out/mine",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if err := output.Page.Check(filepath.Join(out, "index.html")); err != nil {
				return err
			}
			if len(args) == 0 {
				err = reportRecorded(cmd, out)
			} else {
				err = reportRuns(cmd.Context(), out, args)
			}
			if err == nil {
				fmt.Fprintln(cmd.OutOrStdout(), filepath.Join(out, "index.html"))
			}
			return err
		},
	}
	cmd.Flags().StringVar(&out, "out", filepath.Join("out", "results"), "the `folder` for the report")
	return cmd
}

func reportRecorded(cmd *cobra.Command, out string) error {
	source, err := notebook.Checkout()
	if err != nil {
		fmt.Fprintln(cmd.ErrOrStderr(), "The report leaves out the lessons and the manual, since they are in Trellis's source, which is not here.")
	}
	return report.WriteSite(cmd.Context(), out, experiments.Tables(), source)
}

func reportRuns(ctx context.Context, out string, dirs []string) (err error) {
	runs := make([]result.Run, len(dirs))
	for i, dir := range dirs {
		if runs[i], err = store.ReadRun(dir); err != nil {
			return err
		}
		runs[i].Name = filepath.Base(dir) + ": " + runs[i].Name
	}
	return view.Site{Dir: out}.WritePage(ctx, "index", report.RunsPage(runs...))
}

func writePage(ctx context.Context, path string, page view.Page) error {
	return output.Page.Write(path, func(w io.Writer) error { return page.WriteHTML(ctx, w) })
}
