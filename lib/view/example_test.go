package view_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/view"
)

func ExampleGrid() {
	fmt.Println(view.Grid([]string{"Word", "Tag", "p"}, [][]string{{"fish", "N", "0.75"}, {"游泳", "V", "1"}}))
	// Output:
	// Word  Tag     p
	// fish  N    0.75
	// 游泳  V       1
}

func ExampleArcs() {
	fmt.Println(view.Arcs(result.Dependencies{
		Words: []string{"He", "does", "it"}, Heads: []int{2, 0, 1}, GoldHeads: []int{2, 0, 2},
	}))
	// Output:
	// [Dependency arcs: does → He, ROOT → does, He → it]
	//
	// The predicted arcs are above the words. ✗ marks where gold differs: 1 of 3 words. Their gold arcs are dashed, below them.
}

func ExampleContrasts() {
	fmt.Println(view.Contrasts([]result.Contrast{sampleContrast()}))
	// Output:
	// gold  [NP The old] [VP man] [NP the boats] .
	// WLL   [✗NP The old man] [✗no NP the boats] .
	// SLL   [NP The old] [VP man] [NP the boats] .
}

func ExampleWriteComparison() {
	if err := view.WriteComparison(os.Stdout, sampleRuns()[:2]...); err != nil {
		log.Fatal(err)
	}
	// Output:
	// Model       Test F1  Dev F1  Best epoch  Time  Tokens/s  Device
	// window WLL    89.10   89.50           6  42 s    31,250  cpu
	// window SLL    90.33   90.73           6  67 s    31,250  cpu
	//
	// Corpus: conll2000. Profile: quick. Hardware: A processor, 2 cores.
}

func ExamplePage_WriteHTML() {
	page := view.Page{Title: "WLL & SLL", Sections: []view.Section{{Title: "Scores", Views: []view.View{view.Compare(sampleRuns()...)}}}}
	var html strings.Builder
	if err := page.WriteHTML(context.Background(), &html); err != nil {
		log.Fatal(err)
	}
	fmt.Println(strings.Contains(html.String(), "<h1>WLL &amp; SLL</h1>"))
	// Output: true
}
