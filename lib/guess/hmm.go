package guess

import (
	"math"
	"slices"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/feature"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/structure/chain"
	"github.com/trellis/trellis/lib/task"
)

// An hmm is a hidden Markov model, counted from the training set. A word's tags are smoothed towards those of words
// that end like it.
type hmm struct {
	tags, forms     *nn.Vocabulary
	ofForm, ofMoves *nn.Table // counts, [form, tag] and [1 + previous tag, tag]
}

// backOff lists the forms of a word, from what says least about it to what says most.
func backOff(word string) []string {
	caps := feature.Caps(word) + "\t"
	lower := feature.Normal(word)
	return []string{"", caps + feature.Suffix(lower, 1), caps + "\t" + feature.Suffix(lower, 3), word + "\n"}
}

func newHMM(b *model.Builder, name string, tagsOf func(nn.Example) []string) *hmm {
	// The examples of one sentence are neighbours, and count once.
	sentences := slices.CompactFunc(slices.Clone(b.Examples), func(x, y nn.Example) bool { return x.Sentence == y.Sentence })
	var tags, words, forms []string
	for _, e := range sentences {
		tags = append(tags, tagsOf(e)...)
		words = append(words, e.Words...)
	}
	tags = slices.DeleteFunc(firstOfEach(tags), func(tag string) bool { return tag == corpus.Unannotated })
	words = firstOfEach(words)
	for _, word := range words {
		forms = append(forms, backOff(word)...)
	}
	h := &hmm{}
	h.tags = b.Vocabulary(name+".tags", func() []string { return tags })
	h.forms = b.Vocabulary(name+".clues", func() []string { return firstOfEach(forms) })
	size := len(h.tags.Symbols())
	if size == 0 {
		b.Refuse("the model reads parts of speech, and no training word has one")
	}
	h.ofForm = b.Counts(name+".clues", nn.Zero, len(h.forms.Symbols()), size)
	h.ofMoves = b.Counts(name+".moves", nn.Zero, size+1, size)
	b.Check(b.Failure())

	rowsOf := map[string][]int32{}
	for _, word := range words {
		rowsOf[word] = h.rows(word)
	}
	for _, e := range sentences {
		previous := int32(-1)
		for word, symbol := range tagsOf(e) {
			tag := h.tags.Number(symbol)
			if tag >= 0 {
				h.count(rowsOf[e.Words[word]], previous, tag, word == 0 || previous >= 0)
			}
			previous = tag
		}
	}
	return h
}

func (h *hmm) count(rows []int32, previous, tag int32, previousIsKnown bool) {
	for _, row := range rows {
		h.ofForm.Row(row)[tag]++
	}
	if previousIsKnown {
		h.ofMoves.Row(previous + 1)[tag]++
	}
}

func firstOfEach(symbols []string) (distinct []string) {
	seen := map[string]bool{}
	for _, symbol := range symbols {
		if !seen[symbol] {
			seen[symbol] = true
			distinct = append(distinct, symbol)
		}
	}
	return distinct
}

// rows are those of a word's forms that the training set had.
func (h *hmm) rows(word string) (rows []int32) {
	for _, form := range backOff(word) {
		if row := h.forms.Number(form); row >= 0 {
			rows = append(rows, row)
		}
	}
	return rows
}

// smooth turns a distribution into that of the counts, as if it had been seen once more.
func smooth(p []float64, counts []float32) []float64 {
	total := 1.0
	for _, count := range counts {
		total += float64(count)
	}
	smoothed := make([]float64, len(p))
	for tag, count := range counts {
		smoothed[tag] = (float64(count) + p[tag]) / total
	}
	return smoothed
}

// guess is Viterbi over log P(tag | previous tag) + log P(tag | word) - log P(tag).
func (h *hmm) guess(words []string) ([]string, error) {
	space := chain.Space{Length: len(words), Tags: len(h.tags.Symbols())}
	scores := make([]float64, space.Size())
	prior := smooth(make([]float64, space.Tags), h.ofForm.Row(h.forms.Number("")))
	for tag, p := range smooth(prior, h.ofMoves.Row(0)) {
		scores[space.Start(tag)] = math.Log(p)
	}
	for from := range space.Tags {
		for tag, p := range smooth(prior, h.ofMoves.Row(int32(from+1))) {
			scores[space.Transition(1, from, tag)] = math.Log(p)
		}
	}
	for i, word := range words {
		p := prior
		for _, row := range h.rows(word)[1:] {
			p = smooth(p, h.ofForm.Row(row))
		}
		for tag := range p {
			scores[space.Emission(i, tag)] = math.Log(p[tag] / prior[tag])
		}
	}
	best, err := space.Best(scores)
	if err != nil {
		return nil, err
	}
	return task.Names(h.tags.Symbols(), space.Sequence(best.Parts)), nil
}
