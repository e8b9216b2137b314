package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/preset"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/task"
)

type modelsFlags struct {
	profile  *model.Profile
	settings []string
	task     corpus.Task
	asJSON   bool
}

func modelsCommand() *cobra.Command {
	var f modelsFlags
	cmd := &cobra.Command{
		Use:   "models [PRESET]",
		Short: "List the presets, or show the parts and settings of one",
		Long: "With a PRESET, print its tree of parts with their sizes, and the settings that it reads. Nothing is trained or downloaded:\n" +
			"the weights are counted for the corpus toy, and a real corpus has more words, features and labels.",
		Example: "  trellis models biaffine --profile paper --set encoder=gru",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch flags := cmd.Flags(); {
			case len(args) == 1:
				return f.show(cmd.Context(), cmd.OutOrStdout(), args[0])
			case flags.Changed("set") || flags.Changed("profile") || flags.Changed("task"):
				return usageError{errors.New("--set, --profile and --task need a preset")}
			}
			return f.list(cmd.OutOrStdout())
		},
	}
	f.profile = profileFlag(cmd, model.Standard)
	cmd.Flags().StringArrayVar(&f.settings, "set", nil, "change a setting, as `key=value`; may be repeated")
	cmd.Flags().Func("task", "the `task` that a tagger is sized for (default chunk)", func(name string) (err error) {
		f.task, err = corpus.ParseTask(name)
		return err
	})
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "print JSON")
	return cmd
}

func (f modelsFlags) list(w io.Writer) error {
	if f.asJSON {
		return writeJSON(w, preset.List())
	}
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, p := range preset.List() {
		fmt.Fprintf(out, "%s\t%s\t%s\n", p.Name, p.Family, p.Summary)
	}
	return out.Flush()
}

// A sketch is a preset with the user's settings, built for a corpus but not trained.
type sketch struct {
	preset.Preset
	Profile   model.Profile `json:"profile"`
	Corpus    string        `json:"corpus"`
	SizedFor  corpus.Task   `json:"sized_for"`
	Synthetic bool          `json:"synthetic"`
	Weights   int           `json:"weights"`
	Tree      result.Part   `json:"tree"`
}

func (f modelsFlags) sketch(ctx context.Context, name string) (s sketch, err error) {
	s.Preset, err = preset.Find(name)
	if err != nil {
		return s, usageError{err}
	}
	if err := refuseRepeatedKeys("--set", f.settings); err != nil {
		return s, usageError{err}
	}
	recipe, err := s.Recipe(*f.profile, 1, f.settings...)
	if err != nil {
		return s, usageError{err}
	}
	if layer := recipe.Layer(); layer != "" && layer != task.Ranking {
		if f.task != "" && f.task != layer {
			return s, usageError{fmt.Errorf("%s learns the task %s, not %s", name, layer, f.task)}
		}
		f.task = layer
	}
	toy, err := data.Load(ctx, "toy", f.task, io.Discard)
	if err != nil {
		return s, err
	}
	s.Tree, err = recipe.Sketch(ctx, toy)
	s.Settings = recipe.Describe()
	s.Profile = recipe.Profile
	s.Corpus = toy.Name
	s.SizedFor = cmp.Or(recipe.Layer(), toy.Task)
	s.Synthetic = toy.Synthetic
	s.Weights = s.Tree.AllWeights()
	return s, err
}

func (f modelsFlags) show(ctx context.Context, w io.Writer, name string) error {
	s, err := f.sketch(ctx, name)
	if err != nil {
		return err
	}
	if f.asJSON {
		return writeJSON(w, []sketch{s})
	}
	fmt.Fprintf(w, "%s  %s  %s\n\n%s\n\n", s.Name, s.Family, s.Summary, s.Tree)
	fmt.Fprintf(w, "%d weights in all, for the task %s on %s (synthetic). A real corpus has more words, features and labels.\n", s.Weights, s.SizedFor, s.Corpus)
	fmt.Fprintf(w, "\nSettings at the %s profile, for --set:\n", s.Profile)
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, setting := range s.Settings {
		if setting.Choices != nil {
			setting.Help += " (" + strings.Join(setting.Choices, ", ") + ")"
		}
		fmt.Fprintf(out, "  %s\t%s\n", setting.Setting, setting.Help)
	}
	return out.Flush()
}
