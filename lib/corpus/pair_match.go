package corpus

import (
	"fmt"
	"slices"
	"strings"
)

// pairUp makes sure that two files annotate the same text.
func pairUp(gold, predicted *side) error {
	err := sameWords(gold, predicted)
	if gold.Task != Dependency {
		return err
	}
	textErr := sameCharacters(gold, predicted)
	if textErr == nil || err != nil {
		return textErr
	}
	for i := range predicted.Sentences {
		predicted.Sentences[i].Words, predicted.markup[i].Multiword = gold.Sentences[i].Words, gold.markup[i].Multiword
	}
	predicted.Notes = append(predicted.Notes, predicted.name+": its words are the gold's but its tokens are not, so the gold's tokens are used")
	return nil
}

func sameWords(gold, predicted *side) error {
	var first error
	for i := 0; first == nil && i < min(len(gold.Sentences), len(predicted.Sentences)); i++ {
		if difference := wordsDiffer(gold.Task, gold.Sentences[i].Words, predicted.Sentences[i].Words); difference != "" {
			first = fmt.Errorf("%s: sentence %d has %s (%s)", predicted.Sentences[i].Origin, i+1, difference, gold.Sentences[i].Origin)
		}
	}
	switch uneven := len(gold.Sentences) != len(predicted.Sentences); {
	case first != nil && (uneven || gold.Task != Constituency):
		return first
	case uneven:
		return fmt.Errorf("%s has %d sentences but %s has %d", gold.name, len(gold.Sentences), predicted.name, len(predicted.Sentences))
	}
	return nil
}

// wordsDiffer describes the first difference, or is empty. A file without words has "_", which matches any.
func wordsDiffer(task Task, gold, predicted []string) string {
	unit := "words"
	if task == Segment {
		gold, predicted, unit = Characters(gold...), Characters(predicted...), "characters"
	}
	if len(gold) != len(predicted) {
		return fmt.Sprintf("%d %s where the gold has %d", len(predicted), unit, len(gold))
	}
	for i, word := range gold {
		if other := predicted[i]; word != other && word != "_" && other != "_" && strings.TrimSpace(word+other) != "" {
			return fmt.Sprintf("%q where the gold has %q", other, word)
		}
	}
	return ""
}

// characters returns those of all the surface tokens, and how many there are up to the end of each sentence.
func (s *side) characters() (all []string, ends []int) {
	for i, sentence := range s.Sentences {
		next := 0
		for _, token := range s.markup[i].Multiword {
			all = append(append(all, Characters(sentence.Words[next:token.Start]...)...), Characters(token.Label)...)
			next = token.End
		}
		all = append(all, Characters(sentence.Words[next:]...)...)
		ends = append(ends, len(all))
	}
	return all, ends
}

func sameCharacters(gold, predicted *side) error {
	want, goldEnds := gold.characters()
	got, predictedEnds := predicted.characters()
	at := 0
	for at < min(len(want), len(got)) && want[at] == got[at] {
		at++
	}
	if at == max(len(want), len(got)) {
		return nil
	}
	place := func(s *side, ends []int) Origin {
		i, _ := slices.BinarySearch(ends, at+1)
		return s.Sentences[min(i, len(ends)-1)].Origin
	}
	from := func(characters []string) string { return strings.Join(characters[at:min(at+20, len(characters))], "") }
	return fmt.Errorf("%s: the text goes on %q where the gold has %q (%s)", place(predicted, predictedEnds), from(got), from(want), place(gold, goldEnds))
}
