package main

import (
	"io"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/structure/spans"
)

var partFiles = []string{"mingru.go", "euclidean.go", "softmax_margin.go", "nested.go"}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func read(path string) string { return string(must(os.ReadFile(path))) }

func TestTheEncoderTakesThirtyLines(t *testing.T) {
	if lines := strings.Count(read("mingru.go"), "\n"); lines > 30 {
		t.Errorf("it has %d", lines)
	}
}

func TestTheManualQuotesEachExampleAsItIs(t *testing.T) {
	quotations := regexp.MustCompile("(?s)```go (\\S+)\n(.*?)```").FindAllStringSubmatch(read("../docs/parts.md"), -1)
	var quoted []string
	for _, q := range quotations {
		file := strings.TrimPrefix(q[1], "examples/")
		quoted = append(quoted, file)
		if !strings.Contains(read(file), q[2]) {
			t.Errorf("%s lacks:\n%s", file, q[2])
		}
	}
	for _, file := range append([]string{"main.go"}, partFiles...) {
		if !slices.Contains(quoted, file) {
			t.Errorf("docs/parts.md does not quote %s", file)
		}
	}
}

func TestSoftmaxMarginOnOneWordWithTwoLabels(t *testing.T) {
	gradient := make([]float64, 2)
	got := must(SoftmaxMargin{Cost: 2}.Objective(spans.Space{Length: 1, Labels: 2}, []int{0})([]float64{3, 1}, gradient))
	if math.Abs(got-math.Ln2) > 1e-9 || math.Abs(gradient[0]+0.5) > 1e-9 || math.Abs(gradient[1]-0.5) > 1e-9 {
		t.Errorf("the cost makes a tie, and yet the loss is %v with the gradient %v", got, gradient)
	}
}

func TestAPresetThatNamesNoRateStillLearns(t *testing.T) {
	if rate := NestedNER(model.Standard).Complete().Rate; rate == 0 {
		t.Error("its rate is 0")
	}
}

func TestGoldSpansThatCrossAreRefused(t *testing.T) {
	crossing := corpus.Sentence{
		Words:    []string{"a", "b", "c"},
		Entities: []corpus.Span{{Start: 0, End: 2, Label: "ORG"}},
		Chunks:   []corpus.Span{{Start: 1, End: 3, Label: "LOC"}},
	}
	_, _, err := NestedNER(model.Quick).Start(t.Context(), &corpus.Corpus{Task: corpus.NER, Train: []corpus.Sentence{crossing}}, io.Discard)
	if err == nil || !strings.Contains(err.Error(), "sentence 1: the structure's space lacks its gold spans") {
		t.Errorf("got %v", err)
	}
}
