package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/model/lm"
	"github.com/trellis/trellis/lib/preset"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/store"
	"github.com/trellis/trellis/lib/train"
)

type trainFlags struct {
	data, train, dev, test, out string
	input                       *corpus.Options
	profile                     *model.Profile
	seed                        uint64
	settings                    []string
	resume, overwrite, asJSON   bool
}

func trainCommand() *cobra.Command {
	var f trainFlags
	cmd := &cobra.Command{
		Use:   "train PRESET (--data NAME | --train FILE [--dev FILE] [--test FILE]) --out DIR",
		Short: "Train a preset, and save its model and result.json in a folder",
		Long: "Train a preset. 'trellis models' lists them, and 'trellis models PRESET' its settings.\n" +
			"Ctrl-C saves a checkpoint; the same command with --resume then gives the model of an unbroken run.",
		Example: "  trellis train bilstm --data conll2000 --set loss=sll --profile quick --out out/chunker",
		Args:    cobra.ExactArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return f.run(cmd, args[0]) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.data, "data", "", "a corpus of 'trellis data list', by `name`")
	flags.StringVar(&f.train, "train", "", "your own training `file`")
	flags.StringVar(&f.dev, "dev", "", "the `file` that chooses the best epoch (default: every 20th training sentence)")
	flags.StringVar(&f.test, "test", "", "the `file` that is scored once, at the end")
	flags.StringVar(&f.out, "out", "", "the `folder` for the run")
	flags.Uint64Var(&f.seed, "seed", 1, "the seed of every random choice")
	flags.StringArrayVar(&f.settings, "set", nil, "change a setting, as `key=value`; may be repeated")
	flags.BoolVar(&f.resume, "resume", false, "go on with the run in the folder")
	flags.BoolVar(&f.overwrite, "overwrite", false, "replace the run in the folder")
	flags.BoolVar(&f.asJSON, "json", false, "print the result as JSON")
	f.input, f.profile = inputFlags(cmd), profileFlag(cmd, model.Standard)
	cobra.CheckErr(cmd.MarkFlagRequired("out"))
	cmd.MarkFlagsOneRequired("data", "train")
	for _, own := range []string{"train", "dev", "test"} {
		cmd.MarkFlagsMutuallyExclusive("data", own)
	}
	cmd.MarkFlagsMutuallyExclusive("resume", "overwrite")
	return cmd
}

// profileFlag adds --profile.
func profileFlag(cmd *cobra.Command, profile model.Profile) *model.Profile {
	cmd.Flags().Func("profile", "the `size` of a run: quick, standard or paper (default "+string(profile)+")", func(name string) (err error) {
		profile, err = model.ParseProfile(name)
		return err
	})
	return &profile
}

func (f trainFlags) run(cmd *cobra.Command, name string) error {
	p, err := preset.Find(name)
	if err != nil {
		return usageError{err}
	}
	recipe, err := p.Recipe(*f.profile, f.seed, f.settings...)
	if err != nil {
		return usageError{err}
	}
	if f.input.Task = cmp.Or(f.input.Task, p.Task); p.Task != "" && f.input.Task != p.Task {
		return usageError{fmt.Errorf("%s learns the task %s, not %s", name, p.Task, f.input.Task)}
	}
	c, err := f.corpus(cmd, p)
	if err != nil {
		return err
	}
	existing := store.Refuse
	if f.resume {
		existing = store.Resume
	} else if f.overwrite {
		existing = store.Overwrite
	}
	m, err := store.TrainInto(cmd.Context(), f.out, existing, recipe, c, cmd.ErrOrStderr())
	if errors.Is(err, train.ErrInterrupted) {
		return fmt.Errorf("%w, and saved in %s: repeat the command with --resume to go on", err, f.out)
	}
	if err != nil {
		return err
	}
	if f.asJSON {
		return writeJSON(cmd.OutOrStdout(), m.Record())
	}
	printRun(cmd.OutOrStdout(), *m.Record(), f.out)
	return nil
}

func (f trainFlags) corpus(cmd *cobra.Command, p preset.Preset) (*corpus.Corpus, error) {
	switch unlabelled := p.Family == "lm"; {
	case unlabelled && f.data == "text":
		return lm.Text(cmd.Context(), cmd.ErrOrStderr())
	case f.data != "":
		return data.Load(cmd.Context(), f.data, f.input.Task, cmd.ErrOrStderr())
	case unlabelled:
		return lm.FromFiles(f.train, f.dev, f.test, *f.input)
	default:
		return corpus.FromFiles(f.train, f.dev, f.test, *f.input)
	}
}

func printRun(w io.Writer, run result.Run, dir string) {
	if run.Synthetic {
		run.Corpus += " (synthetic)"
	}
	fmt.Fprintf(w, "%s on %s, device %s: %.0f s, %.0f tokens/s, best epoch %d of %d\n",
		run.Name, run.Corpus, run.Device, run.Seconds, run.TrainTokensPerSecond, run.BestEpoch, run.Curve[len(run.Curve)-1].Epoch)
	if run.Dev.Measure != "" {
		fmt.Fprintln(w, "dev ", run.Dev)
	}
	if run.Test.Measure != "" {
		fmt.Fprintln(w, "test", run.Test)
	}
	fmt.Fprintln(w, "saved in", dir)
}
