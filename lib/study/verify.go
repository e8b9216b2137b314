package study

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/view"
)

// An Outcome says how a new figure lies to a recorded one.
type Outcome string

// The outcomes.
const (
	Within   Outcome = "within"
	Above    Outcome = "above"
	Below    Outcome = "below"
	NoSpread Outcome = "cannot tell" // the recorded figure has one seed
)

// A Check is one recorded figure beside the same cell trained again.
type Check struct {
	Row      string  `json:"row"`
	Column   string  `json:"column"`
	Corpus   string  `json:"corpus"`
	Recorded float64 `json:"recorded"`
	Seeds    int     `json:"seeds"` // of the recorded figure
	Yours    float64 `json:"yours"`
	Low      float64 `json:"low,omitzero"` // of the range in which the recorded seeds put a new figure
	High     float64 `json:"high,omitzero"`
	Outcome  Outcome `json:"outcome"`

	OtherData bool `json:"other_data,omitzero"` // the splits of the two are not the same
}

// CheckOf finds whether a new figure is in the 95% prediction interval of a recorded one. With n recorded seeds of
// spread s, and m new ones, that is their mean ± t(n-1) · s · √(1/n + 1/m).
func CheckOf(recorded, yours *result.Figure) Check {
	c := Check{Recorded: recorded.Mean, Seeds: len(recorded.Runs), Yours: yours.Mean, Outcome: NoSpread}
	c.OtherData = recorded.Runs[0].DataHash != yours.Runs[0].DataHash
	if c.Seeds < 2 {
		return c
	}
	n := float64(c.Seeds)
	m := float64(len(yours.Runs))
	margin := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975) * recorded.Spread * math.Sqrt(1/n+1/m)
	margin = max(margin, 0.005) // Scores are shown to two decimals.
	c.Low = c.Recorded - margin
	c.High = c.Recorded + margin
	switch {
	case c.Yours > c.High:
		c.Outcome = Above
	case c.Yours < c.Low:
		c.Outcome = Below
	default:
		c.Outcome = Within
	}
	return c
}

// Checks are those of one table.
type Checks []Check

// Verify trains again each cell of a table that has a recorded figure, with one seed unless the Runner asks for more.
func (r Runner) Verify(ctx context.Context, t Table) (Checks, error) {
	if r.Profile != model.Standard {
		return nil, errors.New("only runs at the standard profile can be compared with the recorded ones")
	}
	recorded, err := Recorded()
	if err != nil {
		return nil, err
	}
	t, some := t.onlyRecorded(recorded)
	if !some {
		return nil, fmt.Errorf("none of these cells of %s has a recorded figure", t.Name)
	}
	r.Seeds = max(r.Seeds, 1)
	shown, err := r.Run(ctx, t)
	if err != nil {
		return nil, err
	}
	var checks Checks
	for c, column := range t.Columns {
		for _, row := range shown.Rows {
			cell := row.Cells[c]
			if cell.Recorded == nil {
				continue
			}
			if cell.Yours == nil {
				return nil, fmt.Errorf("%s, %s: %w", row.Name, column.Name, errNotStored)
			}
			check := CheckOf(cell.Recorded, cell.Yours)
			check.Row = row.Name
			check.Column = column.Name
			check.Corpus = column.CorpusName()
			checks = append(checks, check)
		}
	}
	return checks, nil
}

// onlyRecorded is the table without its claims, and without the cells that have no recorded figure.
func (t Table) onlyRecorded(recorded Figures) (_ Table, some bool) {
	t.Claims = nil
	t.Rows = slices.Clone(t.Rows)
	for r := range t.Rows {
		t.Rows[r].Cells = slices.Clone(t.Rows[r].Cells)
		for c := range t.Columns {
			if recorded[t.Key(r, c)] == nil {
				t.Rows[r].Cells[c] = Cell{}
			} else {
				some = true
			}
		}
	}
	return t, some
}

// Err counts the figures that are outside their ranges, and is nil if none is.
func (checks Checks) Err() error {
	outside := slices.DeleteFunc(slices.Clone(checks), func(c Check) bool { return c.Outcome != Above && c.Outcome != Below })
	if len(outside) == 0 {
		return nil
	}
	return fmt.Errorf("%d of %d figures are outside the range of the recorded seeds", len(outside), len(checks))
}

// Summary is the table of the checks, and what they mean.
func (checks Checks) Summary() view.View {
	var rows [][]string
	notes := "A new figure falls in the range 19 times in 20, if only the luck of its seeds differs. A recorded figure with one seed has no range."
	for _, c := range checks {
		expected := "–"
		if c.Outcome != NoSpread {
			expected = fmt.Sprintf("%.2f to %.2f", c.Low, c.High)
		}
		outcome := string(c.Outcome)
		if c.OtherData {
			outcome += ", on other splits"
		}
		rows = append(rows, []string{
			c.Row, c.Column + " on " + c.Corpus, fmt.Sprintf("%.2f", c.Recorded), fmt.Sprint(c.Seeds), expected,
			fmt.Sprintf("%.2f", c.Yours), fmt.Sprintf("%+.2f", c.Yours-c.Recorded), outcome,
		})
	}
	header := []string{"Row", "Column", "Ours, recorded", "Seeds", "Range", "Yours", "Difference", "Outcome"}
	return view.Stack(view.Grid(header, rows), view.Text(notes))
}
