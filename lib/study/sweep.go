package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/preset"
	"github.com/trellis/trellis/lib/result"
)

// A Grid is a preset with every combination of some settings' values.
type Grid struct {
	Preset   string   `json:"preset"`
	Settings []string `json:"settings"` // that all points share, such as "epochs=5"
	Axes     []Axis   `json:"axes"`
}

// An Axis is a setting, and the values to try.
type Axis struct {
	Key    string   `json:"key"`
	Values []string `json:"values"`
}

// A Sweep is what a Grid scored. Only the point that dev chose shows its test score, so that no other is chosen by it.
type Sweep struct {
	FormatVersion int `json:"format_version"`
	Grid
	Profile   model.Profile  `json:"profile"`
	Corpus    string         `json:"corpus"`
	Synthetic bool           `json:"synthetic"`
	Measure   metric.Measure `json:"measure"`
	Points    []Point        `json:"points"`        // by falling dev score, and then those that have none
	Test      Sample         `json:"test,omitzero"` // of the first point; zero without a test set, and while any point is unfinished
}

// A Point is one combination of values.
type Point struct {
	Settings   []string `json:"settings"` // one for each axis
	Dev        Sample   `json:"dev,omitzero"`
	Seconds    float64  `json:"seconds,omitzero"`    // the mean time of a run
	Unfinished bool     `json:"unfinished,omitzero"` // the store lacks some of its runs
	Error      string   `json:"error,omitzero"`      // why it failed

	runs []result.Run
}

// A Sample is the scores of runs that differ only in their seeds.
type Sample struct {
	Mean   float64   `json:"mean"`
	Spread float64   `json:"spread"` // the sample standard deviation; 0 for one run
	Scores []float64 `json:"scores"` // by seed
}

const mostPoints = 1000

// Check finds a setting or a value that the preset does not have, or that is given twice.
func (g Grid) Check() error {
	p, err := preset.Find(g.Preset)
	if err != nil {
		return err
	}
	var keys []string
	for _, setting := range g.Settings {
		key, _, _ := strings.Cut(setting, "=")
		keys = append(keys, strings.ToLower(strings.TrimSpace(key)))
	}
	size := 1
	for _, axis := range g.Axes {
		if slices.Contains(keys, strings.ToLower(axis.Key)) {
			return fmt.Errorf("the setting %s is given twice", axis.Key)
		}
		keys = append(keys, strings.ToLower(axis.Key))
		if size *= len(axis.Values); size > mostPoints || size == 0 {
			return fmt.Errorf("a grid needs from 1 to %d points", mostPoints)
		}
		for i, value := range axis.Values {
			if slices.Contains(axis.Values[:i], value) {
				return fmt.Errorf("the value %s=%s is given twice", axis.Key, value)
			}
		}
	}
	for _, point := range g.points() {
		if _, err := p.Recipe(model.Standard, 1, slices.Concat(g.Settings, point)...); err != nil {
			return err
		}
	}
	return nil
}

// First is the recipe of the grid's first point.
func (g Grid) First() (model.Recipe, error) {
	if err := g.Check(); err != nil {
		return model.Recipe{}, err
	}
	p, _ := preset.Find(g.Preset) // Check has found it.
	return p.Recipe(model.Standard, 1, slices.Concat(g.Settings, g.points()[0])...)
}

// points lists the combinations, with the last axis changing fastest.
func (g Grid) points() [][]string {
	points := [][]string{{}}
	for _, axis := range g.Axes {
		var longer [][]string
		for _, point := range points {
			for _, value := range axis.Values {
				longer = append(longer, append(slices.Clip(point), axis.Key+"="+value))
			}
		}
		points = longer
	}
	return points
}

// Sweep trains what the store lacks of a grid, and ranks its points by their mean dev score.
// A point that fails, as one whose loss diverges does, is listed with its error; if all fail, so does Sweep.
func (r *Runner) Sweep(ctx context.Context, g Grid, c *corpus.Corpus) (Sweep, error) {
	s := Sweep{FormatVersion: result.FormatVersion, Grid: g, Profile: r.Profile, Corpus: c.Name, Synthetic: c.Synthetic}
	if err := g.Check(); err != nil {
		return s, err
	}
	if len(c.Dev) == 0 {
		return s, fmt.Errorf("a sweep chooses by the dev score, and %s has no dev set", c.Name)
	}
	var tasks []task
	for _, point := range g.points() {
		tasks = append(tasks, task{
			Key:   Key{g.Preset, strings.Join(point, " "), c.Name, c.Task},
			given: &inputs{settings: slices.Concat(g.Settings, point), corpus: c}, seeds: cmp.Or(r.Seeds, 1),
		})
	}
	err := r.perform(ctx, tasks, func(t task, runs []result.Run, err error) error {
		point := Point{Settings: t.given.settings[len(g.Settings):], Unfinished: errors.Is(err, errNotStored), runs: runs}
		if err == nil {
			point.Dev, s.Measure = sample(runs, func(run result.Run) metric.Scores { return run.Dev }), runs[0].Dev.Measure
			point.Seconds = result.FigureOf(runs...).Seconds
		} else if !point.Unfinished {
			point.Error = err.Error()
		}
		s.Points = append(s.Points, point)
		return nil
	})
	if err != nil {
		return s, err
	}
	slices.SortStableFunc(s.Points, func(a, b Point) int { return cmp.Or(len(b.runs)-len(a.runs), cmp.Compare(b.Dev.Mean, a.Dev.Mean)) })
	switch best := s.Points[0]; {
	case s.unfinished():
	case best.runs == nil:
		return s, fmt.Errorf("every point failed; the first with: %s", best.Error)
	case len(c.Test) > 0:
		s.Test = sample(best.runs, func(run result.Run) metric.Scores { return run.Test })
	}
	return s, nil
}

func (s Sweep) unfinished() bool {
	return slices.ContainsFunc(s.Points, func(p Point) bool { return p.Unfinished })
}

func sample(runs []result.Run, split func(result.Run) metric.Scores) (s Sample) {
	for _, run := range runs {
		s.Scores = append(s.Scores, split(run).Main())
	}
	if s.Mean = stat.Mean(s.Scores, nil); len(runs) > 1 {
		s.Spread = stat.StdDev(s.Scores, nil)
	}
	return s
}
