package head

import (
	"fmt"
	"math"
	"slices"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/guess"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/scorer"
	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/spans"
	"github.com/trellis/trellis/lib/task"
)

// Structured is the head for a structure of your own, whose parts are labelled spans. It scores every label over every
// span; the Structure says which sets of them are legal, and what they mean. An answer is its analysis's Spans.
type Structured struct {
	Structure Structure    `help:"which sets of spans are legal, and the task that they serve"`
	Span      scorer.Spans `help:"how a span is read from the vectors of its words"`
	Loss      model.Loss   `help:"normalise whole structures (sll), or ask for a margin"`
}

// A Structure is a part that defines a task by the sets of labelled spans that may answer it.
type Structure interface {
	task.Task
	// Layer is the annotation that its gold spans come from.
	Layer() corpus.Task
	// Gold lists the right spans of an example.
	Gold(e task.Example) []corpus.Span
	// Space is the legal sets for that many words and labels. Its parts are all the labelled spans,
	// numbered as spans.Space numbers them.
	Space(words, labels int) structure.Space
}

func init() {
	model.Register("structured", Structured{Span: scorer.Ends{Hidden: 128}, Loss: model.SLL})
}

// Layer is the structure's.
func (h Structured) Layer() corpus.Task {
	if h.Structure == nil {
		return ""
	}
	return h.Structure.Layer()
}

type structuredOutput struct {
	Structured
	*spanScores
}

// Build declares the scorer of spans.
func (h Structured) Build(b *model.Builder, encoder model.Encoder) model.Output {
	if h.Loss == model.WLL {
		b.Refuse("the head structured has no local loss: use loss=sll")
	}
	if !model.Normalises(h.Loss) {
		b.WithoutProbabilities()
	}
	b.Limit(longestForSpans, "split it")
	b.Learn(h.Structure, b.Training())
	o := structuredOutput{h, newSpanScores(b, encoder, h.Span, h.Structure.Gold)}
	if got, want := o.space(3).Size(), (spans.Space{Length: 3, Labels: o.size()}).Size(); got != want {
		b.Refuse("the structure's space has %d parts for 3 words and %d labels, and there are %d labelled spans", got, o.size(), want)
	}
	b.Check(structure.Batch(len(b.Examples), func(i int) error { return o.checkGold(b.Examples[i], i) }))
	guess.ForTagger(b)
	return o
}

// checkGold refuses gold spans that are no structure of the space, since the loss would then fall without end.
// If they are one, it is the only best structure when they score 1 and all other spans -1.
func (o structuredOutput) checkGold(e nn.Example, index int) error {
	space := o.space(len(e.Words))
	scores := slices.Repeat([]float64{-1}, space.Size())
	for _, span := range o.gold[index] {
		if span.Start < 0 || span.Start >= span.End || span.End > len(e.Words) {
			return fmt.Errorf("training %s has %d words, and the gold span %v", task.Locate(*e.Sentence, index), len(e.Words), span)
		}
		scores[o.part(span)] = 1
	}
	best, err := space.Best(scores)
	if err == nil && best.Score != float64(len(o.gold[index])) {
		return fmt.Errorf("training %s: the structure's space lacks its gold spans %v", task.Locate(*e.Sentence, index), o.gold[index])
	}
	return err
}

func (o structuredOutput) space(words int) structure.Space { return o.Structure.Space(words, o.size()) }

func (o structuredOutput) Learn(step model.Step) (float64, error) {
	return o.learn(step, o.Loss, o.space)
}

func (o structuredOutput) Decode(b *nn.Batch, k int) ([]result.Analysis, error) {
	answers := make([]result.Analysis, len(b.Places))
	return answers, o.each(o.all, o.size(), b, func(i int, scores []float64) error {
		a := &answers[i]
		space := o.space(b.Places[i].Length)
		if err := b.Examples[b.Places[i].Example].Show(space, scores); err != nil {
			return err
		}
		best, err := structure.KBest(space, scores, max(k, 1))
		if err != nil {
			return err
		}
		marginals := make([]float64, len(scores))
		var logZ float64
		if k > 0 {
			logZ, err = space.Marginals(scores, marginals)
			a.Method = exactMethod
			a.Probability = min(math.Exp(best[0].Score-logZ), 1)
		}
		for _, span := range o.spans(best[0].Parts) {
			a.Spans = append(a.Spans, result.ProbableSpan{Span: span, Probability: min(marginals[o.part(span)], 1)})
		}
		for j := 0; k > 1 && j < len(best); j++ {
			a.Alternatives = append(a.Alternatives, result.TagSequence{
				Tags:        bracketTags(o.spans(best[j].Parts), b.Places[i].Length),
				Probability: min(math.Exp(best[j].Score-logZ), 1),
			})
		}
		return err
	})
}

// bracketTags writes spans that may nest as a tag a word, as CoNLL-2012 does: (ORG(LOC*) opens two and closes one.
func bracketTags(preorder []corpus.Span, words int) []string {
	tags := slices.Repeat([]string{"*"}, words)
	for _, span := range slices.Backward(preorder) {
		tags[span.Start] = "(" + span.Label + tags[span.Start]
		tags[span.End-1] += ")"
	}
	return tags
}
