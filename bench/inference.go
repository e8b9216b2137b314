package main

import (
	"context"
	"fmt"
	"strconv"

	"github.com/trellis/trellis/lib/view"
)

// A query is one thing to ask of one structure.
type query struct {
	Structure string `json:"structure"`
	Length    int    `json:"length"`
	Query     string `json:"query"`
}

// A timing is what either side prints for a query.
type timing struct {
	query
	Library      string  `json:"library"`
	Microseconds float64 `json:"microseconds"`
}

// A contest has, for each round, our microseconds a sentence and those of that round's fastest peer.
type contest struct {
	query
	Ours    []float64 `json:"ours"`
	Theirs  []float64 `json:"theirs"`
	Fastest string    `json:"fastest"` // in the last round
}

const secondsAFigure = "0.2"

func (b *bench) structures(ctx context.Context) error {
	b.Structures = nil
	for range b.rounds {
		ours, _, err := execute[[]timing](ctx, "go", "run", "./bench/structures", "-seconds", secondsAFigure)
		if err != nil {
			return err
		}
		theirs, _, err := execute[[]timing](ctx, b.python, peer("structures.py"), secondsAFigure)
		if err != nil {
			return err
		}
		for i, own := range ours {
			if i == len(b.Structures) {
				b.Structures = append(b.Structures, contest{query: own.query})
			}
			var fastest timing
			for _, t := range theirs {
				if t.query == own.query && (fastest.Library == "" || t.Microseconds < fastest.Microseconds) {
					fastest = t
				}
			}
			if fastest.Library == "" {
				return fmt.Errorf("no peer has %+v", own.query)
			}
			c := &b.Structures[i]
			c.Ours, c.Theirs, c.Fastest = append(c.Ours, own.Microseconds), append(c.Theirs, fastest.Microseconds), fastest.Library
		}
	}
	return nil
}

func (r *record) drawStructures() view.Section {
	var rows [][]string
	var labels []string
	ratios := view.Series{Name: "times as fast"}
	for _, c := range r.Structures {
		ours, theirs := median(c.Ours, itself), median(c.Theirs, itself)
		rows = append(rows, []string{c.Structure, strconv.Itoa(c.Length), c.Query, fmt.Sprintf("%.1f", ours), fmt.Sprintf("%.0f", theirs), c.Fastest, fmt.Sprintf("%.1f", theirs/ours)})
		labels, ratios.Values = append(labels, fmt.Sprint(c.Structure, " ", c.Length, " ", c.Query)), append(ratios.Values, theirs/ours)
	}
	return view.Section{Title: "Exact inference, in microseconds a sentence", Views: []view.View{
		view.Grid([]string{"structure", "words", "query", "Trellis", "fastest peer", "which", "times as fast"}, rows),
		view.Bars("Times as fast as the fastest peer", labels, ratios),
	}}
}

// A growth is a query's time at two lengths, the second ten times the first.
type growth struct {
	query
	Microseconds     float64 `json:"microseconds"`
	LongLength       int     `json:"long_length"`
	LongMicroseconds float64 `json:"long_microseconds"`
	Exponent         float64 `json:"exponent"`
	Order            int     `json:"order"`
}

func (b *bench) growth(ctx context.Context) (err error) {
	b.Growth, _, err = execute[[]growth](ctx, "go", "run", "./bench/structures", "-growth", "-seconds", secondsAFigure)
	return err
}

func (r *record) drawGrowth() view.Section {
	var rows [][]string
	for _, g := range r.Growth {
		rows = append(rows, []string{g.Structure, g.Query, fmt.Sprint(g.Length, " to ", g.LongLength), fmt.Sprintf("%.2f", g.Exponent), strconv.Itoa(g.Order)})
	}
	return view.Section{Title: "How time grows with length", Views: []view.View{
		view.Grid([]string{"structure", "query", "words", "measured exponent", "the algorithm's"}, rows),
	}}
}
