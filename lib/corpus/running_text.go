package corpus

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Place is a stretch of a document. Its offsets count code points from 0, so Text is text[Start:End] in Python.
type Place struct {
	Start int    `json:"start"`
	End   int    `json:"end"`
	Text  string `json:"text"`
}

// A PlacedSentence is a sentence of a document, with the place of each word or, for the task Segment, of each character.
type PlacedSentence struct {
	Sentence Sentence
	Places   []Place
}

var paragraphBreak = regexp.MustCompile(`(?:\r\n|\n)[^\S\n]*\n|\r[^\S\r\n]*\r|\x{2029}`)

// SplitDocument cuts running text into sentences, and those into words, by the options' Task and Tokeniser.
// A sentence ends at a line break, and at a stop before a capital or a digit. In the Format Text only a line break ends one.
// In Prose a single line break does not. Segmented is Text whose words are split at white space alone.
func SplitDocument(document string, options Options) ([]PlacedSentence, error) {
	syntax := textSyntax{
		segmented: options.Task == Segment || options.Format == Segmented,
		task:      options.Task,
		tokeniser: options.Tokeniser,
	}
	var sentences []PlacedSentence
	rest := cursor{text: document}
	for _, typed := range sentencesOf(document, options.Format) {
		if len(typed) > maxTextBytes {
			return nil, fmt.Errorf("a sentence has %d bytes, and the limit is %d", len(typed), maxTextBytes)
		}
		record := Record{Lines: []string{typed}, rows: []int{0}}
		if err := syntax.parse(&record); err != nil {
			return nil, err
		}
		units := record.typedWords()
		if options.Task == Segment {
			units = Characters(units...)
		}
		if len(units) > maxWords {
			return nil, fmt.Errorf("a sentence has %d words, and the limit is %d", len(units), maxWords)
		}
		placed := PlacedSentence{Sentence: record.Sentence}
		for _, unit := range units {
			placed.Places = append(placed.Places, rest.find(unit))
		}
		sentences = append(sentences, placed)
	}
	return sentences, nil
}

// sentencesOf gives each sentence of a document, with single spaces between its runs of characters.
func sentencesOf(document string, format Format) (sentences []string) {
	blocks := strings.FieldsFunc(document, func(r rune) bool { return strings.ContainsRune("\n\r\u2028\u2029", r) })
	if format == Prose {
		blocks = paragraphBreak.Split(document, -1)
	}
	atStops := format != Text && format != Segmented
	for _, block := range blocks {
		runs := strings.FieldsFunc(block, unicode.IsSpace)
		start := 0
		for end := 1; end <= len(runs); end++ {
			if end == len(runs) || atStops && endsSentence(runs[end-1], runs[end]) {
				sentences = append(sentences, strings.Join(runs[start:end], " "))
				start = end
			}
		}
	}
	return sentences
}

// A cursor is the rest of a document, and how many code points came before it.
type cursor struct {
	text   string
	offset int
}

// find moves past the next word. Tokenisers change no character and keep the order, so it is there.
func (c *cursor) find(word string) Place {
	before, after, _ := strings.Cut(c.text, word)
	start := c.offset + utf8.RuneCountInString(before)
	c.offset = start + utf8.RuneCountInString(word)
	c.text = after
	return Place{Start: start, End: c.offset, Text: word}
}

// DataFiles lists the files that a Reader would read in a folder, in order.
func DataFiles(folder string) ([]string, error) {
	paths, _, err := filesAt(folder)
	return paths, err
}
