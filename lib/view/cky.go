package view

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/result"
)

// ckyEntries is the most entries that a cell shows, unless more are part of the best tree.
const ckyEntries = 3

// CKY draws a chart as a pyramid: single words at the foot, the whole sentence at the top, and each cell centred over
// its words. A cell shows its highest entries; those of the best tree are bold, in outlined cells.
func CKY(chart result.Chart) View {
	n := len(chart.Words)
	if n == 0 {
		return failf("view.CKY: no words")
	}
	filled, cut, err := chartCells(chart)
	if err != nil {
		return failf("view.CKY: %w", err)
	}
	const lineHeight, gap = 15.0, 4.0
	entryFont, wordFont := font{size: 11.5, bold: true}, font{size: 14}
	text := func(e result.ChartEntry) string { return strings.TrimSpace(e.Label + " " + short(e.Value)) }
	if !slices.ContainsFunc(chart.Entries, func(e result.ChartEntry) bool { return finite(e.Value) && (e.Value < 0 || e.Value > 1) }) {
		text = func(e result.ChartEntry) string { return strings.TrimSpace(e.Label + " " + probability(e.Value)) }
	}
	width, lines := max(44, wordFont.width(chart.Words...)+4), make([]int, n+1)
	for span, entries := range filled {
		lines[span.end-span.start] = max(lines[span.end-span.start], len(entries))
		for _, e := range entries {
			width = max(width, entryFont.width(text(e))+8)
		}
	}
	var c canvas
	var best []string
	y := gap
	for length := n; length >= 1; length-- {
		height := 20 + lineHeight*float64(max(1, lines[length]))
		for start := 0; start+length <= n; start++ {
			entries := filled[extent{start, start + length}]
			b := box{gap + (width+gap)*(float64(start)+float64(length-1)/2), y, width, height}
			switch {
			case slices.ContainsFunc(entries, func(e result.ChartEntry) bool { return e.Best }):
				c.tile(b, blue, 0.3, pen{colour: blue, width: 2})
			case entries != nil:
				c.tile(b, blue, 0.1, pen{colour: rule, width: 1})
			default:
				c.tile(b, blue, 0, pen{colour: rule, width: 1})
			}
			c.text(b.x+width/2, y+9, fmt.Sprintf("%d:%d", start, start+length), font{size: 9.5, colour: muted})
			for i, e := range entries {
				c.text(b.x+width/2, y+23+lineHeight*float64(i), text(e), font{size: entryFont.size, bold: e.Best})
				if e.Best {
					best = append(best, strings.TrimSpace(fmt.Sprintf("%s %d:%d", e.Label, e.Start, e.End)))
				}
			}
		}
		y += height + gap
	}
	for i, word := range chart.Words {
		c.text(gap+(width+gap)*float64(i)+width/2, y+11, word, wordFont)
	}
	alt, caption := "Chart over "+strings.Join(chart.Words, " "), "The cell i:j covers words[i:j]."
	if best != nil {
		alt, caption = alt+"; the best tree has "+strings.Join(best, ", "), caption+" Bold entries, in outlined cells, make the best tree."
	}
	if cut > 0 {
		caption += fmt.Sprintf(" Lower entries of full cells are left out: %d in all.", cut)
	}
	return Stack(c.view("", alt, gap+(width+gap)*float64(n), y+24), note(caption))
}

type extent struct{ start, end int }

// chartCells sorts the entries into their cells, highest first, and counts those for which there is no room.
func chartCells(chart result.Chart) (filled map[extent][]result.ChartEntry, cut int, err error) {
	filled = map[extent][]result.ChartEntry{}
	higherFirst := func(a, b result.ChartEntry) int { return cmp.Compare(b.Value, a.Value) }
	for _, e := range slices.SortedStableFunc(slices.Values(chart.Entries), higherFirst) {
		switch span := (extent{e.Start, e.End}); {
		case e.Start < 0 || e.End <= e.Start || e.End > len(chart.Words):
			return nil, 0, fmt.Errorf("%d:%d is not a span of %d words", e.Start, e.End, len(chart.Words))
		case math.IsInf(e.Value, -1):
		case e.Best || len(filled[span]) < ckyEntries:
			filled[span] = append(filled[span], e)
		default:
			cut++
		}
	}
	return filled, cut, nil
}
