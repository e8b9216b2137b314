package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/internal/output"
	"github.com/trellis/trellis/lib/study"
	"github.com/trellis/trellis/lib/task"
	"github.com/trellis/trellis/lib/view"
)

// experimentFlags are those that make a sweep compare models by their test scores.
type experimentFlags struct {
	file    string
	presets []string
	compare bool
	folds   int
	shares  []float64
}

func (f *experimentFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.compare, "compare", false, "give a table of test scores; several presets, --folds and --shares imply it")
	flags.IntVar(&f.folds, "folds", 0, "cross-validate over `k` folds of the training set, by document")
	flags.Float64SliceVar(&f.shares, "shares", nil, "train on each of these `shares` of the training sentences, as in 0.1,0.5,1")
	flags.StringVar(&f.file, "file", "", "read the presets and flags from this `file`, one a line, as in 'folds: 5'")
	cmd.Args = func(cmd *cobra.Command, args []string) error { // It runs before the flags are checked.
		f.presets = args
		if err := f.readFile(cmd); err != nil {
			return usageError{err}
		}
		if len(f.presets) == 0 {
			return usageError{errors.New("name a preset, or give --file")}
		}
		return nil
	}
}

func (f *experimentFlags) asked() bool {
	return f.compare || len(f.presets) > 1 || f.folds != 0 || f.shares != nil
}

// readFile sets the flags that the file has. Its paths are from its own folder.
func (f *experimentFlags) readFile(cmd *cobra.Command) error {
	if f.file == "" {
		return nil
	}
	text, err := os.ReadFile(f.file)
	if err != nil {
		return err
	}
	for i, line := range strings.Split(string(text), "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		name, value, _ := strings.Cut(line, ":")
		name = strings.TrimSpace(name)
		value = strings.TrimSpace(value)
		if slices.Contains([]string{"train", "dev", "test", "out"}, name) && !filepath.IsAbs(value) {
			value = filepath.Join(filepath.Dir(f.file), value)
		}
		if name == "presets" {
			f.presets = append(f.presets, strings.Fields(strings.ReplaceAll(value, ",", " "))...)
		} else if err := cmd.Flags().Set(name, value); err != nil {
			return fmt.Errorf("%s:%d: %w. A line is 'presets: A B', or a flag of sweep, as in 'folds: 5'", f.file, i+1, err)
		}
	}
	return nil
}

// tableFormats are those in which an experiment's table is saved beside its page.
var tableFormats = []string{"json", "csv", "tex"}

// checkTableFiles fails if the folder has such files, and they are not of an earlier experiment.
func checkTableFiles(dir string) error {
	for _, format := range tableFormats {
		path := filepath.Join(dir, "table."+format)
		if _, err := os.Stat(path); err != nil {
			continue
		}
		if format == "json" {
			return output.Table.Check(path)
		}
		return output.Foreign(path)
	}
	return nil
}

func (f *sweepFlags) runExperiment(cmd *cobra.Command, first study.Grid) error {
	e := study.Experiment{Presets: f.presets, Settings: first.Settings, Axes: first.Axes, Folds: f.folds, Shares: f.shares}
	if err := e.Check(); err != nil {
		return usageError{err}
	}
	recipe, err := first.First()
	switch {
	case err != nil:
		return err
	case recipe.Layer() == task.Ranking:
		return usageError{errors.New("a language model has no test score to compare")}
	case f.folds > 0 && f.paths.Test != nil:
		return usageError{errors.New("with --folds each fold is the test set in turn, so leave out --test")}
	}
	page := filepath.Join(f.out, "index.html")
	if err := errors.Join(checkTableFiles(f.out), output.Page.Check(page)); err != nil {
		return err
	}
	c, err := f.corpus(cmd, recipe)
	if err != nil {
		return err
	}
	table, err := f.runner.Compare(cmd.Context(), e, c)
	if err != nil {
		return unlessDispatched(err)
	}
	shown := "text"
	if f.asJSON {
		shown = "json"
	}
	if err := view.WriteTable(cmd.OutOrStdout(), table, shown); err != nil {
		return err
	}
	for _, format := range tableFormats {
		if err := cache.Write(filepath.Join(f.out, "table."+format), func(w io.Writer) error { return view.WriteTable(w, table, format) }); err != nil {
			return err
		}
	}
	if err := (view.Site{Dir: f.out}).WritePage(cmd.Context(), "index", study.ExperimentPage(table)); err != nil {
		return err
	}
	fmt.Fprintln(cmd.ErrOrStderr(), "The charts are in", page+", beside table.csv, table.tex and table.json")
	return nil
}
