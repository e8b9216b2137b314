package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trellis/trellis/internal/output"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/study"
	"github.com/trellis/trellis/lib/view"
)

type sweepFlags struct {
	trainFlags
	experimentFlags
	runner study.Runner
	axes   []string
}

func sweepCommand() *cobra.Command {
	var f sweepFlags
	cmd := &cobra.Command{
		Use:   "sweep PRESET... (--data NAME | --train FILE... [--dev FILE...] [--test FILE...]) --grid KEY=A,B...",
		Short: "Train a grid of settings and seeds, and choose among them by the dev score",
		Long: "Train every combination of the settings' values that your store lacks, rank them by their mean dev score, and chart them.\n" +
			"Only the best one's test score is shown.\n" +
			"With several presets, --folds, --shares or --compare it is an experiment, and gives a table of test scores with significance.",
		Example: "  trellis sweep bilstm --data conll2000 --profile quick --grid hidden=50,100 --grid loss=wll,sll --seeds 3\n" +
			"  trellis sweep window --data ewt --grid 'features=none;caps;caps,suffix' --slurm\n" +
			"  trellis sweep linear-crf bilstm-crf --train mine.conll --folds 5 --shares 0.25,0.5,1",
		RunE: func(cmd *cobra.Command, _ []string) error { return f.sweep(cmd) },
	}
	flags := cmd.Flags()
	f.corpusFlags(cmd, "the epoch and the settings", "that the chosen settings are scored on")
	flags.StringArrayVar(&f.axes, "grid", nil, "a setting's values, as `key=a,b`, or as key=a;b if they hold commas; may be repeated")
	flags.StringArrayVar(&f.settings, "set", nil, "change a setting in every run, as `key=value`; may be repeated")
	flags.IntVar(&f.runner.Seeds, "seeds", 1, "seeds for each combination")
	flags.StringVar(&f.out, "out", filepath.Join("out", "sweep"), "the `folder` for index.html, and sweep.json or the table's files")
	flags.BoolVar(&f.asJSON, "json", false, "print the result as JSON")
	f.input, f.profile = inputFlags(cmd), profileFlag(cmd, model.Standard)
	f.add(cmd)
	dispatchFlags(cmd, &f.runner.Dispatch)
	return cmd
}

func (f *sweepFlags) grid(name string) (study.Grid, error) {
	grid := study.Grid{Preset: name, Settings: append([]string{}, f.settings...), Axes: []study.Axis{}}
	for _, text := range f.axes {
		key, list, _ := strings.Cut(text, "=")
		axis, separator := study.Axis{Key: strings.TrimSpace(key)}, ","
		if strings.Contains(list, ";") {
			separator = ";"
		}
		for value := range strings.SplitSeq(list, separator) {
			axis.Values = append(axis.Values, strings.TrimSpace(value))
		}
		if slices.Contains(axis.Values, "") {
			return grid, fmt.Errorf("--grid %s lacks a value: write key=a,b", text)
		}
		grid.Axes = append(grid.Axes, axis)
	}
	switch {
	case f.runner.Seeds < 1:
		return grid, errors.New("--seeds must be at least 1")
	case slices.Contains(slices.Concat(f.paths.Train, f.paths.Dev, f.paths.Test), "-"):
		return grid, errors.New("each run reads the files anew, so a sweep cannot read standard input")
	}
	return grid, cmp.Or(refuseRepeatedKeys("--set", f.settings), grid.Check())
}

func (f *sweepFlags) sweep(cmd *cobra.Command) error {
	grid, err := f.grid(f.presets[0])
	if err != nil {
		return usageError{err}
	}
	if err := completeDispatch(&f.runner.Dispatch); err != nil {
		return err
	}
	f.runner.Profile = *f.profile
	f.runner.Log = cmd.ErrOrStderr()
	if f.asked() {
		return f.runExperiment(cmd, grid)
	}
	recipe, err := grid.First()
	if err != nil {
		return err
	}
	record, page := filepath.Join(f.out, "sweep.json"), filepath.Join(f.out, "index.html")
	if err := cmp.Or(output.Sweep.Check(record), output.Page.Check(page)); err != nil {
		return err
	}
	c, err := f.corpus(cmd, recipe)
	if err != nil {
		return err
	}
	sweep, err := f.runner.Sweep(cmd.Context(), grid, c)
	if err != nil {
		return unlessDispatched(err)
	}
	if f.asJSON {
		err = writeJSON(cmd.OutOrStdout(), sweep)
	} else {
		_, err = fmt.Fprintln(cmd.OutOrStdout(), sweep.Summary())
	}
	if err != nil {
		return err
	}
	if err := output.Sweep.Write(record, func(w io.Writer) error { return writeJSON(w, sweep) }); err != nil {
		return err
	}
	if err := (view.Site{Dir: f.out}).WritePage(cmd.Context(), "index", sweep.Page()); err != nil {
		return err
	}
	fmt.Fprintln(cmd.ErrOrStderr(), "The charts are in", page)
	return nil
}
