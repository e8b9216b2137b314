package corpus

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// Write writes sentences in a format that [ReadFile] reads back. Columns holds the words and the task's layer,
// split by tabs, with spans in IOB2. The other formats hold every layer that they have a place for,
// but those of annotation tools, which hold the task's spans over the words joined by spaces.
// A sentence without words, or a word or tag that the format cannot hold, is an error.
func Write(w io.Writer, format Format, task Task, sentences []Sentence) error {
	switch format {
	case WebAnno:
		return writeWebAnno(w, sentences)
	case CoNLL2012:
		return writeCoNLL2012(w, sentences)
	case CoNLLUPlus, Stanza, SpaCy:
		return writeTreebank(w, format, sentences)
	case Doccano, LabelStudio, Prodigy, Brat:
		passages, err := passagesOf(task, sentences)
		if err != nil {
			return err
		}
		return writePassages(w, format, passages, false)
	}
	for i, s := range sentences {
		lines, err := sentenceLines(format, task, s, i)
		if err != nil {
			return fmt.Errorf("sentence %d: %w", i+1, err)
		}
		if err := writeLines(w, lines); err != nil {
			return err
		}
	}
	return nil
}

func sentenceLines(format Format, task Task, s Sentence, number int) (lines []string, err error) {
	if err := s.checkLayers(); err != nil {
		return nil, err
	}
	for _, layer := range tasks {
		if layer == task && format == Columns || layer == Constituency && format == Brackets {
			if err := s.checkLayer(layer); err != nil {
				return nil, err
			}
		}
	}
	switch format {
	case Columns:
		lines, err = columnRows(task, s)
	case CoNLLU, CoNLLX:
		lines, err = conlluRows(s, nil)
	case PropBank:
		lines, err = propBankRows(s, number)
	case Props:
		lines, err = joinColumns(roleColumns(s))
	case Brackets:
		return []string{s.Tree.over(s.Words)}, nil
	case CoNLL2009:
		lines, err = conll2009Rows(s)
	case WordTag:
		line, err := wordTagLine(task, s)
		return []string{line}, err
	case HuggingFace:
		line, err := huggingFaceLine(s)
		return []string{line}, err
	case Text, Prose, Segmented:
		line, err := joinWords(s.Words)
		return []string{line}, err
	default:
		_, err = ParseFormat(string(format))
	}
	return append(lines, ""), err
}

// checkLayers makes sure that s has words, and that each layer that it has fits them.
func (s Sentence) checkLayers() error {
	for _, layer := range tasks {
		if s.Has(layer) || layer == Segment {
			if err := s.checkLayer(layer); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkLayer makes sure that the task's layer fits the words, so that writing it cannot go wrong.
func (s Sentence) checkLayer(task Task) error {
	n := len(s.Words)
	switch task {
	case Segment:
		if n == 0 {
			return errors.New("a sentence without words cannot be written")
		}
	case POS:
		if len(s.POS) != n || s.XPOS != nil && len(s.XPOS) != n {
			return fmt.Errorf("%d tags for %d words", len(s.POS), n)
		}
	case Chunk, NER:
		return checkSpans(s.Spans(task), n)
	case SRL:
		for i, frame := range s.Frames {
			twice := slices.ContainsFunc(s.Frames[:i], func(f Frame) bool { return f.Predicate == frame.Predicate })
			if frame.Predicate < 0 || frame.Predicate >= n || twice {
				return fmt.Errorf("the predicate at %d is outside the %d words, or has two frames", frame.Predicate, n)
			}
			if err := checkSpans(frame.Arguments, n); err != nil {
				return err
			}
		}
	case Dependency:
		if len(s.Heads) != n || s.Relations != nil && len(s.Relations) != n {
			return fmt.Errorf("%d heads and %d relations for %d words", len(s.Heads), len(s.Relations), n)
		}
		if s.POS != nil && len(s.POS) != n || s.XPOS != nil && len(s.XPOS) != n {
			return fmt.Errorf("%d and %d tags for %d words", len(s.POS), len(s.XPOS), n)
		}
	case Constituency:
		if s.Tree == nil || len(s.Tree.Leaves()) != n {
			return fmt.Errorf("the tree does not have one leaf for each of the %d words", n)
		}
	default:
		_, err := ParseTask(string(task))
		return err
	}
	return nil
}

func checkSpans(spans []Span, words int) error {
	end := 0
	for _, span := range spans {
		if span.Start < end || span.End <= span.Start || span.End > words {
			return fmt.Errorf("the span %s[%d,%d) is empty, out of order or outside the %d words", span.Label, span.Start, span.End, words)
		}
		end = span.End
	}
	return nil
}

// taskColumns writes the task's layer as columns of one field a word, or for Segment one a character.
func taskColumns(task Task, s Sentence, style notation) ([][]string, error) {
	switch task {
	case POS:
		return [][]string{s.POS}, nil
	case Chunk, NER:
		return [][]string{style.write(s.spanTags(task, style.scheme))}, nil
	case Segment:
		return [][]string{style.write(style.scheme.Tags(s.Spans(task), len(Characters(s.Words...))))}, nil
	case SRL:
		return roleColumns(s), nil
	case Dependency:
		heads, relations := make([]string, len(s.Heads)), slices.Repeat([]string{"_"}, len(s.Heads))
		for i := range s.Heads {
			heads[i] = s.headField(i)
		}
		copy(relations, s.Relations)
		return [][]string{heads, relations}, nil
	case Constituency:
		return [][]string{s.Tree.bits()}, nil
	}
	return nil, fmt.Errorf("the task %q has no columns", task)
}

// columnRows writes the words and the task's columns.
func columnRows(task Task, s Sentence) ([]string, error) {
	words, style := s.Words, notation{}
	if task == Segment {
		words, style = Characters(words...), characterNotation
	}
	columns, err := taskColumns(task, s, style)
	if err != nil {
		return nil, err
	}
	return joinColumns(append([][]string{words}, columns...))
}

func joinColumns(columns [][]string) ([]string, error) {
	rows := slices.Clone(columns[0])
	for k, column := range columns {
		if err := checkFields(column, ""); err != nil {
			return nil, err
		}
		for i := 0; k > 0 && i < len(rows); i++ {
			rows[i] += "\t" + column[i]
		}
	}
	return rows, nil
}

func joinWords(words []string) (string, error) {
	return strings.Join(words, " "), checkFields(words, " ")
}

// checkFields refuses a field that would break its line: one that is empty, or holds a tab, a line break or one of also.
func checkFields(fields []string, also string) error {
	for _, field := range fields {
		if field == "" || strings.ContainsAny(field, "\t\r\n") || strings.ContainsAny(field, also) {
			return fmt.Errorf("the field %q cannot be written, for it is empty or holds a separator", field)
		}
	}
	return nil
}

// wordLines returns a copy of the record's word lines.
func (r *Record) wordLines() []string {
	rows := make([]string, len(r.rows))
	for i, row := range r.rows {
		rows[i] = r.Lines[row]
	}
	return rows
}

func writeLines(w io.Writer, lines []string) error {
	_, err := io.WriteString(w, strings.Join(lines, "\n")+"\n")
	return err
}
