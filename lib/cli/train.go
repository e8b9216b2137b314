package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/model/lm"
	"github.com/trellis/trellis/lib/preset"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/store"
	"github.com/trellis/trellis/lib/task"
	"github.com/trellis/trellis/lib/train"
)

type trainFlags struct {
	data, out, from           string
	paths                     corpus.Paths
	input                     *corpus.Options
	profile                   *model.Profile
	seed                      uint64
	settings                  []string
	resume, overwrite, asJSON bool
}

func trainCommand() *cobra.Command {
	var f trainFlags
	cmd := &cobra.Command{
		Use:   "train (PRESET | --from DIR) (--data NAME | --train FILE... [--dev FILE...] [--test FILE...]) --out DIR",
		Short: "Train a preset, and save its model and result.json in a folder",
		Long: "Train a preset. 'trellis models' lists them, and 'trellis models PRESET' its settings.\n" +
			"Ctrl-C saves a checkpoint; the same command with --resume then gives the model of an unbroken run.",
		Example: "  trellis train bilstm --data conll2000 --set loss=sll --profile quick --out out/chunker\n" +
			"  trellis train --from out/chunker --train mine.conll --set epochs=20 --out out/mine",
		Args: cobra.MaximumNArgs(1),
		RunE: f.run,
	}
	flags := cmd.Flags()
	f.corpusFlags(cmd, "the best epoch", "that is scored once, at the end")
	flags.StringVar(&f.out, "out", "", "the `folder` for the run")
	flags.StringVar(&f.from, "from", "", "go on from the model in this `folder`, adding the data's words and labels to its own")
	flags.Uint64Var(&f.seed, "seed", 1, "the seed of every random choice")
	flags.StringArrayVar(&f.settings, "set", nil, "change a setting, as `key=value`; may be repeated")
	flags.BoolVar(&f.resume, "resume", false, "go on with the run in the folder")
	flags.BoolVar(&f.overwrite, "overwrite", false, "replace the run in the folder, once the new model is whole")
	flags.BoolVar(&f.asJSON, "json", false, "print the result as JSON")
	f.input, f.profile = inputFlags(cmd), profileFlag(cmd, model.Standard)
	cobra.CheckErr(cmd.MarkFlagRequired("out"))
	cmd.MarkFlagsMutuallyExclusive("resume", "overwrite")
	cmd.MarkFlagsMutuallyExclusive("from", "profile")
	return cmd
}

// corpusFlags adds the flags that name a corpus. Their help says what dev chooses, and what test is for.
func (f *trainFlags) corpusFlags(cmd *cobra.Command, chosen, tested string) {
	flags := cmd.Flags()
	flags.StringVar(&f.data, "data", "", "a corpus of 'trellis data list', by `name`")
	flags.StringArrayVar(&f.paths.Train, "train", nil, "your own training `file`; repeat it, or --dev or --test, to join several")
	flags.StringArrayVar(&f.paths.Dev, "dev", nil, "the `file` that chooses "+chosen+" (default: a twentieth of the training set, held out)")
	flags.StringArrayVar(&f.paths.Test, "test", nil, "the `file` "+tested)
	cmd.MarkFlagsOneRequired("data", "train")
	for _, own := range []string{"train", "dev", "test"} {
		cmd.MarkFlagsMutuallyExclusive("data", own)
	}
}

// profileFlag adds --profile.
func profileFlag(cmd *cobra.Command, profile model.Profile) *model.Profile {
	cmd.Flags().Func("profile", "the `size` of a run: quick, standard or paper (default "+string(profile)+")", func(name string) (err error) {
		profile, err = model.ParseProfile(name)
		return err
	})
	return &profile
}

// recipe is that of the preset among the arguments, or the one that goes on from a saved model.
func (f trainFlags) recipe(args []string) (model.Recipe, error) {
	if (f.from == "") == (len(args) == 0) {
		return model.Recipe{}, usageError{errors.New("give either a preset, which 'trellis models' lists, or --from and a saved model")}
	}
	if err := refuseRepeatedKeys("--set", f.settings); err != nil {
		return model.Recipe{}, usageError{err}
	}
	if f.from != "" {
		return f.fineTune()
	}
	p, err := preset.Find(args[0])
	if err != nil {
		return model.Recipe{}, usageError{err}
	}
	recipe, err := p.Recipe(*f.profile, f.seed, f.settings...)
	if err != nil && !f.resume { // An earlier release may have begun the run with a setting that is now refused.
		return recipe, usageError{err}
	}
	return recipe, nil
}

func (f trainFlags) fineTune() (model.Recipe, error) {
	base, err := store.Open(f.from)
	if err != nil {
		return model.Recipe{}, err
	}
	recipe := base.FineTune()
	recipe.Seed = f.seed
	if err := recipe.Set(f.settings...); err != nil {
		return recipe, usageError{err}
	}
	if recipe.Layer() == "" {
		f.input.Task = cmp.Or(f.input.Task, base.Run.Task)
	}
	return recipe, nil
}

func (f *trainFlags) run(cmd *cobra.Command, args []string) error {
	recipe, err := f.recipe(args)
	if err != nil {
		return err
	}
	c, err := f.corpus(cmd, recipe)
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
		flag := "--resume"
		if f.overwrite {
			flag = "--resume in the place of --overwrite"
		}
		return fmt.Errorf("%w, and saved in %s: repeat the command with %s to go on", err, f.out, flag)
	}
	if err != nil {
		return err
	}
	if f.asJSON {
		return writeJSON(cmd.OutOrStdout(), m.Run)
	}
	printRun(cmd.OutOrStdout(), m.Run, f.out)
	return nil
}

func (f trainFlags) corpus(cmd *cobra.Command, recipe model.Recipe) (*corpus.Corpus, error) {
	unlabelled := recipe.Layer() == task.Ranking // A language model reads the words of any corpus.
	if layer := recipe.Layer(); layer != "" && !unlabelled {
		if f.input.Task != "" && f.input.Task != layer {
			return nil, usageError{fmt.Errorf("%s learns the task %s, not %s", recipe.Preset, layer, f.input.Task)}
		}
		f.input.Task = layer
	}
	for _, paths := range []*[]string{&f.paths.Dev, &f.paths.Test} { // --dev "" gives no file.
		*paths = slices.DeleteFunc(slices.Clone(*paths), func(path string) bool { return path == "" })
	}
	switch {
	case unlabelled && f.data == "text":
		return lm.Text(cmd.Context(), cmd.ErrOrStderr())
	case f.data != "":
		return data.Load(cmd.Context(), f.data, f.input.Task, cmd.ErrOrStderr())
	case unlabelled:
		return lm.FromPaths(f.paths, *f.input)
	default:
		return corpus.FromPaths(f.paths, *f.input)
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
	if run.Untagged.Dev.Measure != "" {
		fmt.Fprintln(w, "Those are with the corpus's own POS tags. With guessed ones, as on plain text:")
		fmt.Fprintln(w, "dev ", run.Untagged.Dev)
	}
	if run.Untagged.Test.Measure != "" {
		fmt.Fprintln(w, "test", run.Untagged.Test)
	}
	fmt.Fprintln(w, "saved in", dir)
}
