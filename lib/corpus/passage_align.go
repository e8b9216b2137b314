package corpus

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file moves spans from characters to words. docs/formats.md states the rules.

// What is counted on the way.
const (
	blankSpans   = "spans left out because they cover no word"
	overlapSpans = "spans left out because they overlap another that is kept, the longer or else the earlier"
	widenedSpans = "spans that cut a word, and are widened to the whole of it"
	splitWords   = "words that two spans share, and are split between them"
)

// flatten returns, in order, spans that do not overlap. Of two that do, it keeps the longer, or else the earlier.
func flatten(spans []Span, counts *tally) []Span {
	longestFirst := slices.SortedStableFunc(slices.Values(spans), func(a, b Span) int {
		return cmp.Or((b.End-b.Start)-(a.End-a.Start), a.Start-b.Start)
	})
	kept := []Span{}
	for _, span := range longestFirst {
		i := firstEndingAfter(kept, span.Start)
		if i < len(kept) && kept[i].Start < span.End {
			counts.add(overlapSpans, 1)
			continue
		}
		kept = slices.Insert(kept, i, span)
	}
	return kept
}

// firstEndingAfter searches spans that are in order and do not overlap.
func firstEndingAfter(spans []Span, offset int) int {
	return sort.Search(len(spans), func(i int) bool { return spans[i].End > offset })
}

// align returns the passage's tokens, and its spans counted in those tokens.
func (p *passage) align(counts *tally) (tokens, spans []Span) {
	tokens = slices.Clone(p.tokens)
	if tokens == nil {
		tokens = p.tokenise()
	}
	var marked []Span
	for _, span := range p.spans {
		span = p.trimmed(span)
		if first := firstEndingAfter(tokens, span.Start); span.Start == span.End || first == len(tokens) || tokens[first].Start >= span.End {
			counts.add(blankSpans, 1)
			continue
		}
		marked = append(marked, span)
	}
	marked = flatten(marked, counts)
	for i := 1; i < len(marked); i++ {
		start := marked[i].Start
		if k := firstEndingAfter(tokens, start); tokens[k].Start < marked[i-1].End {
			tokens = slices.Replace(tokens, k, k+1, p.trimmed(Span{Start: tokens[k].Start, End: start}), Span{Start: start, End: tokens[k].End})
			counts.add(splitWords, 1)
		}
	}
	spans = []Span{}
	for _, span := range marked {
		first := firstEndingAfter(tokens, span.Start)
		end := sort.Search(len(tokens), func(i int) bool { return tokens[i].Start >= span.End })
		if tokens[first].Start < span.Start || tokens[end-1].End > span.End {
			counts.add(widenedSpans, 1)
		}
		spans = append(spans, Span{Start: first, End: end, Label: span.Label})
	}
	return tokens, spans
}

// tokenise splits as [TokenisePenn] does, but each character of Chinese or Japanese is a token.
func (p *passage) tokenise() []Span {
	var spaced strings.Builder
	for _, r := range p.text {
		if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) {
			spaced.WriteString(" " + string(r) + " ")
		} else {
			spaced.WriteRune(r)
		}
	}
	var tokens []Span
	at := 0
	for _, word := range TokenisePenn(spaced.String()) {
		for unicode.IsSpace(p.text[at]) {
			at++
		}
		end := at + utf8.RuneCountInString(word)
		tokens = append(tokens, Span{Start: at, End: end})
		at = end
	}
	return tokens
}

// sentences gives the passage's spans to the task's layer. A passage that came with tokens is one sentence.
func (p *passage) sentences(task Task, counts *tally) []Sentence {
	tokens, spans := p.align(counts)
	var sentences []Sentence
	var words []string
	inside := []Span{}
	for i, token := range tokens {
		words = append(words, strings.Join(strings.Fields(p.at(token)), " "))
		start := i + 1 - len(words)
		if len(spans) > 0 && spans[0].End == i+1 {
			inside = append(inside, Span{Start: spans[0].Start - start, End: len(words), Label: spans[0].Label})
			spans = spans[1:]
		}
		inSpan := len(spans) > 0 && spans[0].Start <= i
		if i == len(tokens)-1 || p.tokens == nil && !inSpan && p.breaksBetween(token, tokens[i+1]) {
			sentences = append(sentences, sentenceWith(task, words, inside))
			words = nil
			inside = []Span{}
		}
	}
	return sentences
}

// breaksBetween reports whether a sentence ends between two tokens: at a line break, or where one of prose would.
func (p *passage) breaksBetween(token, next Span) bool {
	gap := string(p.text[token.End:next.Start])
	if strings.ContainsAny(gap, "\r\n") || strings.ContainsAny(p.at(token), "。！？") {
		return true
	}
	if gap == "" {
		return false
	}
	for token.Start > 0 && !unicode.IsSpace(p.text[token.Start-1]) {
		token.Start--
	}
	for next.End < len(p.text) && !unicode.IsSpace(p.text[next.End]) {
		next.End++
	}
	return endsSentence(p.at(token), p.at(next))
}

// sentenceWith makes spans the task's layer. As POS tags, each is the tag of its words.
func sentenceWith(task Task, words []string, spans []Span) Sentence {
	s := Sentence{Words: words}
	switch task {
	case POS:
		s.POS = slices.Repeat([]string{Unannotated}, len(words))
		for _, span := range spans {
			for i := span.Start; i < span.End; i++ {
				s.POS[i] = span.Label
			}
		}
	case Chunk:
		s.Chunks = spans
	default:
		s.Entities = spans
	}
	return s
}
