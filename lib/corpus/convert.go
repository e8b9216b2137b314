package corpus

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// A Conversion is a file that has been read, to be written in another format.
type Conversion struct {
	Notes []string // what was skipped, repaired or decided, and what the new format has no place for

	to       Format
	file     *File
	passages []*passage // nil unless the texts and their offsets go across as they are
}

// Convert reads a file, a folder or standard input as [ReadFile] does. From one format of offsets to another, and from
// plain text to one, the texts stay as they are and so do all their spans, even those that overlap or cut a word.
func Convert(path string, options Options, to Format) (_ *Conversion, err error) {
	c := &Conversion{}
	if c.to, err = ParseFormat(string(to)); err != nil {
		return nil, err
	}
	labels := newLabelBook()
	whole := c.to.hasOffsets()
	marked := false
	c.file, err = readFile(path, options, asGold, labels, func(r *Record) {
		switch {
		case r.passage != nil:
			c.passages = append(c.passages, r.passage)
		case r.format == Text || r.format == Prose:
			c.passages = append(c.passages, &passage{text: []rune(r.text)})
		case !r.format.hasOffsets():
			whole = false
		}
		marked = marked || filled(r.markup.Lemmas) != nil || filled(r.markup.Features) != nil || r.markup.Multiword != nil
	})
	if err != nil {
		return nil, err
	}
	if err := c.file.checkGold(options); err != nil {
		return nil, err
	}
	if doubt := c.file.doubts[c.file.Task]; doubt != "" {
		return nil, fmt.Errorf("%s: %s", c.file.name, doubt)
	}
	c.Notes = slices.Concat(c.file.Notes, said(labels.note()))
	if whole {
		c.Notes = slices.DeleteFunc(c.Notes, isAlignmentNote)
		return c, nil
	}
	c.passages = nil
	c.Notes = append(c.Notes, said(noteIf(marked, "lemmas, features and multiword tokens are not carried over"))...)
	return c, c.checkLayers()
}

// layersOf lists the layers that a format holds, when it is written for a task.
func layersOf(format Format, task Task) []Task {
	switch format {
	case Columns:
		return []Task{task}
	case CoNLLU, CoNLLX, CoNLLUPlus, Stanza, SpaCy, WebAnno:
		return []Task{POS, Chunk, NER, Dependency}
	case PropBank:
		return []Task{POS, SRL, Constituency}
	case Props:
		return []Task{SRL}
	case Brackets:
		return []Task{POS, Constituency}
	case CoNLL2009:
		return []Task{POS, SRL, Dependency}
	case CoNLL2012:
		return []Task{POS, NER, SRL, Constituency}
	case HuggingFace:
		return []Task{POS, Chunk, NER}
	case WordTag, Doccano, LabelStudio, Prodigy, Brat:
		if isSpanTask(task) {
			return []Task{task}
		}
		return []Task{POS}
	}
	return nil
}

// checkLayers notes what the new format has no place for. It refuses one that would keep nothing, unless that is plain text.
func (c *Conversion) checkLayers() error {
	held := layersOf(c.to, c.file.Task)
	var lost []Task
	for _, layer := range tasks {
		if layer != Segment && c.file.has(layer) && !slices.Contains(held, layer) {
			lost = append(lost, layer)
		}
	}
	if lost != nil && held != nil && !slices.ContainsFunc(held, c.file.has) {
		return fmt.Errorf("%s has only the layers %s, and the format %s has no place for them", c.file.name, joinNames(lost, ", "), c.to)
	}
	if lost != nil {
		c.Notes = append(c.Notes, fmt.Sprintf("layers that are not written to %s: %s", c.to, joinNames(lost, ", ")))
	}
	unmarked := c.to.hasOffsets() || c.to == WebAnno || c.to == CoNLL2012
	if n := CountUnannotated(c.file.Task, c.file.Sentences); n > 0 && unmarked && isSpanTask(c.file.Task) {
		c.Notes = append(c.Notes, fmt.Sprintf("words without a label, which %s cannot tell from words outside any span: %d", c.to, n))
	}
	return nil
}

// Write writes all of the new file or, on a fault, none of it. For brat, use [Conversion.WriteFolder].
func (c *Conversion) Write(w io.Writer) (err error) {
	var out bytes.Buffer
	switch {
	case c.passages != nil:
		err = writePassages(&out, c.to, c.passages, false)
	case c.to == CoNLLU:
		err = writeTreebank(&out, c.to, c.file.Sentences)
	case c.to == Columns && c.file.Task == "":
		err = errors.New("plain text has no tags for a column file: convert it to segmented or conllu")
	default:
		err = Write(&out, c.to, c.file.Task, c.file.Sentences)
	}
	if err == nil {
		_, err = out.WriteTo(w)
	}
	return err
}

// WriteFolder writes brat standoff into a folder that does not exist yet, with two files for each document.
func (c *Conversion) WriteFolder(folder string) error {
	if c.to != Brat {
		return fmt.Errorf("the format %s is one file, not a folder", c.to)
	}
	if c.passages != nil {
		return writeBrat(folder, c.passages)
	}
	var passages []*passage
	for _, document := range documentsOf(c.file.Sentences) {
		lines, err := passagesOf(c.file.Task, document)
		if err != nil {
			return err
		}
		passages = append(passages, joinPassages(lines))
	}
	return writeBrat(folder, passages)
}

func isAlignmentNote(note string) bool {
	return slices.ContainsFunc([]string{blankSpans, overlapSpans, widenedSpans, splitWords}, func(kind string) bool {
		return strings.Contains(note, kind)
	})
}
