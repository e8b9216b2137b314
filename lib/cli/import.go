package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model/tagger"
	"github.com/trellis/trellis/lib/store"
)

func importCommand() *cobra.Command {
	var out string
	var raw bool
	layer := corpus.NER
	cmd := &cobra.Command{
		Use:   "import NAME --out DIR",
		Short: "Make a model of a Hugging Face checkpoint that classifies tokens",
		Long: "NAME is a model on the Hugging Face hub, or a folder. 'trellis predict DIR' then gives its best legal tags,\n" +
			"with probabilities and alternatives.",
		Example: "  trellis import dslim/bert-base-NER --out out/entities",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			m, err := tagger.Import(cmd.Context(), args[0], layer, !raw, cmd.ErrOrStderr())
			if err != nil {
				return err
			}
			if err := store.Keep(cmd.Context(), out, m, cmd.ErrOrStderr()); err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "%s, a tagger for the task %s, is saved in %s\n", args[0], layer, out)
			return nil
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "the `folder` for the model")
	cmd.Flags().BoolVar(&raw, "raw", false, "take each word's best tag, even where that breaks the scheme")
	cmd.Flags().Func("task", "the `task` that its labels are of: ner, chunk or pos (default ner)", func(name string) (err error) {
		layer, err = corpus.ParseTask(name)
		return err
	})
	cobra.CheckErr(cmd.MarkFlagRequired("out"))
	return cmd
}
