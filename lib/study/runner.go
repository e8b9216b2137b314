package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/reports"
)

// A Runner trains the cells of tables and the points of sweeps, through the user's store.
type Runner struct {
	Profile model.Profile
	Seeds   int       // for each cell or point; 0 takes a table's own numbers, and 1 for a sweep
	Log     io.Writer // gets the estimate of the time, and the progress
	Dispatch

	// Record is the project's reports folder, if the figures are to be written there.
	// Cells that have a recorded figure are then left alone, unless Again is set.
	Record string
	Again  bool
	Tables []Table // all the project's, since a figure is recorded with the first table that shows it

	corpora map[Column]*corpus.Corpus
}

// Run trains what the store lacks of a table, and gives the table with the user's figures beside the recorded ones.
// A cell that fails does not stop the others, but Run then returns its error.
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
	yours, unfinished := Figures{}, 0
	var failures []error
	err = r.perform(ctx, r.cells(t, recorded), func(cell task, runs []result.Run, err error) error {
		switch {
		case errors.Is(err, errNotStored):
			unfinished++
		case err != nil:
			failures = append(failures, fmt.Errorf("%s: %w", cell, err))
		case r.Record == "" || cell.column.Folder != "":
			yours[cell.Key] = result.FigureOf(runs...)
		default:
			recorded[cell.Key] = result.FigureOf(runs...)
			return record(r.Record, r.Tables, cell.Key, recorded[cell.Key])
		}
		return nil
	})
	if err == nil && len(failures) > 1 {
		err = fmt.Errorf("%d cells failed, and the store keeps the others; the first is %w", len(failures), failures[0])
	}
	if err = cmp.Or(err, errors.Join(failures...)); err != nil {
		return result.Table{}, err
	}
	if unfinished > 0 {
		t.Notes = append([]string{fmt.Sprintf("Your store lacks runs for %d of this table's figures.", unfinished)}, t.Notes...)
	}
	if r.Profile != model.Standard {
		t.Notes = append([]string{fmt.Sprintf("Your runs are at the %s profile; the recorded ones are at the standard profile.", r.Profile)}, t.Notes...)
	}
	return t.Fill(recorded, yours)
}

// cells lists a table's distinct cells, column by column.
func (r *Runner) cells(t Table, recorded Figures) (tasks []task) {
	for c, column := range t.Columns {
		for i, row := range t.Rows {
			k := t.Key(i, c)
			if k.preset == "" || slices.ContainsFunc(tasks, func(t task) bool { return t.Key == k }) {
				continue
			}
			cell := task{Key: k, column: column, seeds: cmp.Or(r.Seeds, row.Cells[c].Seeds)}
			if twin := recorded[k]; twin != nil && r.Profile == model.Standard {
				cell.seconds, cell.skipped = twin.Seconds, r.Record != "" && !r.Again
			}
			tasks = append(tasks, cell)
		}
	}
	return tasks
}
