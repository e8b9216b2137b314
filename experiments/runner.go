package experiments

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/preset"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/store"
	"github.com/trellis/trellis/reports"
)

// A Runner trains the cells of tables, through the user's store.
type Runner struct {
	Profile model.Profile
	Seeds   int       // for each cell; 0 takes the table's own numbers
	Log     io.Writer // gets the estimate of the time, and each run's progress

	// Record is the project's reports folder, if each figure is to be written there as it arrives.
	// Cells that have a recorded figure are then left alone, unless Again is set.
	Record string
	Again  bool

	corpora map[column]*corpus.Corpus
}

// Run trains what the store lacks of a table, and gives the table with the user's figures beside the recorded ones.
func (r *Runner) Run(ctx context.Context, t Table) (result.Table, error) {
	var folder fs.FS = reports.Files
	if r.Record != "" {
		if r.Profile != model.Standard {
			return result.Table{}, errors.New("only runs at the standard profile are recorded")
		}
		if _, err := os.Stat(r.Record); err != nil {
			return result.Table{}, fmt.Errorf("recording needs the project's reports folder, so run it at the top of a clone: %w", err)
		}
		folder = os.DirFS(r.Record)
	}
	recorded, err := readRecorded(folder)
	if err != nil {
		return result.Table{}, err
	}
	var tasks []task
	for c, column := range t.columns {
		for i, row := range t.rows {
			k := t.key(i, c)
			listed := slices.ContainsFunc(tasks, func(t task) bool { return t.key == k })
			if k.preset != "" && !listed && (r.Record == "" || r.Again || recorded[k] == nil) {
				tasks = append(tasks, task{k, column, cmp.Or(r.Seeds, row.cells[c].seeds)})
			}
		}
	}
	if err := r.estimate(ctx, tasks, recorded); err != nil {
		return result.Table{}, err
	}
	yours := figures{}
	for _, task := range tasks {
		figure, err := r.measure(ctx, task)
		if err != nil {
			return result.Table{}, fmt.Errorf("%s on %s: %w", task.preset, task.corpus, err)
		}
		if r.Record == "" || task.column.folder != "" {
			yours[task.key] = figure
		} else if recorded[task.key], err = figure, record(r.Record, task.key, figure); err != nil {
			return result.Table{}, err
		}
	}
	if r.Profile != model.Standard {
		t.notes = append([]string{fmt.Sprintf("Your runs are at the %s profile; the recorded ones are at the standard profile.", r.Profile)}, t.notes...)
	}
	return t.fill(recorded, yours)
}

// A task is one cell to measure.
type task struct {
	key
	column column
	seeds  int
}

func (r *Runner) load(ctx context.Context, c column) (loaded *corpus.Corpus, err error) {
	if loaded = r.corpora[c]; loaded != nil {
		return loaded, nil
	}
	if c.folder != "" {
		loaded, err = data.LoadLicensed(c.corpus, c.folder, c.task)
	} else {
		loaded, err = data.Load(ctx, c.corpus, c.task, r.Log)
	}
	if r.corpora == nil {
		r.corpora = map[column]*corpus.Corpus{}
	}
	r.corpora[c] = loaded
	return loaded, err
}

func (r *Runner) recipe(name string, seed int, settings []string) (preset.Recipe, error) {
	p, err := preset.Find(name)
	if err != nil {
		return nil, err
	}
	return p.Recipe(r.Profile, uint64(seed), settings...)
}

func (r *Runner) measure(ctx context.Context, t task) (*result.Figure, error) {
	in, err := r.inputs(ctx, t)
	if err != nil {
		return nil, err
	}
	var runs []result.Run
	for seed := 1; seed <= t.seeds; seed++ {
		recipe, err := r.recipe(t.preset, seed, in.settings)
		if err != nil {
			return nil, err
		}
		m, err := store.Obtain(ctx, recipe, in.corpus, r.Log)
		if err != nil {
			return nil, err
		}
		run := *m.Record()
		if in.decoding != nil {
			if run, err = r.rescore(m, in); err != nil {
				return nil, err
			}
		}
		if seed > 1 || in.decoding != nil { // One seed's are enough to read, and those of training's decoder would mislead.
			run.Mistakes = nil
		}
		runs = append(runs, portable(run))
	}
	return summarise(runs, metric.Scores.Main), nil
}

// estimate says how many runs the store lacks, and how long their recorded twins took.
func (r *Runner) estimate(ctx context.Context, tasks []task, recorded figures) error {
	total, lacking, untimed, seconds := 0, 0, 0, 0.0
	for _, t := range tasks {
		c, err := r.load(ctx, t.column)
		if err != nil {
			return err
		}
		for seed := 1; seed <= t.seeds; seed++ {
			total++
			// A run on the products of another model counts as lacking, since looking for it would train that model.
			if settings, _ := phases(t.settings); !dependent(settings, c) {
				recipe, err := r.recipe(t.preset, seed, settings)
				if err != nil {
					return err
				}
				if _, found, err := store.Lookup(ctx, recipe, c, r.Log); err != nil {
					return err
				} else if found {
					continue
				}
			}
			if lacking++; recorded[t.key] != nil && r.Profile == model.Standard {
				seconds += recorded[t.key].Seconds
			} else {
				untimed++
			}
		}
	}
	guess := model.Pick(r.Profile, time.Minute, 5*time.Minute, time.Hour)
	fmt.Fprintf(r.Log, "Up to %d of %d runs need training, for about %.0f minutes. Ctrl-C stops, and the same command goes on.\n",
		lacking, total, seconds/60+float64(untimed)*guess.Minutes())
	return nil
}
