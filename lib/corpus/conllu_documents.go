package corpus

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// documentsOf cuts sentences wherever the file or the document changes.
func documentsOf(sentences []Sentence) [][]Sentence {
	var documents [][]Sentence
	start := 0
	for i, s := range sentences {
		if i+1 == len(sentences) || sentences[i+1].Origin.File != s.Origin.File || sentences[i+1].Origin.Document != s.Origin.Document {
			documents = append(documents, sentences[start:i+1])
			start = i + 1
		}
	}
	return documents
}

// writeTreebank writes CoNLL-U or one of its kin, with the comments that Universal Dependencies asks for.
func writeTreebank(w io.Writer, format Format, sentences []Sentence) error {
	file := File{Sentences: sentences}
	layers := slices.DeleteFunc([]Task{Chunk, NER}, func(layer Task) bool { return !file.has(layer) })
	var above []string
	if format == CoNLLUPlus {
		above = append(above, plusHeader(layers))
	}
	documents := documentsOf(sentences)
	number := 0
	for _, document := range documents {
		if len(documents) > 1 {
			above = append(above, "# newdoc")
		}
		for _, s := range document {
			number++
			rows, err := treebankRows(format, s, layers)
			if err != nil {
				return fmt.Errorf("sentence %d: %w", number, err)
			}
			above = append(above, "# sent_id = "+strconv.Itoa(number), "# text = "+strings.Join(s.Words, " "))
			if err := writeLines(w, slices.Concat(above, rows, []string{""})); err != nil {
				return err
			}
			above = nil
		}
	}
	return nil
}

func treebankRows(format Format, s Sentence, layers []Task) ([]string, error) {
	if err := s.checkLayers(); err != nil {
		return nil, err
	}
	switch format {
	case CoNLLUPlus:
		return plusRows(s, layers)
	case Stanza:
		return rowsWithEntities(s, stanzaKey, IOBES)
	case SpaCy:
		return rowsWithEntities(s, spaCyKey, IOB2)
	}
	return conlluRows(s, nil)
}
