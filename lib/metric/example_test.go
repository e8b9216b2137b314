package metric_test

import (
	"fmt"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/metric"
)

// A label that the model never saw is simply a miss.
func Example() {
	words := []string{"Mira", "loves", "Diwali"}
	gold, _ := corpus.Spans([]string{"B-PER", "O", "B-EVT"})
	predicted, _ := corpus.Spans([]string{"B-PER", "O", "O"})
	tally, err := metric.Compare(corpus.NER, []corpus.Sentence{{Words: words, Entities: gold}}, []corpus.Sentence{{Words: words, Entities: predicted}})
	fmt.Println(tally.Scores(), err)
	// Output: F1 66.67 (precision 100.00, recall 50.00) <nil>
}
