package main

import (
	"context"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/trellis/trellis/experiments"
	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/store"
	"github.com/trellis/trellis/lib/view"
)

func reportCommand() *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:   "report [RUN...] --out DIR",
		Short: "Write an HTML report of the recorded tables, or of your own runs",
		Long:  "Write DIR/index.html, one file that opens offline. Each RUN is a folder that 'trellis train' wrote.",
		RunE: func(cmd *cobra.Command, args []string) error {
			page, err := reportPage(args)
			if err != nil {
				return err
			}
			path := filepath.Join(out, "index.html")
			if err := writePage(cmd.Context(), path, page); err != nil {
				return err
			}
			fmt.Fprintln(cmd.OutOrStdout(), path)
			return nil
		},
	}
	cmd.Flags().StringVar(&out, "out", filepath.Join("out", "results"), "the `folder` for the report")
	return cmd
}

func reportPage(dirs []string) (view.Page, error) {
	if len(dirs) == 0 {
		return experiments.RecordedPage()
	}
	runs := make([]result.Run, len(dirs))
	for i, dir := range dirs {
		var err error
		if runs[i], err = store.ReadRun(dir); err != nil {
			return view.Page{}, err
		}
		runs[i].Name = filepath.Base(dir) + ": " + runs[i].Name
	}
	return view.Page{Title: "Trellis: your runs", Sections: []view.Section{{Views: []view.View{view.Compare(runs...)}}}}, nil
}

func writePage(ctx context.Context, path string, page view.Page) error {
	return cache.Write(path, func(w io.Writer) error { return page.WriteHTML(ctx, w) })
}
