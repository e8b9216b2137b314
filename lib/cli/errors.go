package cli

import (
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/trellis/trellis/internal/output"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/mistakes"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/store"
)

func errorsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "errors DIR [DIR] FILE",
		Short: "Show all that a model, or two side by side, get wrong in an annotated file",
		Long: "It prints how many errors there are of each kind. The page of --out adds a confusion matrix, scores by label, length\n" +
			"and unknown words, and every sentence with an error, with a search.",
		Example: "  trellis errors out/ner test.conll --out errors.html\n  trellis errors out/wll out/sll test.conll --out errors.html",
		Args:    argumentCount(2, 3),
	}
	options := inputFlags(cmd)
	out := cmd.Flags().String("out", "", "write the page to this HTML `file`")
	training := cmd.Flags().String("train", "", "count a word as unknown if this `file` lacks it (default: if the model has no vector for it)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := output.Page.Check(*out); err != nil {
			return err
		}
		dirs := args[:len(args)-1]
		var models []*model.Model
		for _, dir := range dirs {
			m, err := store.Open(dir)
			if err != nil {
				return err
			}
			models = append(models, m)
		}
		if err := readFor(models[0], dirs[0], options); err != nil {
			return err
		}
		gold, err := corpus.ReadFile(args[len(dirs)], *options)
		if err != nil {
			return err
		}
		for _, note := range gold.Notes {
			fmt.Fprintln(cmd.ErrOrStderr(), "note:", note)
		}
		report, err := mistakes.Find(gold.Sentences, models...)
		if err != nil {
			return err
		}
		for i, dir := range dirs {
			report.Systems[i].Name = filepath.Clean(dir)
		}
		if *training != "" {
			file, err := corpus.ReadFile(*training, *options)
			if err != nil {
				return err
			}
			report.SetKnownWords(file.Sentences)
		}
		if _, err := fmt.Fprintln(cmd.OutOrStdout(), report.Summary()); err != nil || *out == "" {
			return err
		}
		return output.Page.Write(*out, func(w io.Writer) error { return report.Page().WriteHTML(cmd.Context(), w) })
	}
	return cmd
}
