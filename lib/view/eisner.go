package view

import (
	"fmt"
	"slices"
	"strings"
)

// An EisnerItem is one entry of Eisner's chart. Positions count words from 1, and 0 is the root.
type EisnerItem struct {
	Score float64 // -Inf if the item cannot be built
	Split int     // where its two best pieces meet
}

// Eisner draws the chart of Eisner's algorithm, and then the steps that build the best tree, one a row.
// Both tables have len(words)+1 rows and columns, and the first index is the head:
//
//	incomplete[h][d] = complete[min(h,d)][Split] + complete[max(h,d)][Split+1] + the arc from h to d
//	complete[h][e]   = incomplete[h][Split] + complete[Split][e]
//
// The best tree is complete[0][len(words)].
func Eisner(words []string, complete, incomplete [][]EisnerItem) View {
	if len(words) == 0 {
		return failf("view.Eisner: no words")
	}
	chart := eisnerChart{words: append([]string{"ROOT"}, words...), complete: complete, incomplete: incomplete}
	size := len(chart.words)
	ragged := func(row []EisnerItem) bool { return len(row) != size }
	for _, table := range [][][]EisnerItem{complete, incomplete} {
		if len(table) != size || slices.ContainsFunc(table, ragged) {
			return failf("view.Eisner: %d words need tables of %d rows and %[2]d columns", len(words), size)
		}
	}
	steps, err := chart.derive(eisnerSpan{head: 0, end: len(words), complete: true})
	if err != nil {
		return failf("view.Eisner: %w", err)
	}
	return Stack(
		chart.pyramid(steps),
		note("The chart is filled from the bottom row up. A triangle is a complete span, a trapezoid an incomplete one, "+
			"and the tall side is the head. Filled shapes with bold scores make the best tree."),
		chart.derivation(steps),
		note("Each step joins the two pieces on the left into the span on the right. A bar is a word alone, which scores 0."))
}

type eisnerChart struct {
	words                []string // with the root first
	complete, incomplete [][]EisnerItem
}

// An eisnerSpan names an item.
type eisnerSpan struct {
	head, end int
	complete  bool
}

// An eisnerStep makes one span of two.
type eisnerStep struct {
	made   eisnerSpan
	pieces [2]eisnerSpan
}

func (e eisnerChart) item(s eisnerSpan) EisnerItem {
	if s.complete {
		return e.complete[s.head][s.end]
	}
	return e.incomplete[s.head][s.end]
}

// derive follows the splits down from a span, and lists each step after those that made its pieces.
func (e eisnerChart) derive(s eisnerSpan) ([]eisnerStep, error) {
	if s.head == s.end {
		return nil, nil
	}
	item := e.item(s)
	left := min(s.head, s.end)
	right := max(s.head, s.end)
	name := fmt.Sprintf("incomplete[%d][%d]", s.head, s.end)
	barred := right
	pieces := [2]eisnerSpan{{left, item.Split, true}, {right, item.Split + 1, true}}
	if s.complete {
		name = strings.TrimPrefix(name, "in")
		barred = s.head
		pieces = [2]eisnerSpan{{s.head, item.Split, false}, {item.Split, s.end, true}}
	}
	if !finite(item.Score) {
		return nil, fmt.Errorf("the best tree needs %s, whose score is %v", name, item.Score)
	}
	if item.Split < left || item.Split > right || item.Split == barred {
		return nil, fmt.Errorf("%s cannot be split at %d", name, item.Split)
	}
	var steps []eisnerStep
	for _, piece := range pieces {
		below, err := e.derive(piece)
		if err != nil {
			return nil, err
		}
		steps = append(steps, below...)
	}
	return append(steps, eisnerStep{s, pieces}), nil
}

// draw draws a span's shape on a base line, with its tall side at headX.
func (s eisnerSpan) draw(c *canvas, headX, endX, base, height float64, filled bool) {
	tint := orange
	endHeight := 0.55 * height
	if s.complete {
		tint = blue
		endHeight = 0
	}
	outline := "M" + pxs(headX, base, headX, base-height, endX, base-endHeight, endX, base) + "z"
	line := pen{colour: tint, width: 1}
	if filled {
		c.fill(tint, 0.35, outline)
		line.width = 2
	}
	c.path(line, outline)
}

// pyramid has a cell for each stretch of words, with its items that are headed on the left above those headed on the right.
func (e eisnerChart) pyramid(steps []eisnerStep) View {
	const gap, height, icon, margin = 4.0, 56.0, 18.0, 58.0
	width := max(124, font{size: 14}.width(e.words...)+24)
	n := len(e.words) - 1
	var c canvas
	y := gap
	for length := n; length >= 1; length-- {
		c.text(0, y+height/2, fmt.Sprint("width ", length), font{size: 11, colour: muted, anchor: "start"})
		for left := 0; left+length <= n; left++ {
			right := left + length
			x := margin + (width+gap)*(float64(left)+float64(length-1)/2)
			c.tile(box{x, y, width, height}, blue, 0, pen{colour: rule, width: 1})
			c.text(x+width/2, y+9, fmt.Sprintf("%d to %d", left, right), font{size: 9.5, colour: muted})
			for i, s := range []eisnerSpan{{left, right, false}, {left, right, true}, {right, left, false}, {right, left, true}} {
				if !finite(e.item(s).Score) {
					continue
				}
				best := slices.ContainsFunc(steps, func(step eisnerStep) bool { return step.made == s })
				start := x + 8 + float64(i%2)*(width-8)/2
				base := y + 31 + float64(i/2)*19
				if s.head == left {
					s.draw(&c, start, start+icon, base, 13, best)
				} else {
					s.draw(&c, start+icon, start, base, 13, best)
				}
				c.text(start+icon+4, base-6, short(e.item(s).Score), font{size: 11.5, anchor: "start", bold: best})
			}
		}
		y += height + gap
	}
	for i, word := range e.words {
		c.text(margin+(width+gap)*float64(i)-gap/2, y+11, fmt.Sprint(i, " ", word), font{size: 14})
	}
	return c.view("", "Eisner's chart over "+strings.Join(e.words[1:], " "), margin+(width+gap)*float64(n)+width/2, y+24)
}

// derivation has a row for each step: its pieces over the words, what it makes over the words again, and its sum.
func (e eisnerChart) derivation(steps []eisnerStep) View {
	const row, tall, margin, between = 38.0, 26.0, 20.0, 24.0
	wordFont := font{size: 12}
	sumFont := font{size: 12, anchor: "start"}
	column := max(44, wordFont.width(e.words...)+8)
	panel := column * float64(len(e.words))
	at := func(side, position int) float64 {
		return margin + float64(side)*(panel+between) + column*(float64(position)+0.5)
	}
	bottom := 22 + row*float64(len(steps))
	var c canvas
	for side := range 2 {
		for position, word := range e.words {
			c.text(at(side, position), 10, word, wordFont)
			c.line(pen{colour: rule, width: 1, dashes: "2 3"}, at(side, position), 20, at(side, position), bottom)
		}
	}
	var sums, arcs []string
	for i, step := range steps {
		base := 22 + row*float64(i+1) - 6
		middle := base - tall/2
		c.text(8, middle, fmt.Sprint(i+1), font{size: 11, colour: muted})
		for _, piece := range step.pieces {
			piece.draw(&c, at(0, piece.head), at(0, piece.end), base, tall, true)
		}
		c.text(margin+panel+between/2, middle, "⇒", font{size: 16, colour: muted})
		step.made.draw(&c, at(1, step.made.head), at(1, step.made.end), base, tall, true)

		total := e.item(step.made).Score
		first := e.item(step.pieces[0]).Score
		second := e.item(step.pieces[1]).Score
		sum := short(first) + " + " + short(second)
		if !step.made.complete {
			arc := e.words[step.made.head] + " → " + e.words[step.made.end]
			arcs = append(arcs, arc)
			sum += fmt.Sprintf(" + %s (%s)", short(total-(first+second)), arc)
		}
		sums = append(sums, short(total)+" = "+sum)
		c.text(margin+2*panel+between, middle, sums[i], sumFont)
	}
	alt := "Steps that build the best tree, with the arcs " + strings.Join(arcs, ", ")
	return c.view("", alt, margin+2*panel+between+sumFont.width(sums...), bottom+4)
}
