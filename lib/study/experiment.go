package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/result"
)

// An Experiment compares models on one corpus by their test scores. Each preset with each combination of the axes'
// values is a row of its table, and each share of the data is a column. The first row is the baseline.
type Experiment struct {
	Presets  []string
	Settings []string // that all rows share
	Axes     []Axis
	Folds    int       // for cross-validation by document; 0 scores the corpus's test set
	Shares   []float64 // of the training sentences, up to 1; nil for all of them
}

// Check finds a mistake in the plan.
func (e Experiment) Check() error {
	switch {
	case len(e.Presets) == 0:
		return errors.New("an experiment needs a preset")
	case e.Folds < 0 || e.Folds == 1:
		return errors.New("cross-validation needs at least 2 folds")
	}
	for i, share := range e.Shares {
		if inRange := share > 0 && share <= 1; !inRange || slices.Contains(e.Shares[:i], share) {
			return fmt.Errorf("the share %v is given twice, or is not above 0 and at most 1", share)
		}
	}
	var first model.Recipe
	for i, name := range e.Presets {
		recipe, err := e.grid(name).First()
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", name, err)
		case slices.Contains(e.Presets[:i], name):
			return fmt.Errorf("the preset %s is given twice", name)
		case i == 0:
			first = recipe
		case recipe.Layer() != first.Layer():
			return fmt.Errorf("%s and %s do different tasks", e.Presets[0], name)
		}
	}
	return nil
}

func (e Experiment) grid(preset string) Grid { return Grid{preset, e.Settings, e.Axes} }

func (e Experiment) shares() []float64 {
	if len(e.Shares) == 0 {
		return []float64{1}
	}
	return slices.Sorted(slices.Values(e.Shares))
}

// table is the experiment's plan for a corpus, and the settings of each row.
func (e Experiment) table(c *corpus.Corpus, seeds int) (t Table, settings [][]string) {
	t = Table{Name: "experiment", Title: strings.Join(e.Presets, ", ") + " on " + c.Name, folds: e.Folds, own: true}
	for _, share := range e.shares() {
		column := Column{Name: "All the data", Corpus: c.Name, Task: c.Task}
		if share < 1 {
			column.Name = fmt.Sprintf("%.4g%% of the data", 100*share)
			column.share = share
		}
		t.Columns = append(t.Columns, column)
	}
	for _, preset := range e.Presets {
		for _, point := range e.grid(preset).points() {
			name := strings.Join(append([]string{preset}, point...), " ")
			cell := Cell{Trial: Trial{preset, strings.Join(point, " "), seeds}}
			t.Rows = append(t.Rows, Row{Name: name, Cells: slices.Repeat([]Cell{cell}, len(t.Columns))})
			settings = append(settings, slices.Concat(e.Settings, point))
		}
	}
	baseline := t.Rows[0].Name
	for _, column := range t.Columns {
		for _, row := range t.Rows[1:] {
			t.Claims = append(t.Claims, Claim{Text: row.Name + " beats " + baseline, Column: column.Name, Better: row.Name, Worse: baseline})
		}
	}
	if len(e.Settings) > 0 {
		t.Notes = append(t.Notes, "Every run has "+strings.Join(e.Settings, " ")+".")
	}
	return t, settings
}

// splits gives the corpus of each fold, or else the corpus itself.
func (e Experiment) splits(c *corpus.Corpus) ([]*corpus.Corpus, error) {
	switch {
	case e.Folds > 0:
		return c.Folds(e.Folds)
	case len(c.Test) == 0:
		return nil, fmt.Errorf("%s has no test set: give one, or ask for folds", c.Name)
	}
	return []*corpus.Corpus{c}, nil
}

// Compare trains what the store lacks of an experiment, and gives its table, with each row tested against the first.
// A cell whose runs fail is left empty, with a note; if all fail, so does Compare.
func (r *Runner) Compare(ctx context.Context, e Experiment, c *corpus.Corpus) (result.Table, error) {
	if err := e.Check(); err != nil {
		return result.Table{}, err
	}
	splits, err := e.splits(c)
	if err != nil {
		return result.Table{}, err
	}
	seeds := cmp.Or(r.Seeds, 1)
	t, settings := e.table(c, seeds)
	t.Notes = append(t.Notes, fmt.Sprintf("The runs are at the %s profile.", r.Profile))
	if e.Folds > 0 {
		t.Notes = append(t.Notes, c.Name+": "+splits[0].Notes[0]+".")
	}
	var tasks []task
	for column, share := range e.shares() {
		for _, split := range splits {
			part := split.Share(share)
			for row := range t.Rows {
				tasks = append(tasks, task{Key: t.Key(row, column), given: &inputs{settings: settings[row], corpus: part}, seeds: seeds})
			}
		}
	}
	runs := map[Key][]result.Run{} // fold by fold, and in each seed by seed
	var failure error
	err = r.perform(ctx, tasks, func(done task, own []result.Run, err error) error {
		runs[done.Key] = append(runs[done.Key], own...)
		if err != nil {
			t.Notes = append(t.Notes, fmt.Sprintf("%s: %v.", done, err))
		}
		if !errors.Is(err, errNotStored) {
			failure = cmp.Or(failure, err)
		}
		return nil
	})
	if err != nil {
		return result.Table{}, err
	}
	figures := Figures{}
	for key, own := range runs {
		if len(own) == len(splits)*seeds {
			figures[key] = result.FigureOf(own...)
		}
	}
	if len(figures) == 0 && failure != nil {
		return result.Table{}, fmt.Errorf("every cell failed; the first with: %w", failure)
	}
	return t.Fill(nil, figures)
}
