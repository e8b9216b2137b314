package corpus

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// A layout says what each column of a file holds.
type layout struct {
	columns  []Column
	task     Task
	numbered bool // the first column counts the words, so a line that starts with # is a comment
	ragged   bool // rows may stop after the last column that is used, as in Universal NER
}

// places lists the columns of one kind.
func (l layout) places(kind Column) []int {
	var places []int
	for i, column := range l.columns {
		if column == kind {
			places = append(places, i)
		}
	}
	return places
}

// newLayout takes the columns from the options, or else from the header and the look of the rows.
func newLayout(t *table, options Options, why purpose) (layout, error) {
	l := layout{columns: make([]Column, max(t.width, 1)), task: options.Task}
	if t.width > 1 {
		numbered, _ := t.numbered(0)
		l.numbered = numbered && (t.width > 2 || why == asInput && t.share(1, isSpanTag) < 0.5 && t.share(1, isKnownPOS) < 0.5)
	}
	if l.ragged = l.numbered && isUniversalNER(t); l.ragged {
		l.columns = []Column{IgnoredColumn, WordColumn, "", IgnoredColumn, IgnoredColumn}
	}
	if len(options.Columns) > 0 {
		return l.named(t, options.Columns, why)
	}
	if len(t.header) >= t.width && t.header != nil {
		copy(l.columns, t.header)
	}
	l.findWords(t)
	l.findSpans(t, why)
	l.findPOS(t, why)
	if spans := slices.Concat(l.places(ChunkColumn), l.places(NERColumn)); l.task == "" && why == asGold && spans != nil {
		l.task = Task(l.columns[slices.Max(spans)]) // wherever the POS tags are
	}
	l.settleTask()
	if why != asInput && (l.task == Chunk || l.task == NER) && l.places(Column(l.task)) == nil {
		// The user knows best: spans of either kind will do.
		l.rename(ChunkColumn, Column(l.task))
		l.rename(NERColumn, Column(l.task))
	}
	l.rename("", IgnoredColumn)
	return l, nil
}

// named applies the user's own list. One column more than it names is a prediction, if one is expected.
func (l layout) named(t *table, names []Column, why purpose) (layout, error) {
	for i := range l.columns {
		l.columns[i] = IgnoredColumn
	}
	if len(t.rows) == 0 {
		l.columns = names
	}
	for _, missing := range names[min(len(names), len(l.columns)):] {
		if missing == WordColumn || missing != IgnoredColumn && why != asInput {
			return l, fmt.Errorf("--columns names %d columns, but its lines have %d, split by %s", len(names), t.width, t.separator)
		}
	}
	copy(l.columns, names)
	if l.settleTask(); why >= asPrediction && t.width > len(names) && !l.ragged {
		last := t.width - 1
		if spans := t.share(last, isSpanTag) >= 0.5; spans != (l.task == POS) && t.share(last, isFiller) < 0.5 {
			l.columns[last] = Column(l.task)
		}
	}
	if l.places(WordColumn) == nil {
		return l, errors.New("--columns names no word column")
	}
	return l, nil
}

func (l *layout) rename(from, to Column) {
	for _, i := range l.places(from) {
		l.columns[i] = to
	}
}

// settleTask takes the task from the last column that has one, unless it is given.
func (l *layout) settleTask() {
	for _, column := range slices.Backward(l.columns) {
		if l.task == "" && slices.Contains(tasks, Task(column)) {
			l.task = Task(column)
		}
	}
}

// findWords takes the first column that is neither numbers of sentences or words, nor tags, nor empty.
func (l *layout) findWords(t *table) {
	word := slices.Index(l.columns, WordColumn)
	if word < 0 {
		for word = 0; word < len(l.columns)-1; word++ {
			numbered, _ := t.numbered(word)
			counts := numbered && (word == 0 && l.numbered || word < t.width-2)
			tags := len(t.rows) >= 3 && t.holdsSpanTags(word) && t.share(word, isSpanTag) > 0.9 && !t.holdsSpanTags(len(l.columns)-1)
			pos := len(t.rows) >= 3 && t.holdsKnownPOS(word) && t.share(word+1, isKnownPOS) < 0.2 && !t.holdsSpanTags(word+1) && t.share(word+1, isCapitals) < 0.5
			decimals := word < t.width-2 && t.share(word, isFloat) == 1
			if !counts && !tags && !pos && !decimals && t.share(word, isFiller) < 1 {
				break
			}
		}
		l.columns[word] = WordColumn
	}
	for i := range word {
		if l.columns[i] != "" {
			continue
		}
		if numbered, repeats := t.numbered(i); numbered && repeats {
			l.columns[i] = SentenceColumn
		} else if numbered || t.header == nil && !t.holdsSpanTags(i) && !t.holdsKnownPOS(i) {
			l.columns[i] = IgnoredColumn
		}
	}
}

// findSpans tells chunks from entities by their labels.
func (l *layout) findSpans(t *table, why purpose) {
	characters := t.share(l.places(WordColumn)[0], func(word string) bool { return utf8.RuneCountInString(word) == 1 }) > 0.9
	var empty []int
	for _, i := range l.places("") {
		outside := t.share(i, func(tag string) bool { return tag == "O" || tag == "o" })
		labelled, spans := t.share(i, isLabelledTag), t.share(i, isSpanTag)
		chunks := t.share(i, func(tag string) bool {
			_, label := splitTag(tag)
			return isLabelledTag(tag) && chunkLabels[strings.ToUpper(label)]
		})
		switch {
		case l.task == POS && labelled == 0 && outside < 1, spans < 0.5 && outside < 0.3:
		case characters && outside == 0 && (l.task == Segment || l.task == "" && labelled == 0):
			l.columns[i] = SegmentColumn
		case chunks > labelled/2:
			l.columns[i] = ChunkColumn
		case outside == 1:
			l.columns[i], empty = NERColumn, append(empty, i)
		default:
			l.columns[i] = NERColumn
		}
	}
	// A column of nothing but O could be either. Beside a prediction, or as one, it is of the kind being scored.
	if why >= asPrediction && (l.task == Chunk || l.task == "" && why == asBoth && len(l.places(ChunkColumn)) == 1 && len(l.places(NERColumn)) == 1) {
		for _, i := range empty {
			if i == len(l.columns)-1 || why == asBoth && l.places(ChunkColumn) != nil && len(l.places(ChunkColumn)) < 2 {
				l.columns[i] = ChunkColumn
			}
		}
	}
}

// findPOS takes the other columns that are neither empty nor lemmas. Those with well-known tags come before the rest.
func (l *layout) findPOS(t *table, why purpose) {
	word := l.places(WordColumn)[0]
	firstSpans := slices.IndexFunc(l.columns, func(column Column) bool { return column == ChunkColumn || column == NERColumn })
	var known, other []int
	for _, i := range l.places("") {
		lemmas := count(t.rows, func(row []string) bool { return max(i, word) < len(row) && strings.EqualFold(row[i], row[word]) })
		switch {
		case t.share(i, isKnownPOS) >= 0.4:
			known = append(known, i)
		case firstSpans >= 0 && i > firstSpans && l.task != POS: // remarks, more likely
		case t.share(i, isFiller) <= 0.5 && 2*lemmas <= len(t.rows):
			other = append(other, i)
		}
	}
	last := len(l.columns) - 1
	switch {
	case known == nil && (l.places(POSColumn) == nil || why >= asPrediction):
		known = other
	case why >= asPrediction && l.task == POS && slices.Contains(other, last):
		known = append(known, last)
	}
	for _, i := range known {
		l.columns[i] = POSColumn
	}
}

// isUniversalNER knows, after the number, a word, a tag and two more columns that some rows lack.
func isUniversalNER(t *table) bool {
	full := slices.ContainsFunc(t.rows, func(row []string) bool { return len(row) == 5 })
	return full && t.separator.char == '\t' && t.width >= 3 && t.width <= 5 &&
		t.share(2, isSpanTag) > 0.5 && t.share(3, isSpanTag) < 0.5 && t.share(4, isSpanTag) < 0.5
}
