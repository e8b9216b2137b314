package view

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/result"
)

// Arcs draws a dependency tree as arrows from heads to dependents, with their relations and probabilities if it has
// them. Given gold heads, it marks each wrong arc with ✗ and draws the gold one, dashed, below the words.
func Arcs(parse result.WithArcs) View {
	d := parse.Dependencies()
	if d.Heads == nil {
		return failf("view.Arcs: no Heads")
	}
	if err := checkDependencies(d); err != nil {
		return failf("view.Arcs: %w", err)
	}
	var above, below []arc
	var spoken []string
	for i, head := range d.Heads {
		a := arc{head: head - 1, dependent: i, label: relation(d.Relations, i), pen: pen{colour: blue, width: 1.5}}
		if head == 0 && a.label == "" {
			a.label = "root"
		}
		if d.Marginals != nil && head >= 0 {
			a.label = strings.TrimSpace(a.label + " " + probability(d.Marginals[i][head]))
		}
		labelled := d.Relations != nil && d.GoldRelations != nil
		if d.GoldHeads != nil && (head != d.GoldHeads[i] || labelled && d.Relations[i] != d.GoldRelations[i]) {
			a.label, a.pen.colour = strings.TrimSpace("✗ "+a.label), orange
			if d.GoldHeads[i] >= 0 {
				below = append(below, arc{head: d.GoldHeads[i] - 1, dependent: i, label: relation(d.GoldRelations, i), pen: pen{green, 1.5, "4 3"}})
			}
		}
		if head >= 0 {
			above = append(above, a)
			spoken = append(spoken, headNames(d.Words)[head]+" → "+d.Words[i])
		}
	}
	xs, right := spaceWords(d.Words, slices.Concat(above, below))
	up, down := stackArcs(above), stackArcs(below)
	baseline := 30 + arcRise*float64(up)

	var c canvas
	for i, word := range d.Words {
		c.text(xs[i], baseline, word, arcWordFont)
	}
	drawArcs(&c, above, xs, baseline-12, -1)
	drawArcs(&c, below, xs, baseline+13, +1)
	var caption string
	height := baseline + 14
	if below != nil {
		caption = fmt.Sprintf("The predicted arcs are above the words. ✗ marks where gold differs: %d of %d words. Their gold arcs are dashed, below them.", len(below), len(d.Words))
		height += 18 + arcRise*float64(down)
	} else if d.GoldHeads != nil {
		caption = "All arcs agree with gold."
	}
	return Stack(c.view("", "Dependency arcs: "+strings.Join(spoken, ", "), right, height), note(caption))
}

// ArcMarginals is a heat map of the probability of each head for each word. It outlines the arcs of the tree,
// and the gold arcs that the tree lacks, if it has them.
func ArcMarginals(parse result.WithArcs) View {
	d := parse.Dependencies()
	if d.Marginals == nil {
		return failf("view.ArcMarginals: no Marginals: a model that gives no probabilities, as under the hinge loss, has only view.Arcs")
	}
	if err := checkDependencies(d); err != nil {
		return failf("view.ArcMarginals: %w", err)
	}
	caption := "The probability that a column's word is the head of a row's, over all trees. An empty cell is less than 0.005."
	if d.Heads != nil {
		caption += " Solid boxes are the tree's arcs."
	}
	if d.GoldHeads != nil && !slices.Equal(d.Heads, d.GoldHeads) {
		caption += " Dashed boxes are gold arcs that it lacks."
	}
	return Stack(heatMap{
		rowName: "word", columnName: "head", rows: d.Words, columns: headNames(d.Words), values: d.Marginals, probabilities: true,
		outline: func(word, head int) pen {
			switch {
			case d.Heads != nil && d.Heads[word] == head:
				return pen{colour: ink, width: 1.5}
			case d.GoldHeads != nil && d.GoldHeads[word] == head:
				return pen{green, 2, "4 2"}
			}
			return pen{}
		},
	}.view(), note(caption))
}

func headNames(words []string) []string { return append([]string{"ROOT"}, words...) }

func relation(relations []string, word int) string {
	if relations == nil {
		return ""
	}
	return relations[word]
}

func checkDependencies(d result.Dependencies) error {
	n := len(d.Words)
	if n == 0 {
		return errors.New("no words")
	}
	for _, relations := range [][]string{d.Relations, d.GoldRelations} {
		if relations != nil && len(relations) != n {
			return fmt.Errorf("%d relations for %d words", len(relations), n)
		}
	}
	for _, heads := range [][]int{d.Heads, d.GoldHeads} {
		if heads != nil && len(heads) != n {
			return fmt.Errorf("%d heads for %d words", len(heads), n)
		}
		for i, head := range heads {
			if head < -1 || head > n || head == i+1 {
				return fmt.Errorf("word %d, %q, cannot have the head %d: words count from 1, and 0 is the root", i+1, d.Words[i], head)
			}
		}
	}
	if d.Marginals == nil {
		return nil
	}
	return checkShape("Marginals", d.Marginals, n, n+1)
}

// An arc joins two words, counted from 0. The root's has the head -1.
type arc struct {
	head, dependent int
	label           string
	pen             pen
	level           int // from 1
}

const arcRise = 24.0 // from one level to the next

var (
	arcWordFont  = font{size: 15}
	arcLabelFont = font{size: 11.5, halo: true}
)

func (a arc) ends() (left, right int) { return min(a.head, a.dependent), max(a.head, a.dependent) }

func shorterFirst(a, b arc) int {
	aLeft, aRight := a.ends()
	bLeft, bRight := b.ends()
	return (aRight - aLeft) - (bRight - bLeft)
}

// stackArcs puts each arc above the shorter ones that it overlaps, and the root's above all. It returns the top level.
func stackArcs(arcs []arc) (top int) {
	slices.SortStableFunc(arcs, shorterFirst)
	for i := range arcs {
		if arcs[i].head < 0 {
			continue
		}
		left, right := arcs[i].ends()
		arcs[i].level = 1
		for _, lower := range arcs[:i] {
			if l, r := lower.ends(); l < right && left < r {
				arcs[i].level = max(arcs[i].level, lower.level+1)
			}
		}
		top = max(top, arcs[i].level)
	}
	rootLevel := top + 1
	for i := range arcs {
		if arcs[i].head < 0 {
			arcs[i].level, top = rootLevel, rootLevel
		}
	}
	return top
}

// spaceWords moves words apart until every label fits on its arc. It returns their middles and the right edge.
func spaceWords(words []string, arcs []arc) (xs []float64, right float64) {
	widths := make([]float64, len(words))
	for i, word := range words {
		widths[i] = max(36, arcWordFont.width(word)+14)
	}
	for _, a := range arcs {
		if a.head < 0 {
			widths[a.dependent] = max(widths[a.dependent], arcLabelFont.width(a.label)+6)
		}
	}
	xs, right = columnCentres(4, widths)
	slices.SortStableFunc(arcs, shorterFirst)
	for _, a := range arcs {
		if l, r := a.ends(); a.head >= 0 {
			lack := max(0, arcLabelFont.width(a.label)+20-(xs[r]-xs[l]))
			for i := l + 1; i < len(xs); i++ {
				xs[i] += lack * float64(min(i, r)-l) / float64(r-l)
			}
			right += lack
		}
	}
	return xs, right + 4
}

// drawArcs draws from the height foot, upwards if way is -1 and downwards if it is +1.
func drawArcs(c *canvas, arcs []arc, xs []float64, foot, way float64) {
	var labels canvas // Labels go over all lines.
	for _, a := range arcs {
		to, peak := xs[a.dependent], foot+way*arcRise*float64(a.level)
		middle := to
		if a.head < 0 {
			c.line(a.pen, to, peak, to, foot+way*6)
		} else {
			// An arc leaves beside the middle of its head, where the head's own arrow arrives. Higher arcs leave nearer to it.
			side := math.Copysign(1, to-xs[a.head])
			from, bend := xs[a.head]+side*(3+10/float64(a.level)), 9.0
			c.path(a.pen, fmt.Sprintf("M%sV%sQ%sH%sQ%sV%s",
				pxs(from, foot), px(peak-way*bend), pxs(from, peak, from+side*bend, peak),
				px(to-side*bend), pxs(to, peak, to, peak-way*bend), px(foot+way*6)))
			middle = (from + to) / 2
		}
		c.fill(a.pen.colour, 1, "M"+pxs(to, foot, to-3.5, foot+way*8, to+3.5, foot+way*8)+"z")
		if a.label != "" {
			labels.text(middle, peak+way*9, a.label, arcLabelFont)
		}
	}
	c.shapes.WriteString(labels.shapes.String())
}
