package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/result"
)

// Beam draws a search, a step a column and the best item on top, with a line from each item to its parent.
// It outlines the sequence that wins, and marks the gold one with ★, and with ✗ where it falls off the beam.
func Beam(beam result.Beam) View {
	if err := checkBeam(beam); err != nil {
		return failf("view.Beam: %w", err)
	}
	const top, rowHeight, itemHeight, gap = 44.0, 44.0, 35.0, 28.0
	actionFont := font{size: 11.5, bold: true}
	label := func(item result.BeamItem) string {
		switch {
		case item.Dropped:
			return "★ " + item.Action + " ✗"
		case item.Gold:
			return "★ " + item.Action
		}
		return item.Action
	}
	widths, rows := make([]float64, len(beam)), 0
	for step, items := range beam {
		rows = max(rows, len(items))
		for _, item := range items {
			widths[step] = max(widths[step], actionFont.width(label(item), score(item.Score))+14+gap)
		}
	}
	xs, right := columnCentres(4-gap/2, widths)
	winner, actions := make([]int, len(beam)), make([]string, len(beam))
	for step, items := range slices.Backward(beam) {
		actions[step] = items[winner[step]].Action
		if step > 0 {
			winner[step-1] = items[winner[step]].Parent
		}
	}
	var c canvas
	for step, items := range beam {
		c.text(xs[step], 11, fmt.Sprint("step ", step+1), font{size: 11.5, colour: muted})
		for i, item := range items {
			link, outline, tint, strength := pen{colour: muted, width: 1}, pen{colour: rule, width: 1}, blue, 0.06
			if i == winner[step] {
				link, outline, strength = pen{colour: blue, width: 2.5}, pen{colour: blue, width: 2}, 0.3
			} else if item.Dropped {
				link, outline, tint, strength = pen{orange, 1.5, "4 2"}, pen{orange, 1.5, "4 2"}, orange, 0.3
			}
			y := top + rowHeight*float64(i)
			b := boxAround(xs[step], y, widths[step]-gap, itemHeight)
			if step > 0 {
				from := top + rowHeight*float64(item.Parent)
				c.path(link, "M"+pxs(b.x-gap, from)+"C"+pxs(b.x-gap/2, from, b.x-gap/2, y, b.x, y))
			}
			c.tile(b, tint, strength, outline)
			c.text(xs[step], y-7, label(item), font{size: actionFont.size, bold: i == winner[step]})
			c.text(xs[step], y+8, score(item.Score), font{size: 11, colour: muted})
		}
	}
	caption := "Each item has its last action and its total score. The heavy line leads to the best one."
	all := slices.Concat(beam...)
	if slices.ContainsFunc(all, func(item result.BeamItem) bool { return item.Gold }) {
		caption += " ★ follows the gold sequence."
	}
	if slices.ContainsFunc(all, func(item result.BeamItem) bool { return item.Dropped }) {
		caption += " At ✗ it falls off the beam."
	}
	alt := "Beam search whose best sequence is " + strings.Join(actions, " ")
	return Stack(c.view("", alt, right-gap/2+4, top+rowHeight*(float64(rows)-0.5)), note(caption))
}

func checkBeam(beam result.Beam) error {
	if len(beam) == 0 {
		return fmt.Errorf("no steps: a search keeps them only if its Trace is set")
	}
	for step, items := range beam {
		if len(items) == 0 {
			return fmt.Errorf("step %d has no items", step+1)
		}
		for _, item := range items {
			if step > 0 && (item.Parent < 0 || item.Parent >= len(beam[step-1])) {
				return fmt.Errorf("in step %d, %q has the parent %d, but the step before has %d items", step+1, item.Action, item.Parent, len(beam[step-1]))
			}
		}
	}
	return nil
}
