package corpus_test

import (
	"fmt"
	"os"

	"github.com/trellis/trellis/lib/corpus"
)

// Tags of any scheme are read as spans, and spans are written in the scheme that a model wants.
func Example() {
	spans, _ := corpus.Spans([]string{"I-PER", "I-PER", "B-PER", "O", "I-LOC"})
	fmt.Println(spans)
	fmt.Println(corpus.IOBES.Tags(spans, 5))
	fmt.Println(corpus.IOB2.Allows("O", "I-PER"))
	// Output:
	// [{0 2 PER} {2 3 PER} {4 5 LOC}]
	// [B-PER E-PER S-PER O S-LOC]
	// false
}

func ExampleWrite() {
	s := corpus.Sentence{Words: corpus.Tokenise("Mira's here."), Entities: []corpus.Span{{Start: 0, End: 1, Label: "PER"}}}
	if err := corpus.Write(os.Stdout, corpus.Columns, corpus.NER, []corpus.Sentence{s}); err != nil {
		fmt.Println(err)
	}
	// Output:
	// Mira	B-PER
	// 's	O
	// here	O
	// .	O
}
