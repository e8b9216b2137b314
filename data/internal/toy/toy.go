// Package toy draws English-like sentences from a seeded grammar, with every layer of annotation.
//
// The layers agree because each rule writes them all at once. Some choices leave no trace in the words (where a
// preposition attaches, whether Jordan is a person, whether "up" is a particle), so no model can score 100.
package toy

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
)

const (
	trainSize, devSize, testSize = 1500, 200, 200
	longest                      = 28 // words
)

// Splits returns the same sentences every time. None occurs twice.
func Splits() (train, dev, test []corpus.Sentence) {
	rng := rand.New(rand.NewPCG(2000, 2011))
	var all []corpus.Sentence
	seen := map[string]bool{}
	for len(all) < trainSize+devSize+testSize {
		b := &builder{rng: rng, Sentence: corpus.Sentence{Chunks: []corpus.Span{}, Entities: []corpus.Span{}, Frames: []corpus.Frame{}}}
		b.sentence()
		if text := strings.Join(b.Words, " "); !seen[text] && len(b.Words) <= longest {
			seen[text], all = true, append(all, b.Sentence)
		}
	}
	return slices.Clip(all[:trainSize]), slices.Clip(all[trainSize : trainSize+devSize]), all[trainSize+devSize:]
}

// A builder writes one sentence from left to right.
type builder struct {
	corpus.Sentence
	rng *rand.Rand
}

// A phrase is the words start to end-1 of the sentence so far.
type phrase struct {
	tree             *corpus.Tree
	start, end, head int
	plural           bool
}

func (b *builder) chance(p float64) bool { return b.rng.Float64() < p }

// pick favours the front of a list, as Zipf's law does.
func pick[T any](b *builder, items []T) T {
	x := b.rng.Float64()
	return items[int(x*x*float64(len(items)))]
}

// word adds a word under its Penn tag.
func (b *builder) word(text, tag string) phrase {
	i := len(b.Words)
	if i == 0 {
		text = capitalised(text)
	}
	b.Words, b.XPOS, b.POS = append(b.Words, text), append(b.XPOS, tag), append(b.POS, universal[tag])
	b.Heads, b.Relations = append(b.Heads, 0), append(b.Relations, "root")
	return phrase{tree: &corpus.Tree{Label: tag, Word: text}, start: i, end: i + 1, head: i}
}

// wordAs is word for the cases where the Penn tag does not settle the universal one.
func (b *builder) wordAs(text, tag, upos string) phrase {
	p := b.word(text, tag)
	b.POS[p.head] = upos
	return p
}

func capitalised(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

// join makes a phrase of neighbouring parts, headed like head.
func join(label string, head phrase, parts ...phrase) phrase {
	p := phrase{tree: &corpus.Tree{Label: label}, start: parts[0].start, end: parts[len(parts)-1].end, head: head.head, plural: head.plural}
	for _, part := range parts {
		p.tree.Children = append(p.tree.Children, part.tree)
	}
	return p
}

// attach makes dependant's head word depend on head's, and returns dependant.
func (b *builder) attach(dependant, head phrase, relation string) phrase {
	b.Heads[dependant.head], b.Relations[dependant.head] = head.head+1, relation
	return dependant
}

// chunk marks p as a chunk, and returns it.
func (b *builder) chunk(label string, p phrase) phrase {
	b.Chunks = append(b.Chunks, p.span(label))
	return p
}

func (p phrase) span(label string) corpus.Span {
	return corpus.Span{Start: p.start, End: p.end, Label: label}
}

// finish puts the frames and their arguments in the order of the words.
func (b *builder) finish(root phrase) {
	b.Tree = &corpus.Tree{Label: "TOP", Children: []*corpus.Tree{root.tree}}
	slices.SortFunc(b.Frames, func(x, y corpus.Frame) int { return x.Predicate - y.Predicate })
	for _, frame := range b.Frames {
		slices.SortFunc(frame.Arguments, func(x, y corpus.Span) int { return x.Start - y.Start })
	}
}
