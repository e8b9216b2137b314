package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

// The columns of CoNLL-2012, the layout of OntoNotes, that Trellis reads. The last of all is coreference.
const (
	c12Word     = 3
	c12POS      = 4
	c12Bit      = 5
	c12Lemma    = 6
	c12Frameset = 7
	c12Entities = 10 // A column a predicate follows.
)

const beginDocument = "#begin document"

var conll2012Row = regexp.MustCompile(`\A\S+[ \t]+\d+[ \t]+0([ \t]+\S+){2}[ \t]+\S*[*-]\S*([ \t]+[^\s*]+){4}[ \t]+[(*]`)

type conll2012Syntax struct{ rowSyntax }

func (c conll2012Syntax) parse(r *Record) error {
	columns, err := r.columns(c12Entities + 2)
	if err != nil {
		return err
	}
	s := &r.Sentence
	s.Words = columns[c12Word]
	if tags := columns[c12POS]; count(tags, isFiller) < len(tags) {
		s.POS = tags
	}
	if bits := columns[c12Bit]; strings.HasPrefix(bits[0], "(") {
		tree, word, err := parseBits(bits, s.Words, columns[c12POS])
		if err != nil {
			return r.errorf(word, "column %d: %v", c12Bit+1, err)
		}
		s.Tree = tree
	}
	s.Frames = []Frame{}
	for k := c12Entities; k < len(columns)-1; k++ {
		spans, word, err := parseNested(columns[k])
		if err != nil {
			return r.errorf(word, "column %d: %v", k+1, err)
		}
		if k == c12Entities {
			s.Entities = flatten(spans, &c.tally)
		} else if err := c.addFrame(s, spans, columns[c12Lemma], columns[c12Frameset]); err != nil {
			return r.errorf(0, "column %d: %v", k+1, err)
		}
	}
	return nil
}

// addFrame takes as the predicate the first word under V that has a frameset, or else the first under V.
func (c conll2012Syntax) addFrame(s *Sentence, spans []Span, lemmas, framesets []string) error {
	var verbs []int
	for _, span := range spans {
		for i := span.Start; span.Label == "V" && i < span.End; i++ {
			verbs = append(verbs, i)
		}
	}
	if verbs == nil {
		return errors.New("the roles have no predicate, marked (V*)")
	}
	frame := Frame{Predicate: verbs[0]}
	if k := slices.IndexFunc(verbs, func(i int) bool { return framesets[i] != "-" }); k >= 0 {
		frame.Predicate = verbs[k]
		frame.Roleset = lemmas[frame.Predicate] + "." + framesets[frame.Predicate]
	}
	if slices.ContainsFunc(s.Frames, func(other Frame) bool { return other.Predicate == frame.Predicate }) {
		c.add("frames left out because their predicate has one already", 1)
		return nil
	}
	all := len(spans)
	spans = slices.DeleteFunc(spans, func(span Span) bool {
		return span.Label != "V" && span.Start <= frame.Predicate && frame.Predicate < span.End
	})
	c.add(ownRoles, all-len(spans))
	frame.Arguments = flatten(spans, &c.tally)
	s.Frames = append(s.Frames, frame)
	return nil
}

// parseNested reads a column of cells such as "(ORG(GPE*)", "*", "*)" and "(DATE)", or says at which word it is at fault.
func parseNested(cells []string) (spans []Span, word int, err error) {
	var open []int
	for i, cell := range cells {
		opens := strings.TrimRight(cell, ")")
		labels := strings.Split(strings.TrimSuffix(opens, "*"), "(")
		if labels[0] != "" && cell != "-" || slices.Contains(labels[1:], "") {
			return nil, i, fmt.Errorf("%q is not a cell such as (ORG*, * or *)", cell)
		}
		for _, label := range labels[1:] {
			open = append(open, len(spans))
			spans = append(spans, Span{Start: i, Label: label})
		}
		for range len(cell) - len(opens) {
			if len(open) == 0 {
				return nil, i, fmt.Errorf("%q closes a span, but none is open", cell)
			}
			spans[open[len(open)-1]].End = i + 1
			open = open[:len(open)-1]
		}
	}
	if len(open) > 0 {
		return nil, spans[open[0]].Start, fmt.Errorf("the span %s is never closed", spans[open[0]].Label)
	}
	return spans, 0, nil
}

func writeCoNLL2012(w io.Writer, sentences []Sentence) error {
	done := 0
	for i, document := range documentsOf(sentences) {
		name := fmt.Sprintf("document%d", i+1)
		lines := []string{fmt.Sprintf("%s (%s); part 000", beginDocument, name)}
		for _, s := range document {
			done++
			rows, err := conll2012Rows(s, name)
			if err != nil {
				return fmt.Errorf("sentence %d: %w", done, err)
			}
			lines = append(append(lines, rows...), "")
		}
		if err := writeLines(w, append(lines, "#end document")); err != nil {
			return err
		}
	}
	return nil
}

func conll2012Rows(s Sentence, document string) ([]string, error) {
	if err := errors.Join(s.checkLayers(), checkFields(s.Words, " ")); err != nil {
		return nil, err
	}
	n := len(s.Words)
	dashes := repeated("-", n)
	columns := slices.Repeat([][]string{dashes}, c12Entities)
	columns[0] = repeated(document, n)
	columns[1] = repeated("0", n)
	columns[2] = numbersFrom(0, n)
	columns[c12Word] = s.Words
	if s.POS != nil {
		columns[c12POS] = s.POS
	}
	columns[c12Bit] = repeated("*", n)
	if s.Tree != nil {
		columns[c12Bit] = s.Tree.bits()
		columns[c12POS] = nil
		for _, leaf := range s.Tree.Leaves() {
			columns[c12POS] = append(columns[c12POS], leaf.Label)
		}
	}
	columns[c12Lemma] = slices.Clone(dashes)
	columns[c12Frameset] = slices.Clone(dashes)
	for _, frame := range s.Frames {
		lemma, frameset, _ := strings.Cut(frame.Roleset, ".")
		columns[c12Lemma][frame.Predicate] = cmp.Or(lemma, "-")
		columns[c12Frameset][frame.Predicate] = cmp.Or(frameset, "-")
	}
	entities := repeated("*", n)
	for _, span := range s.Entities {
		if span.Label == "" || strings.ContainsAny(span.Label, " ()*") {
			return nil, fmt.Errorf("CoNLL-2012 cannot hold the label %q", span.Label)
		}
		entities[span.Start] = "(" + span.Label + noteIf(span.End-span.Start > 1, "*")
		entities[span.End-1] += ")"
	}
	return joinColumns(slices.Concat(columns, [][]string{entities}, roleColumns(s)[1:], [][]string{dashes}))
}
