package data_test

import (
	"fmt"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/corpus"
)

func Example() {
	toy := data.MustFor("toy", corpus.NER)
	fmt.Println(len(toy.Train), len(toy.Dev), len(toy.Test), toy.Synthetic)
	fmt.Println(corpus.Labels(toy.Task, toy.Train))
	// Output:
	// 1500 200 200 true
	// [LOC ORG PER]
}
