package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/result"
)

// A Runner trains the cells of tables and the points of sweeps, through the user's store.
type Runner struct {
	Profile model.Profile
	Seeds   int       // for each cell or point; 0 takes a table's own numbers, and 1 for a sweep
	Log     io.Writer // gets the estimate of the time, and the progress
	Dispatch

	// Record is the project's reports folder, if the figures are to be written there.
	// Cells that have a recorded figure with enough seeds are then left alone, unless Again is set.
	Record string
	Again  bool
	Tables []Table // all the project's, since a figure is recorded with the first table that shows it

	corpora map[Column]*corpus.Corpus
}

// Run trains what the store lacks of a table, and gives the table with the user's figures beside the recorded ones.
// A cell that fails does not stop the others. Run then returns its error, unless the table is an experiment of which
// some cell has a figure: that gets a note.
func (r *Runner) Run(ctx context.Context, t Table) (result.Table, error) {
	recorded, err := r.recorded(t)
	if err != nil {
		return result.Table{}, err
	}
	yours := Figures{}
	runs := map[Key][]result.Run{} // fold by fold, and in each seed by seed
	unfinished := map[Key]bool{}
	var failures []error
	err = r.perform(ctx, r.cells(t, recorded), func(cell task, own []result.Run, err error) error {
		runs[cell.Key] = append(runs[cell.Key], own...)
		switch {
		case errors.Is(err, errNotStored):
			unfinished[cell.Key] = true
		case err != nil:
			failures = append(failures, fmt.Errorf("%s: %w", cell, err))
		case len(runs[cell.Key]) < t.folds()*cell.seeds:
		case r.Record == "" || t.own() || cell.column.Folder != "":
			yours[cell.Key] = result.FigureOf(runs[cell.Key]...)
		default:
			recorded[cell.Key] = result.FigureOf(own...)
			return record(r.Record, r.Tables, cell.Key, recorded[cell.Key])
		}
		return nil
	})
	switch {
	case err != nil:
		return result.Table{}, err
	case failures == nil || t.own() && len(yours) > 0:
	case t.own():
		return result.Table{}, fmt.Errorf("every cell failed; the first with: %w", failures[0])
	case len(failures) > 1:
		return result.Table{}, fmt.Errorf("%d cells failed, and the store keeps the others; the first is %w", len(failures), failures[0])
	default:
		return result.Table{}, failures[0]
	}
	t.Notes = slices.Concat(r.notes(t, len(unfinished), failures), t.Notes)
	return t.Fill(recorded, yours)
}

// recorded gives the figures that go beside the user's: when recording, those of the reports folder as it is now.
func (r *Runner) recorded(t Table) (Figures, error) {
	switch {
	case t.own():
		return nil, nil
	case r.Record == "":
		return Recorded()
	case r.Profile != model.Standard:
		return nil, errors.New("only runs at the standard profile are recorded")
	}
	if _, err := os.Stat(r.Record); err != nil {
		return nil, fmt.Errorf("recording needs the project's reports folder, so run it at the top of a clone: %w", err)
	}
	return readRecorded(os.DirFS(r.Record))
}

// notes tell of the profile, and of the figures that are missing.
func (r *Runner) notes(t Table, unfinished int, failures []error) (notes []string) {
	if t.own() {
		notes = append(notes, fmt.Sprintf("The runs are at the %s profile.", r.Profile))
	} else if r.Profile != model.Standard {
		notes = append(notes, fmt.Sprintf("Your runs are at the %s profile; the recorded ones are at the standard profile.", r.Profile))
	}
	if unfinished > 0 {
		notes = append(notes, fmt.Sprintf("Your store lacks runs for %d of this table's figures.", unfinished))
	}
	for _, failure := range failures {
		notes = append(notes, failure.Error()+".")
	}
	return notes
}

// cells lists a table's distinct cells, column by column, and in an experiment once for each fold.
func (r *Runner) cells(t Table, recorded Figures) (tasks []task) {
	for c, column := range t.Columns {
		var parts []*corpus.Corpus
		for _, split := range t.splits {
			parts = append(parts, split.Share(cmp.Or(column.share, 1)))
		}
		for i, row := range t.Rows {
			k := t.Key(i, c)
			if k.preset == "" || slices.ContainsFunc(tasks, func(t task) bool { return t.Key == k }) {
				continue
			}
			cell := task{Key: k, column: column, seeds: cmp.Or(r.Seeds, row.Cells[c].Seeds)}
			if twin := recorded[k]; twin != nil && r.Profile == model.Standard {
				cell.seconds = twin.Seconds
				cell.seeds = cmp.Or(r.Seeds, max(cell.seeds, len(twin.Runs)))
				cell.skipped = r.Record != "" && !r.Again && len(twin.Runs) >= cell.seeds
			}
			if !t.own() {
				tasks = append(tasks, cell)
			}
			for _, part := range parts {
				cell.given = &inputs{settings: row.Cells[c].exact, corpus: part}
				tasks = append(tasks, cell)
			}
		}
	}
	return tasks
}
