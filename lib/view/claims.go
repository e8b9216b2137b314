package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/result"
)

// Claims shows each claim's gain, interval and verdict, and what else differs between its two sides. Under them it
// lists the claims that could not be tested.
func Claims(tested []result.Claim, untested ...string) View {
	g := claimGrid(tested, untested)
	switch {
	case g.Rows != nil:
		return g.view()
	case g.Caption != "":
		return remark(g.Caption)
	}
	return View{}
}

func claimGrid(claims []result.Claim, untested []string) grid {
	g := grid{Header: cells("Claim")}
	if len(untested) > 0 {
		g.Caption = "Planned, but not yet recorded: " + strings.Join(untested, "; ") + "."
	}
	for _, claim := range claims {
		text := cell{Text: claim.Text}
		if len(claim.Confounds) > 0 {
			text.Note = "(also differs: " + strings.Join(claim.Confounds, "; ") + ")"
		}
		g.Rows = append(g.Rows, []cell{text})
	}
	add := func(heading string, of func(result.Claim) string) {
		g.addColumn(cell{Text: heading}, func(row int) cell { return cell{Text: of(claims[row])} })
	}
	add("Published gain", func(c result.Claim) string {
		if c.Published == nil {
			return missing
		}
		return signed(*c.Published)
	})
	yours := slices.ContainsFunc(claims, func(c result.Claim) bool { return c.Yours })
	ours := slices.ContainsFunc(claims, func(c result.Claim) bool { return !c.Yours })
	heading := "Our gain"
	if yours {
		heading = "Gain"
	}
	add(heading, func(c result.Claim) string { return signed(c.Mean) })
	add("95% interval", func(c result.Claim) string { return c.Interval() })
	add("Verdict", func(c result.Claim) string { return c.Verdict.String() })
	if ours && yours {
		add("Runs", func(c result.Claim) string {
			if c.Yours {
				return "yours"
			}
			return "ours"
		})
	}
	return g
}

func signed(gain float64) string { return fmt.Sprintf("%+.2f", gain) }
