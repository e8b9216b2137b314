package depparser

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/loss"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/xla"
)

// A reader is an encoder that may have losses of its own, which only a graph in training gets.
type reader struct {
	size int
	feed func(b *nn.Batch)
	read func(p *nn.Pass) (states *graph.Node, losses []*graph.Node)
}

func (b builder) reader() (reader, error) {
	if b.Encoder == ManyTaskEncoder {
		return b.manyTask()
	}
	e := b.encoder()
	return reader{e.Size(), e.Feed, func(p *nn.Pass) (*graph.Node, []*graph.Node) { return e.Encode(p), nil }}, nil
}

// A lowerTask is a tagging task that one layer of the many-task encoder learns.
type lowerTask struct {
	tagsOf     func(s corpus.Sentence) []string
	tags       *nn.Vocabulary
	out        nn.Affine
	embeddings *nn.Param
	gold       nn.Input
}

const beliefSize = 50

// manyTask is the stack of Hashimoto et al. (2017). Each BiLSTM reads the words, the states of the one below, and the
// belief of every lower task: the embeddings of its tags, weighted by their probabilities.
func (b builder) manyTask() (reader, error) {
	var tasks []*lowerTask
	if b.LowerTasks {
		if slices.ContainsFunc(b.gold, func(s corpus.Sentence) bool { return s.POS == nil }) {
			return reader{}, errors.New("lower-tasks=true learns parts of speech, and the training set lacks them")
		}
		tasks = []*lowerTask{b.lowerTask("pos", func(s corpus.Sentence) []string { return s.POS }), b.lowerTask("chunk", chunkTags)}
	}
	words := b.inputs()
	var cells [3][2]nn.Cell
	for layer := range cells {
		size := words.Size() + min(layer, 1)*(2*b.Hidden+min(len(tasks), 1)*beliefSize)
		for i, direction := range []xla.Direction{xla.Forward, xla.Backward} {
			cells[layer][i] = nn.NewCell(b.network, fmt.Sprintf("layer%d.%d", layer+1, i), size, b.Hidden, direction)
		}
	}
	feed := func(batch *nn.Batch) {
		words.Feed(batch)
		for i := 0; i < len(tasks) && batch.Random != nil; i++ {
			tasks[i].feed(batch, b.gold)
		}
	}
	return reader{2 * b.Hidden, feed, func(p *nn.Pass) (h *graph.Node, losses []*graph.Node) {
		x := words.Encode(p)
		var belief *graph.Node
		for layer, cell := range cells {
			in := graph.Concatenate(slices.DeleteFunc([]*graph.Node{x, h, belief}, func(n *graph.Node) bool { return n == nil }), 2)
			h = p.Dropout(graph.Concatenate([]*graph.Node{cell[0].Run(p, p.Sequences, in), cell[1].Run(p, p.Sequences, in)}, 2), b.Dropout)
			if layer >= len(tasks) {
				continue
			}
			scores := tasks[layer].out.Apply(p, h)
			own := graph.Einsum("slt,te->sle", graph.Softmax(scores, 2), p.Weights(tasks[layer].embeddings))
			if belief != nil {
				own = graph.Add(own, belief)
			}
			if belief = own; p.Training() {
				losses = append(losses, loss.WLL(p.Sequences, scores, p.Input(&tasks[layer].gold)))
			}
		}
		return h, losses
	}}, nil
}

func (b builder) lowerTask(name string, tagsOf func(corpus.Sentence) []string) *lowerTask {
	tags := b.network.Vocabulary("task."+name, func() []string {
		seen := map[string]bool{}
		for _, s := range b.gold {
			for _, tag := range tagsOf(s) {
				seen[tag] = true
			}
		}
		return slices.Sorted(maps.Keys(seen))
	})
	return &lowerTask{
		tagsOf: tagsOf, tags: tags, out: nn.NewAffine(b.network, "task."+name, 2*b.Hidden, len(tags.Symbols())),
		embeddings: b.network.Param("task."+name+".embeddings", nn.Uniform(0.3), len(tags.Symbols()), beliefSize),
	}
}

func (t *lowerTask) feed(b *nn.Batch, gold []corpus.Sentence) {
	cells := make([]int32, b.Cells())
	for _, place := range b.Places {
		for i, tag := range t.tagsOf(gold[place.Example]) {
			cells[b.Cell(place, i)] = t.tags.Number(tag)
		}
	}
	b.Ints(&t.gold, cells, b.Steps, b.Lanes)
}

// chunkTags are the sentence's chunks or, if it has none, chunks read off its tree: a word and the run of its
// modifiers just before it, under the word's part of speech.
func chunkTags(s corpus.Sentence) []string {
	if s.Chunks != nil {
		return corpus.IOB2.Tags(s.Chunks, len(s.Words))
	}
	var chunks []corpus.Span
	for end := len(s.Words); end > 0; end = chunks[len(chunks)-1].Start {
		start := end - 1
		for start > 0 && s.Heads[start-1] > start && s.Heads[start-1] <= end && modifies(s.Relations[start-1]) {
			start--
		}
		chunks = append(chunks, corpus.Span{Start: start, End: end, Label: s.POS[end-1]})
	}
	slices.Reverse(chunks)
	return corpus.IOB2.Tags(chunks, len(s.Words))
}

// modifies knows the relations of Universal and of Stanford Dependencies that stay inside a chunk.
func modifies(relation string) bool {
	general, _, _ := strings.Cut(strings.ToLower(relation), ":")
	return relation == "nmod:poss" || slices.Contains(strings.Fields("det amod nummod num compound nn poss advmod aux auxpass neg clf"), general)
}
