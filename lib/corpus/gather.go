package corpus

import (
	"fmt"
	"strings"
)

// A lineKind is the part that a line plays in a file.
type lineKind int

const (
	gapLine      lineKind = iota // ends a sentence
	commentLine                  // is carried along
	wordLine                     // is one of a sentence's lines
	sentenceLine                 // is a whole sentence
)

// A lineSyntax is one whose sentences are made of whole lines.
type lineSyntax interface {
	syntax
	// kind classifies a line. first is the first word line of the sentence so far, or "".
	kind(line, first string) lineKind
}

// A freeSyntax is one whose sentences start and end anywhere in a line.
type freeSyntax interface {
	syntax
	// gather takes the next sentence and gives the record one row, or none at the end of the file.
	gather(src *source, r *Record) error
}

// gather takes the text of one sentence. It leaves record without rows at the end of the file.
func (r *Reader) gather(record *Record) error {
	*record = Record{Path: r.src.name, format: r.format, syntax: r.syntax, Lines: record.Lines[:0], rows: record.rows[:0]}
	if free, ok := r.syntax.(freeSyntax); ok {
		for r.src.number < r.preamble {
			if _, more := r.src.next(); !more {
				break
			}
		}
		return free.gather(r.src, record)
	}
	return r.gatherLines(r.syntax.(lineSyntax), record)
}

func (r *Reader) gatherLines(syntax lineSyntax, record *Record) error {
	src := r.src
	first, size := "", 0
	take := func() {
		line, _ := src.next()
		record.Lines, size = append(record.Lines, line), size+len(line)
	}
	for line, ok := src.peek(0); ok; line, ok = src.peek(0) {
		kind := commentLine
		if src.number >= r.preamble {
			kind = syntax.kind(line, first)
		}
		if kind == gapLine && first != "" {
			break
		}
		if len(record.Lines) >= maxSentenceLines || size > maxSentenceBytes {
			return src.errorAt(src.number+1-len(record.Lines), fmt.Errorf("from here on, one sentence with its comments and blank lines is over the limit of %d lines or %d bytes", maxSentenceLines, maxSentenceBytes))
		}
		if take(); kind == gapLine || kind == commentLine {
			continue
		}
		if first == "" {
			first, record.Line = line, src.number
		}
		if record.rows = append(record.rows, len(record.Lines)-1); kind == sentenceLine {
			return nil
		}
		if len(record.rows) > maxWords {
			return record.errorf(0, "the sentence is over the limit of %d words: end each with a blank line, or name a sentence column with --columns", maxWords)
		}
	}
	if _, more := src.peek(0); !more {
		return src.err
	}
	for range r.trailingLines(syntax) {
		take()
	}
	return nil
}

// trailingLines counts the coming lines that belong to the sentence just read: the blank ones, or all if no word follows.
func (r *Reader) trailingLines(syntax lineSyntax) int {
	if r.src.interactive {
		return 1
	}
	blank := 0
	for i, size := 0, 0; ; i++ {
		if r.src.wouldWait(i, sentencePatience) {
			return blank
		}
		line, ok := r.src.peek(i)
		if !ok {
			return i
		}
		kind := syntax.kind(line, "")
		if size += len(line); kind == wordLine || i > maxSentenceLines || size > maxSentenceBytes {
			return blank
		}
		if kind == gapLine && blank == i && !strings.Contains(line, docStart) {
			blank++
		}
	}
}
