package report

import (
	"fmt"

	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/view"
)

// lossTallies are one network's counts on the test set, seed by seed.
type lossTallies struct{ wordByWord, wll, sll []metric.Tally }

func (t *lossTallies) add(n networks) {
	t.wll = append(t.wll, n.wll.Run.TestCounts)
	t.sll = append(t.sll, n.sll.Run.TestCounts)
	if n.wordByWord != nil {
		t.wordByWord = append(t.wordByWord, n.wordByWord.Run.TestCounts)
	}
}

// claims has the gain of the loss alone and, where the tags have a scheme, those of the decoder and of both together.
func (t lossTallies) claims(network string) (claims []result.Claim, err error) {
	for _, c := range []struct {
		text          string
		better, worse []metric.Tally
		confounds     []string
	}{
		{"SLL beats WLL, decoded alike", t.sll, t.wll, nil},
		{"constraints help WLL", t.wll, t.wordByWord, nil},
		{"SLL beats word-by-word WLL", t.sll, t.wordByWord, []string{"constrained=true against false"}},
	} {
		if c.worse == nil {
			continue
		}
		claim := result.Claim{Text: network + ": " + c.text, Yours: true, Confounds: c.confounds}
		if claim.Gain, err = metric.GainOf(c.better, c.worse); err != nil {
			return nil, err
		}
		claims = append(claims, claim)
	}
	return claims, nil
}

// Gains shows what the loss and the decoder each bring on the test set, by the test that the tables use.
func (c *Comparison) Gains() view.View {
	advice := "With one seed a gain may be luck, and has no interval or verdict. `trellis compare --seeds 3` gives both."
	if c.seeds > 1 {
		advice = fmt.Sprintf("The gains are over %d seeds; all else is of the first. %s", c.seeds, metric.VerdictRule)
	}
	return view.Stack(view.Claims(c.claims), view.Text(advice))
}
