package result

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// FigureOf sums up the main test scores of runs.
func FigureOf(runs ...Run) *Figure {
	return FigureBy(runs, func(run Run) float64 { return run.Test.Main() })
}

// FigureBy sums up another score of theirs.
func FigureBy(runs []Run, score func(Run) float64) *Figure {
	var scores, seconds []float64
	for _, run := range runs {
		scores = append(scores, score(run))
		seconds = append(seconds, run.Duration())
	}
	figure := &Figure{Mean: stat.Mean(scores, nil), Seconds: stat.Mean(seconds, nil), Runs: runs}
	if len(runs) > 1 {
		figure.Spread = stat.StdDev(scores, nil)
	}
	return figure
}

// WithMeans is a copy of the table in which each figure that was given only its Runs is their [FigureOf].
func (t Table) WithMeans() Table {
	completed := func(f *Figure) *Figure {
		if f == nil || len(f.Runs) == 0 || f.Mean != 0 || f.Seconds != 0 {
			return f
		}
		return FigureOf(f.Runs...)
	}
	t.Rows = slices.Clone(t.Rows)
	for r, row := range t.Rows {
		t.Rows[r].Cells = slices.Clone(row.Cells)
		for c, cell := range row.Cells {
			t.Rows[r].Cells[c].Recorded = completed(cell.Recorded)
			t.Rows[r].Cells[c].Yours = completed(cell.Yours)
		}
	}
	return t
}

// UAS is a run's unlabelled attachment score on the test set. A constituency parser's is that of its trees' heads.
func (r Run) UAS() float64 { return cmp.Or(r.Attachment, r.Test.UAS) }
