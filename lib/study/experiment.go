package study

import (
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

// Table is the experiment on a corpus, as a table that [Runner.Run] takes.
func (e Experiment) Table(c *corpus.Corpus) (t Table, err error) {
	if err := e.Check(); err != nil {
		return t, err
	}
	t = Table{Name: "experiment", Title: strings.Join(e.Presets, ", ") + " on " + c.Name, Varies: e.varies()}
	if t.splits, err = e.splits(c); err != nil {
		return t, err
	}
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
			cell := Cell{Trial: Trial{preset, strings.Join(point, " "), 1}, exact: slices.Concat(e.Settings, point)}
			t.Rows = append(t.Rows, Row{Name: name, Cells: slices.Repeat([]Cell{cell}, len(t.Columns))})
		}
	}
	baseline := t.Rows[0].Name
	for _, column := range t.Columns {
		for _, row := range t.Rows[1:] {
			claim := Claim{Text: row.Name + " beats " + baseline, Column: column.Name, Better: row.Name, Worse: baseline}
			if row.Cells[0].Preset != e.Presets[0] { // Within a preset, the rows' names have all that differs.
				claim.About = t.Varies
			}
			t.Claims = append(t.Claims, claim)
		}
	}
	if len(e.Settings) > 0 {
		t.Notes = append(t.Notes, "Every run has "+strings.Join(e.Settings, " ")+".")
	}
	if e.Folds > 0 {
		t.Notes = append(t.Notes, c.Name+": "+t.splits[0].Notes[0]+".")
	}
	return t, nil
}

// varies has the keys of the settings that the experiment varies.
func (e Experiment) varies() string {
	var keys []string
	if len(e.Presets) > 1 {
		keys = append(keys, "preset")
	}
	for _, axis := range e.Axes {
		keys = append(keys, strings.ToLower(axis.Key))
	}
	return strings.Join(keys, " ")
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
	t, err := e.Table(c)
	if err != nil {
		return result.Table{}, err
	}
	return r.Run(ctx, t)
}
