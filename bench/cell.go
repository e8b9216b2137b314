package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/trellis/trellis/lib/notebook"
	"github.com/trellis/trellis/lib/notebook/ipynb"
	"github.com/trellis/trellis/lib/view"
)

// A cell has the seconds from sending a notebook's cell to the kernel until its end, in each run.
type cell struct {
	Work    string    `json:"work"`
	Code    string    `json:"code"`
	Seconds []float64 `json:"seconds"`
}

// firstCell declares the tagger of the first lesson.
const firstCell = `import (
	"fmt"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/model/tagger"
	"github.com/trellis/trellis/lib/store"
)

func trained() *model.Model {
	recipe := tagger.Window(model.Quick)
	recipe.Steps = 100
	return store.Train(recipe, data.Must("ewt"))
}

func tag(words ...string) {
	tagged, err := trained().Predict([]corpus.Sentence{{Words: words}})
	if err != nil {
		panic(err)
	}
	fmt.Println(tagged)
}`

const runsARound = 3

// A stopwatch notes when each line is written to it.
type stopwatch []time.Time

func (s *stopwatch) Write(line []byte) (int, error) {
	*s = append(*s, time.Now())
	return len(line), nil
}

// cell runs a notebook in the real kernel, which it points at this clone. Each run of a cell differs from the last, as after
// an edit, so it is compiled and linked. The first run of each does not count, since it may train the model.
func (b *bench) cell(ctx context.Context) error {
	b.Cells = []cell{
		{Work: "print a line, with the same imports", Code: `fmt.Println("a line")`},
		{Work: "tag a sentence with a trained model", Code: `tag("We", "book", "a", "room", ".")`},
	}
	runs := 1 + runsARound*b.rounds
	n := ipynb.New(ipynb.Cell{Type: ipynb.Code, Source: firstCell})
	for _, c := range b.Cells {
		for run := range runs {
			source := fmt.Sprintf("%%%%\n%s\nfmt.Println(%d)", c.Code, time.Now().UnixNano()+int64(run))
			n.Cells = append(n.Cells, ipynb.Cell{Type: ipynb.Code, Source: ipynb.Text(source)})
		}
	}
	path := filepath.Join(b.scratch, "cells.ipynb")
	if err := n.WriteFile(path); err != nil {
		return err
	}
	if err := notebook.Install(ctx, os.Stderr); err != nil {
		return err
	}
	var ends stopwatch
	if _, err := notebook.Run(ctx, path, notebook.RunOptions{Log: &ends}); err != nil {
		return err
	}
	for i := range b.Cells {
		own := ends[1+i*runs:][:runs]
		for run := 1; run < runs; run++ {
			b.Cells[i].Seconds = append(b.Cells[i].Seconds, own[run].Sub(own[run-1]).Seconds())
		}
	}
	return nil
}

func (r *record) drawCell() view.Section {
	var rows [][]string
	for _, c := range r.Cells {
		rows = append(rows, []string{c.Work, fmt.Sprintf("%.2f", median(c.Seconds, itself))})
	}
	return view.Section{Title: "A notebook's cell, after an edit", Views: []view.View{view.Grid([]string{"work", "seconds"}, rows)}}
}
