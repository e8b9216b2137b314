package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/predict"
)

func predictCommand() *cobra.Command {
	var k int
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "predict DIR [FILE]",
		Short: "Annotate a file, or standard input, with the model in a run's folder",
		Long: "An annotated file comes back in its own format with the predictions filled in; a column file gains a column.\n" +
			"Plain text, a sentence to a line, is tokenised. --json gives probabilities, and --k alternatives.\n" +
			"--to jsonl gives a line for each document, with offsets into its text. An open pipe is answered as its lines come.",
		Example: `  echo "The old man the boats." | trellis predict out/chunker --k 3`,
		Args:    cobra.RangeArgs(1, 2),
	}
	options := inputFlags(cmd)
	cmd.Flags().IntVar(&k, "k", 1, fmt.Sprintf("list the `n` best answers for each sentence, up to %d, with their probabilities", model.MostAnswers))
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON array with an analysis for each sentence")
	documents := addDocumentFlags(cmd)
	annotation := addAnnotationFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := documents.check(cmd); err != nil {
			return err
		}
		if k < 1 || k > model.MostAnswers {
			return usageError{fmt.Errorf("--k must be at least 1, and the limit is %d", model.MostAnswers)}
		}
		m, err := annotation.open(cmd, args[0])
		if err != nil {
			return err
		}
		task := m.Run.Task
		if options.Task != "" && options.Task != task {
			return fmt.Errorf("the model in %s does the task %s, not %s", args[0], task, options.Task)
		}
		if documents.asked() {
			return documents.write(cmd, m, append(args, "-")[1], *options)
		}
		options.Task = task
		options.Tokeniser = cmp.Or(options.Tokeniser, m.Run.Tokeniser)
		reader, err := corpus.Open(append(args, "-")[1], *options)
		if err != nil {
			return err
		}
		defer reader.Close()
		out := cmd.OutOrStdout() // Unbuffered, as the writer of a pipe may be waiting for each answer.
		switch {
		case annotation.uncertain > 0:
			err = annotation.writeUncertain(cmd, out, m, reader)
		case asJSON:
			err = predict.WriteAnalyses(cmd.Context(), out, m, reader, k)
		case k > 1:
			err = predict.WriteAlternatives(cmd.Context(), out, m, reader, k)
		default:
			err = predict.WritePredictions(cmd.Context(), out, m, reader)
		}
		for _, note := range slices.Concat(reader.Notes(), m.Notes()) {
			fmt.Fprintln(cmd.ErrOrStderr(), note)
		}
		return err
	}
	return cmd
}
