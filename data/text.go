package data

import (
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
)

// Text returns about 1.5 million tokens of unlabelled English from Wikipedia and Wikinews as tokenised sentences,
// fetching them if need be. Letter case is kept. The word "<unk>" stands for a rare word that WikiText-2 hides.
func Text(ctx context.Context, log io.Writer) ([][]string, error) {
	texts := bundle{"the unlabelled text", textEntry.Licence, slices.Concat(
		pinned("wikitext2", "valid.txt", "test.txt"),
		pinned("wikisplit", "tune.tsv", "validation.tsv", "test.tsv"),
		pinned("gap", "gap-development.tsv", "gap-validation.tsv", "gap-test.tsv"),
		pinned("wikinews", "wikinews_2019.csv", "wikinews_2020.csv"),
	)}
	paths, err := texts.fetch(ctx, log)
	if err != nil {
		return nil, err
	}
	var sentences [][]string
	for i, file := range paths {
		text, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		paragraphs, err := paragraphsOf(path.Dir(texts.files[i].path), string(text))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		for _, words := range paragraphs {
			sentences = appendSentences(sentences, words)
		}
	}
	return sentences, nil
}

var wikitextJoins = strings.NewReplacer(" @-@ ", "-", " @,@ ", ",", " @.@ ", ".")

// paragraphsOf takes the running text from one source's file, as words.
func paragraphsOf(source, text string) ([][]string, error) {
	if source == "wikinews" {
		rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
		if err != nil {
			return nil, err
		}
		var articles []string
		for _, row := range rows[1:] {
			articles = append(articles, row[len(row)-1])
		}
		text = strings.Join(articles, "\n")
	}
	var paragraphs [][]string
	for i, line := range strings.Split(text, "\n") {
		first, rest, _ := strings.Cut(line, "\t")
		switch {
		case source == "wikitext2" && !strings.HasPrefix(line, " = "):
			paragraphs = append(paragraphs, strings.Fields(wikitextJoins.Replace(line)))
		case source == "wikisplit":
			paragraphs = append(paragraphs, strings.Fields(first))
		case source == "gap" && i > 0:
			second, _, _ := strings.Cut(rest, "\t")
			paragraphs = append(paragraphs, corpus.TokenisePenn(second))
		case source == "wikinews":
			paragraphs = append(paragraphs, corpus.TokenisePenn(line))
		}
	}
	return paragraphs, nil
}

// appendSentences ends a sentence after a full stop, question or exclamation mark and the marks that close with it.
func appendSentences(sentences [][]string, words []string) [][]string {
	start, quoted := 0, false
	ended := false
	for i, word := range words {
		closes := word == ")" || word == "''" || word == "”" || word == `"` && quoted
		if ended && !closes {
			sentences, start = append(sentences, words[start:i:i]), i
		}
		ended = word == "." || word == "?" || word == "!" || ended && closes
		quoted = quoted != (word == `"`)
	}
	if start < len(words) {
		sentences = append(sentences, words[start:])
	}
	return sentences
}
