package metric

import (
	"slices"

	"github.com/trellis/trellis/lib/corpus"
)

// An Item is one thing that a score counts: a tag, a span, an argument, an arc or a phrase. It is right if the gold has its equal.
type Item struct {
	corpus.Span        // of words or, for Segment, of characters; of an argument in pieces, the first
	Head        int    // of an arc, counting words from 1, with 0 for the root
	Predicate   int    // of an argument, counting words from 0
	pieces      string // of an argument
}

// Items are those of one sentence.
type Items struct{ Gold, Predicted []Item }

// Items lists, for each sentence, what [Scorer.Compare] counts. A phrase has no punctuation at its ends.
func (s Scorer) Items(gold, predicted []corpus.Sentence) ([]Items, error) {
	if err := checkPairs(s.Task, gold, predicted); err != nil {
		return nil, err
	}
	punctuation := s.punctuation(gold)
	labelled := s.Task == corpus.POS || s.Task == corpus.Dependency && hasRelations(gold)
	all := make([]Items, len(gold))
	for i, g := range gold {
		p := predicted[i]
		annotated := func(word int) bool { return g.Annotated(s.Task, word) }
		switch s.Task {
		case corpus.POS, corpus.Dependency:
			for word := range g.Words {
				if labelled && !annotated(word) || s.SkipPunctuation && isPunctuation(g, word, punctuation) {
					continue
				}
				all[i].Gold = append(all[i].Gold, wordItem(s.Task, g, word))
				all[i].Predicted = append(all[i].Predicted, wordItem(s.Task, p, word))
			}
		case corpus.Constituency:
			all[i] = phraseItems(g.Tree, p.Tree, punctuation)
		case corpus.SRL:
			all[i] = Items{Gold: argumentItems(g, g), Predicted: argumentItems(p, g)}
		default:
			spans := g.Spans(s.Task)
			all[i] = Items{Gold: spanItems(spans), Predicted: spanItems(judged(spans, p.Spans(s.Task), annotated))}
		}
	}
	return all, nil
}

func wordItem(task corpus.Task, s corpus.Sentence, word int) Item {
	item := Item{Span: corpus.Span{Start: word, End: word + 1}}
	if task == corpus.POS {
		item.Label = s.POS[word]
		return item
	}
	item.Label = relation(s, word)
	item.Head = s.Heads[word]
	return item
}

func spanItems(spans []corpus.Span) (items []Item) {
	for _, span := range spans {
		items = append(items, Item{Span: span})
	}
	return items
}

func phraseItems(gold, predicted *corpus.Tree, punctuation []string) Items {
	if gold == nil {
		return Items{}
	}
	var words []int // the place in the sentence of each word that is not punctuation
	for i, leaf := range gold.Leaves() {
		if !slices.Contains(punctuation, leaf.Label) {
			words = append(words, i)
		}
	}
	inSentence := func(b bracketing) []Item {
		items := spanItems(b.phrases)
		for i, phrase := range b.phrases {
			items[i].Start = words[phrase.Start]
			items[i].End = words[phrase.End-1] + 1
		}
		return items
	}
	want, got := byGoldTags(gold, predicted, punctuation)
	return Items{Gold: inSentence(want), Predicted: inSentence(got)}
}

// argumentItems are the arguments in s of the predicates that the gold has.
func argumentItems(s, gold corpus.Sentence) (items []Item) {
	for _, frame := range s.Frames {
		if !slices.ContainsFunc(gold.Frames, func(f corpus.Frame) bool { return f.Predicate == frame.Predicate }) {
			continue
		}
		for _, a := range arguments(frame) {
			if a.label != "V" {
				span := corpus.Span{Start: a.start, End: a.end, Label: a.label}
				items = append(items, Item{Span: span, Predicate: frame.Predicate, pieces: a.pieces})
			}
		}
	}
	return items
}
