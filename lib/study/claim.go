package study

import (
	"cmp"
	"slices"

	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/result"
)

// locate finds a claim's two rows and its column, if the table has runs of ours in both cells.
func (t Table) locate(claim Claim) (better, worse, c int, found bool) {
	better = slices.IndexFunc(t.Rows, func(r Row) bool { return r.Name == claim.Better })
	worse = slices.IndexFunc(t.Rows, func(r Row) bool { return r.Name == claim.Worse })
	c = slices.IndexFunc(t.Columns, func(c Column) bool { return c.Name == claim.Column })
	found = min(better, worse, c) >= 0 && t.Rows[better].Cells[c].Preset != "" && t.Rows[worse].Cells[c].Preset != ""
	return better, worse, c, found
}

// Judge gives a claim its gain and verdict, and names what else differs between its rows. It is false unless both have figures.
func (t Table) Judge(claim Claim, among Figures) (judged result.Claim, ok bool, err error) {
	judged.Text = claim.Text
	if len(t.Columns) > 1 {
		judged.Text = claim.Column + ": " + claim.Text
	}
	better, worse, c, found := t.locate(claim)
	if !found {
		return judged, false, nil
	}
	a := among[t.Key(better, c)]
	b := among[t.Key(worse, c)]
	if a == nil || b == nil {
		return judged, false, nil
	}
	if high, low := t.Rows[better].Cells[c].Published, t.Rows[worse].Cells[c].Published; high != 0 && low != 0 {
		judged.Published = new(high - low)
	}
	profile := cmp.Or(model.Profile(a.Runs[0].Profile), model.Standard)
	if _, judged.Confounds, err = t.confounds(claim, profile); err != nil {
		return judged, false, err
	}
	judged.Gain, err = metric.GainOf(talliesBySeed(a.Runs, t.folds()), talliesBySeed(b.Runs, t.folds()))
	return judged, err == nil, err
}

// judgeAll tests the claims on the recorded figures, and then on the user's. It lists those that wait for a recorded figure.
func (t Table) judgeAll(recorded, yours Figures) (tested []result.Claim, untested []string, err error) {
	for i, among := range []Figures{recorded, yours} {
		for _, claim := range t.Claims {
			judged, ok, err := t.Judge(claim, among)
			if err != nil {
				return nil, nil, err
			}
			judged.Yours = i == 1
			_, _, c, planned := t.locate(claim)
			if ok {
				tested = append(tested, judged)
			} else if planned && !judged.Yours && !t.own() && t.Columns[c].Folder == "" {
				untested = append(untested, judged.Text)
			}
		}
	}
	return tested, untested, nil
}

// talliesBySeed joins the test sets of each seed's runs, which come fold by fold.
func talliesBySeed(runs []result.Run, folds int) []metric.Tally {
	tallies := make([]metric.Tally, len(runs)/folds)
	for i, run := range runs {
		own := &tallies[i%len(tallies)]
		own.Measure = run.TestCounts.Measure
		own.Sentences = append(own.Sentences, run.TestCounts.Sentences...)
	}
	return tallies
}
