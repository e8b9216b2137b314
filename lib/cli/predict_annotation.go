package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/predict"
	"github.com/trellis/trellis/lib/store"
)

// annotationFlags are the flags of predict that serve an annotator.
type annotationFlags struct {
	keep      bool
	uncertain int
	tool      corpus.Format
}

func addAnnotationFlags(cmd *cobra.Command) *annotationFlags {
	f := &annotationFlags{}
	flags := cmd.Flags()
	flags.BoolVar(&f.keep, "keep", false, "keep the file's own annotation, and predict the best of what it leaves open with ? or A|B")
	flags.IntVar(&f.uncertain, "uncertain", 0, "write only the `n` sentences whose structure has the highest entropy")
	flags.Func("for", "with --uncertain, the `format` that your annotation tool imports, such as doccano or conllu", func(name string) (err error) {
		f.tool, err = corpus.ParseFormat(name)
		return err
	})
	cmd.MarkFlagsMutuallyExclusive("uncertain", "json")
	cmd.MarkFlagsMutuallyExclusive("uncertain", "k")
	return f
}

// open gives the model in a folder, under constraints if they are asked for.
func (f *annotationFlags) open(cmd *cobra.Command, dir string) (*model.Model, error) {
	switch {
	case cmd.Flags().Changed("uncertain") && f.uncertain < 1:
		return nil, usageError{errors.New("--uncertain must be at least 1")}
	case f.tool != "" && f.uncertain == 0:
		return nil, usageError{errors.New("--for needs --uncertain")}
	}
	m, err := store.Open(dir)
	if err != nil || !f.keep {
		return m, err
	}
	return m.Keeping()
}

func (f *annotationFlags) writeUncertain(cmd *cobra.Command, w io.Writer, m *model.Model, r *corpus.Reader) error {
	entropies, err := predict.WriteUncertain(cmd.Context(), w, m, r, f.uncertain, f.tool)
	if err == nil && len(entropies) > 0 {
		fmt.Fprintf(cmd.ErrOrStderr(), "sentences chosen: %d, with entropies from %.2f down to %.2f nats\n", len(entropies), entropies[0], entropies[len(entropies)-1])
	}
	return err
}
