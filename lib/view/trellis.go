package view

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/result"
)

const (
	trellisRows = 12    // the most tags that a trellis shows, unless its best path needs more
	negligible  = 0.005 // a probability that rounds to 0.00
)

// Trellis draws a word a column and a tag a row, with the probability of each pair, and the best path through them.
// Alternatives are drawn as dashed paths. Of a large tag set it shows the tags that matter, and says so.
// With no Marginals it draws the paths alone, and with no TagSet either, only the tags that are on them.
func Trellis(tagged result.Tagged) View {
	t := tagged.AsTagging()
	if t.TagSet == nil && t.Marginals == nil {
		t.TagSet = tagsOnPaths(t)
	}
	if err := checkTagging(t); err != nil {
		return failf("view.Trellis: %w", err)
	}
	const top, rowHeight, nodeWidth, nodeHeight = 48.0, 30.0, 40.0, 21.0
	shown, hidden := tagsThatMatter(t)
	wordFont := font{size: 14, bold: true}
	widths := make([]float64, len(t.Words))
	for i, word := range t.Words {
		widths[i] = max(nodeWidth+22, wordFont.width(word)+12, font{}.width(t.Tags[i])+12)
	}
	left := font{}.width(shown...) + 14
	xs, right := columnCentres(left, widths)
	y := func(tag string) float64 { return top + rowHeight*float64(slices.Index(shown, tag)) }

	var c canvas
	for _, tag := range shown {
		c.text(left-8, y(tag), tag, font{anchor: "end", colour: muted})
		c.line(pen{colour: rule, width: 1}, left, y(tag), right, y(tag))
	}
	path := func(tags []string, p pen) {
		for i := 1; i < len(tags); i++ {
			if slices.Contains(shown, tags[i-1]) && slices.Contains(shown, tags[i]) {
				c.line(p, xs[i-1], y(tags[i-1]), xs[i], y(tags[i]))
			}
		}
	}
	caption := "The solid line is the best path."
	if t.Probability > 0 {
		caption = "The solid line is the best path, with probability " + probability(t.Probability) + "."
	}
	var others int
	for _, other := range t.Alternatives {
		if !slices.Equal(other.Tags, t.Tags) {
			path(other.Tags, pen{muted, 1.2, "4 3"})
			others++
		}
	}
	path(t.Tags, pen{colour: blue, width: 2.5})

	bottom := top + rowHeight*float64(len(shown))
	pairs := make([]string, len(t.Words))
	for i, word := range t.Words {
		c.text(xs[i], 16, word, wordFont)
		c.text(xs[i], bottom, t.Tags[i], font{colour: blue, bold: true})
		pairs[i] = word + "/" + t.Tags[i]
		for _, tag := range shown {
			p, best := marginal(t, i, tag), tag == t.Tags[i]
			switch node := boxAround(xs[i], y(tag), nodeWidth, nodeHeight); {
			case best && t.Marginals == nil:
				c.dot(xs[i], y(tag), 6, blue)
			case best:
				c.tile(node, blue, p*0.7, pen{colour: blue, width: 2})
				c.text(xs[i], y(tag), fmt.Sprintf("%.2f", p), font{size: 12, bold: true})
			case p >= negligible:
				c.tile(node, blue, p*0.7, pen{colour: rule, width: 1})
				c.text(xs[i], y(tag), fmt.Sprintf("%.2f", p), font{size: 12})
			default:
				c.dot(xs[i], y(tag), 2.5, rule)
			}
		}
	}
	if others > 0 {
		caption += " Dashed lines are the next best."
	}
	if t.Marginals != nil {
		caption += " A number is the probability of a tag for a word, over all paths; a dot is less than 0.005."
	}
	if len(shown) < len(t.TagSet) {
		caption += fmt.Sprintf(" Only %d of the %d tags are shown", len(shown), len(t.TagSet))
		if t.Marginals != nil {
			caption += "; none of the others passes " + probability(hidden) + " for any word"
		}
		caption += "."
	}
	return Stack(c.view("", "Trellis with the best path "+strings.Join(pairs, " "), right+4, bottom+16), note(caption))
}

func tagsOnPaths(t result.Tagging) []string {
	tags := slices.Clone(t.Tags)
	for _, other := range t.Alternatives {
		tags = append(tags, other.Tags...)
	}
	slices.Sort(tags)
	return slices.Compact(tags)
}

func marginal(t result.Tagging, word int, tag string) float64 {
	if t.Marginals == nil {
		return 0
	}
	return t.Marginals[word][slices.Index(t.TagSet, tag)]
}

// tagsThatMatter keeps the order of the tag set. hidden is the greatest marginal of a tag that is left out.
func tagsThatMatter(t result.Tagging) (shown []string, hidden float64) {
	if len(t.TagSet) <= trellisRows {
		return t.TagSet, 0
	}
	peak := map[string]float64{}
	for i := range t.Words {
		for _, tag := range t.TagSet {
			peak[tag] = max(peak[tag], marginal(t, i, tag))
		}
	}
	keep := map[string]bool{}
	for _, tag := range t.Tags {
		keep[tag] = true
	}
	for _, tag := range slices.SortedStableFunc(slices.Values(t.TagSet), func(a, b string) int { return cmp.Compare(peak[b], peak[a]) }) {
		// A doubt of one in ten is worth a row, however many rows there are.
		if peak[tag] >= 0.1 || peak[tag] >= negligible && len(keep) < trellisRows {
			keep[tag] = true
		} else if !keep[tag] {
			hidden = max(hidden, peak[tag])
		}
	}
	return slices.DeleteFunc(slices.Clone(t.TagSet), func(tag string) bool { return !keep[tag] }), hidden
}

func checkTagging(t result.Tagging) error {
	if len(t.Words) == 0 {
		return errors.New("no words")
	}
	for _, sequence := range append([]result.TagSequence{{Tags: t.Tags}}, t.Alternatives...) {
		if len(sequence.Tags) != len(t.Words) {
			return fmt.Errorf("%d tags for %d words", len(sequence.Tags), len(t.Words))
		}
		for _, tag := range sequence.Tags {
			if !slices.Contains(t.TagSet, tag) {
				return fmt.Errorf("the tag %q is not in TagSet", tag)
			}
		}
	}
	if t.Marginals == nil {
		return nil
	}
	return checkShape("Marginals", t.Marginals, len(t.Words), len(t.TagSet))
}
