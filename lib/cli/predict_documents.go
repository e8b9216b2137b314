package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/predict"
)

// documentFlags are the flags of predict that ask for a line of JSON for each document.
type documentFlags struct {
	to        string
	marginals bool
}

func addDocumentFlags(cmd *cobra.Command) *documentFlags {
	f := &documentFlags{}
	cmd.Flags().StringVar(&f.to, "to", "", "write this `format`: jsonl reads raw text, a folder or JSONL, and writes a line a document, with offsets")
	cmd.Flags().BoolVar(&f.marginals, "marginals", false, "with --to jsonl, give each word the probability of every tag or head")
	return f
}

func (f *documentFlags) asked() bool { return f.to == "jsonl" }

// check refuses a flag that would do nothing.
func (f *documentFlags) check(cmd *cobra.Command) (err error) {
	switch {
	case f.asked():
		cmd.Flags().Visit(func(flag *pflag.Flag) {
			if !slices.Contains([]string{"to", "marginals", "format", "encoding", "task"}, flag.Name) {
				err = usageError{fmt.Errorf("--%s does not go with --to jsonl", flag.Name)}
			}
		})
	case f.to != "":
		err = usageError{fmt.Errorf("--to takes jsonl, not %q", f.to)}
	case f.marginals:
		err = usageError{errors.New("--marginals is for --to jsonl; --json always has them")}
	}
	return err
}

func (f *documentFlags) write(cmd *cobra.Command, m *model.Model, path string, input corpus.Options) error {
	options := predict.Options{Format: input.Format, Encoding: input.Encoding, Marginals: f.marginals}
	err := predict.WriteDocuments(cmd.Context(), cmd.OutOrStdout(), m, path, options)
	for _, note := range m.Notes() {
		fmt.Fprintln(cmd.ErrOrStderr(), note)
	}
	return err
}
