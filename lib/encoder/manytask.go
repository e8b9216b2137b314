package encoder

import (
	"fmt"
	"slices"
	"strings"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/loss"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/task"
	"github.com/trellis/trellis/lib/train"
	"github.com/trellis/trellis/lib/xla"
)

// ManyTask is the stack of Hashimoto et al. (2017): three BiLSTMs, of which the first also learns parts of speech and
// the second chunks. Each reads the words, the states of the one below, and the belief of every lower task:
// the embeddings of its tags, weighted by their probabilities.
type ManyTask struct {
	Below      model.Encoder `help:"the encoder whose vectors it reads"`
	Hidden     int           `min:"1" max:"8192" help:"units in a layer, in each direction"`
	LowerTasks bool          `set:"lower-tasks" help:"the first layer also learns parts of speech, and the second chunks"`
	Dropout    float64       `min:"0" max:"0.99" help:"on the output of each hidden layer"`
}

func init() {
	model.Register("many-task", ManyTask{Below: Plain(), Hidden: 100, LowerTasks: true, Dropout: 0.25})
}

const beliefSize = 50

// A manyTask is the built stack.
type manyTask struct {
	ManyTask
	words nn.Encoder
	tasks []*lowerTask
	cells [3][2]nn.Cell // [layer][direction]
}

// A lowerTask is a tagging task that one layer learns.
type lowerTask struct {
	tags       *nn.Vocabulary
	gold       [][]string // of each training example
	out        nn.Affine
	embeddings *nn.Param
	input      nn.Input
}

// Build declares the tasks' weights and the layers.
func (m ManyTask) Build(b *model.Builder) nn.Encoder {
	e := &manyTask{ManyTask: m}
	beliefs := 0
	if m.LowerTasks {
		e.tasks = []*lowerTask{m.task(b, "pos", func(s corpus.Sentence) []string { return s.POS }), m.task(b, "chunk", chunkTags)}
		beliefs = beliefSize
	}
	e.words = b.Encoder(m.Below)
	size := e.words.Size()
	for layer := range e.cells {
		for i, direction := range []xla.Direction{xla.Forward, xla.Backward} {
			e.cells[layer][i] = nn.NewCell(b.Network, fmt.Sprint(layerName(layer), ".", i), size, m.Hidden, direction)
		}
		size = e.words.Size() + 2*m.Hidden + beliefs
	}
	return e
}

func (m ManyTask) task(b *model.Builder, name string, tagsOf func(corpus.Sentence) []string) *lowerTask {
	t := &lowerTask{}
	for i, example := range b.Examples {
		s := *example.Sentence
		if b.Gold != nil {
			s = b.Gold[i]
		}
		if s.POS == nil {
			b.Refuse("lower-tasks=true learns parts of speech, and the training set lacks them")
		}
		t.gold = append(t.gold, tagsOf(s))
	}
	t.tags = b.OpenVocabulary("task."+name, func() []string { return task.Distinct(t.gold...) })
	t.out = nn.NewAffine(b.Network, "task."+name, 2*m.Hidden, len(t.tags.Symbols()))
	t.embeddings = b.Param("task."+name+".embeddings", nn.Uniform(0.3), len(t.tags.Symbols()), beliefSize)
	return t
}

func (m *manyTask) Size() int { return 2 * m.Hidden }

func (m *manyTask) Feed(b *nn.Batch) {
	m.words.Feed(b)
	if b.Random == nil {
		return
	}
	for _, t := range m.tasks {
		b.PerWord(&t.input, func(place train.Place, word int) int { return int(t.tags.Number(t.gold[place.Example][word])) })
	}
}

func (m *manyTask) Encode(p *nn.Pass) *Node {
	x := m.words.Encode(p)
	var h, belief *Node
	for layer, cells := range m.cells {
		in := Concatenate(slices.DeleteFunc([]*Node{x, h, belief}, func(n *Node) bool { return n == nil }), 2)
		h = nn.RunBoth(p, p.Sequences, in, cells[0], cells[1])
		h = p.Dropout(h, m.Dropout)
		if layer >= len(m.tasks) {
			continue
		}
		t := m.tasks[layer]
		scores := t.out.Apply(p, h)
		own := Einsum("slt,te->sle", Softmax(scores, 2), p.Weights(t.embeddings))
		if belief != nil {
			own = Add(own, belief)
		}
		belief = own
		if p.Training() {
			p.AddLoss(loss.WLL(p.Sequences, scores, p.Input(&t.input)))
		}
	}
	return h
}

// chunkTags are the sentence's chunks or, if it has none, chunks read off its dependencies: a word and the run of its
// modifiers just before it, under the word's part of speech. Without those either, each word is a chunk.
func chunkTags(s corpus.Sentence) []string {
	if s.Chunks != nil {
		return task.Tagging{Layer: corpus.Chunk}.Gold(s)[0]
	}
	var chunks []corpus.Span
	for end := len(s.Words); end > 0; end = chunks[len(chunks)-1].Start {
		start := end - 1
		for start > 0 && s.Relations != nil && s.Heads[start-1] > start && s.Heads[start-1] <= end && modifies(s.Relations[start-1]) {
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
