// Package mistakes finds all that models get wrong in annotated sentences, sorts it into kinds, and draws it as a page.
// It counts what the score of training counts, so its totals give that score.
//
// A word counts as known if the model has a vector for it, whatever its letter case and digits. An arc from the root has
// length 1. In the confusion matrix, labels past the 50 commonest share a row.
package mistakes

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/feature"
	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/task"
)

// A Report is the mistakes of one model, or of two, on the same sentences.
type Report struct {
	Task    corpus.Task
	Gold    []corpus.Sentence
	Systems []System
}

// A System is one model's answers.
type System struct {
	Name      string
	Predicted []corpus.Sentence
	Tally     metric.Tally
	Mistakes  [][]Mistake // by sentence

	items []metric.Items
	right [][]metric.Item
	known map[string]bool // words, as [feature.Normal] spells them; nil if there is no telling
}

// Find runs one or two models on the gold sentences. Both are scored by the first one's rule for punctuation.
// A word is unknown to a model if its table of word vectors lacks it, unless [Report.SetKnownWords] is called.
func Find(gold []corpus.Sentence, models ...*model.Model) (*Report, error) {
	if len(models) < 1 || len(models) > 2 {
		return nil, fmt.Errorf("mistakes are found for one model or two, not %d", len(models))
	}
	if len(gold) == 0 {
		return nil, errors.New("there are no sentences to find mistakes in")
	}
	r := &Report{Task: models[0].Run.Task, Gold: gold}
	scorer := metric.Scorer{Task: r.Task}
	switch t := models[0].Task().(type) {
	case task.Text:
		return nil, task.ErrNoAnnotation
	case task.Dependencies:
		scorer.SkipPunctuation = t.SkipPunctuation
	case task.Constituents:
		scorer.Punctuation = t.Punctuation
	}
	for _, m := range models {
		if m.Run.Task != r.Task {
			return nil, fmt.Errorf("one model does the task %s, and the other %s", r.Task, m.Run.Task)
		}
		predicted, err := m.Predict(gold)
		if err != nil {
			return nil, err
		}
		s, err := newSystem(scorer, gold, predicted)
		if err != nil {
			return nil, err
		}
		s.Name = m.Run.Name
		if s.known, err = wordTable(m); err != nil {
			return nil, err
		}
		r.Systems = append(r.Systems, s)
	}
	return r, nil
}

func newSystem(scorer metric.Scorer, gold, predicted []corpus.Sentence) (s System, err error) {
	s.Predicted = predicted
	if s.Tally, err = scorer.Compare(gold, predicted); err != nil {
		return s, err
	}
	s.items, err = scorer.Items(gold, predicted)
	for _, items := range s.items {
		right, mistakes := pairUp(scorer.Task, items)
		s.right = append(s.right, right)
		s.Mistakes = append(s.Mistakes, mistakes)
	}
	return s, err
}

// wordTable is the words that a model has a vector for, or nil if it has no such table. A segmenter's holds characters.
func wordTable(m *model.Model) (known map[string]bool, err error) {
	state, err := m.State()
	for _, vocabulary := range state.Vocabularies {
		if vocabulary.Name == "word" && m.Run.Task != corpus.Segment {
			known = map[string]bool{}
			for _, word := range vocabulary.Symbols {
				known[word] = true
			}
		}
	}
	return known, err
}

// SetKnownWords makes a word unknown, to every model, if the training sentences lack it, whatever its letter case and digits.
func (r *Report) SetKnownWords(training []corpus.Sentence) {
	known := map[string]bool{}
	for _, s := range training {
		for _, word := range s.Words {
			known[feature.Normal(word)] = true
		}
	}
	for i := range r.Systems {
		r.Systems[i].known = known
	}
}

// Count is how many of the system's mistakes are of a kind.
func (s System) Count(kind Kind) (n int) {
	for _, m := range slices.Concat(s.Mistakes...) {
		if m.Kind == kind {
			n++
		}
	}
	return n
}

// words are those that an item of a sentence covers. A segmenter's item is one word.
func (r *Report) words(sentence int, item metric.Item) []string {
	words := r.Gold[sentence].Words
	if r.Task == corpus.Segment {
		return []string{strings.Join(corpus.Characters(words...)[item.Start:item.End], "")}
	}
	return words[item.Start:item.End]
}

// names tells the systems apart, even if they have one name.
func (r *Report) names() (names []string) {
	for _, s := range r.Systems {
		names = append(names, s.Name)
	}
	if len(names) == 2 && names[0] == names[1] {
		return []string{names[0] + " (1)", names[1] + " (2)"}
	}
	return names
}
