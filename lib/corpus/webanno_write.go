package corpus

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf16"
)

var webAnnoEscaper = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "|", `\|`, "_", `\_`, "->", `\->`, ";", `\;`, "*", `\*`)

// A webAnnoWriter counts offsets and spans through a file.
type webAnnoWriter struct {
	layers []Task
	offset int // in UTF-16 units
	spans  int // of several words
}

// writeWebAnno writes the sentences as one document, with the layers that any of them has.
func writeWebAnno(w io.Writer, sentences []Sentence) error {
	file := File{Sentences: sentences}
	writer := webAnnoWriter{}
	lines := []string{webAnnoMark + ".3"}
	declare := func(layer Task, declaration string) {
		if file.has(layer) || layer == POS && file.has(Dependency) { // Arcs join POS annotations.
			writer.layers = append(writer.layers, layer)
			lines = append(lines, declaration)
		}
	}
	declare(POS, "#T_SP="+webAnnoPOS+"|PosValue|coarseValue")
	declare(NER, "#T_SP="+webAnnoEntity+"|value")
	declare(Chunk, "#T_SP="+webAnnoChunk+"|chunkValue")
	declare(Dependency, "#T_RL="+webAnnoDependency+"|DependencyType|flavor|BT_"+webAnnoPOS)
	lines = append(lines, "")
	for i, s := range sentences {
		rows, err := writer.rows(s, i+1)
		if err != nil {
			return fmt.Errorf("sentence %d: %w", i+1, err)
		}
		lines = append(lines, "", "#Text="+webAnnoEscaper.Replace(strings.Join(s.Words, " ")))
		lines = append(lines, rows...)
	}
	return writeLines(w, lines)
}

func (w *webAnnoWriter) rows(s Sentence, number int) ([]string, error) {
	if err := s.checkLayers(); err != nil {
		return nil, err
	}
	var ids, offsets, words []string
	for i, word := range s.Words {
		end := w.offset + len(utf16.Encode([]rune(word)))
		ids = append(ids, fmt.Sprintf("%d-%d", number, i+1))
		offsets = append(offsets, fmt.Sprintf("%d-%d", w.offset, end))
		words = append(words, webAnnoEscaper.Replace(word))
		w.offset = end + 1
	}
	columns := [][]string{ids, offsets, words}
	for _, layer := range w.layers {
		switch layer {
		case POS:
			columns = append(columns, webAnnoTagColumns(s)...)
		case Dependency:
			columns = append(columns, webAnnoArcColumns(s, number)...)
		default:
			columns = append(columns, w.spanColumn(s.Spans(layer), len(words)))
		}
	}
	rows, err := joinColumns(columns)
	for i := range rows {
		rows[i] += "\t"
	}
	return rows, err
}

// webAnnoValues escapes tags, and writes * for a feature without a value.
func webAnnoValues(tags []string, words int) []string {
	values := repeated("*", words)
	for i, tag := range tags {
		if tag != Unannotated {
			values[i] = webAnnoEscaper.Replace(tag)
		}
	}
	return values
}

func webAnnoTagColumns(s Sentence) [][]string {
	n := len(s.Words)
	if s.XPOS == nil {
		return [][]string{webAnnoValues(s.POS, n), repeated("*", n)}
	}
	return [][]string{webAnnoValues(s.XPOS, n), webAnnoValues(s.POS, n)}
}

func webAnnoArcColumns(s Sentence, number int) [][]string {
	n := len(s.Words)
	governors := repeated("_", n)
	if s.Heads == nil {
		return slices.Repeat([][]string{governors}, 3)
	}
	for i, head := range s.Heads {
		governors[i] = fmt.Sprintf("%d-%d", number, cmp.Or(head, i+1))
	}
	return [][]string{webAnnoValues(s.Relations, n), repeated("basic", n), governors}
}

func (w *webAnnoWriter) spanColumn(spans []Span, words int) []string {
	cells := repeated("_", words)
	for _, span := range spans {
		value := cmp.Or(webAnnoEscaper.Replace(span.Label), "*")
		if span.End-span.Start > 1 {
			w.spans++
			value += fmt.Sprintf("[%d]", w.spans)
		}
		for i := span.Start; i < span.End; i++ {
			cells[i] = value
		}
	}
	return cells
}
