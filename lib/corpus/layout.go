package corpus

import (
	"cmp"
	"fmt"
	"slices"
)

// A layout says what each column of a file holds.
type layout struct {
	columns  []Column
	task     Task
	numbered bool // the first column counts the words, so a line that starts with # is a comment
	unread   bool // the last column has something that was not recognised, and that may be the tags which are meant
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
	if numbered, _ := t.numbered(0); numbered && t.width > 1 {
		l.numbered = t.width > 2 || why == asInput && !t.holdsSpans(1) && !t.holdsKnownPOS(1)
	}
	if l.ragged = l.numbered && isUniversalNER(t); l.ragged {
		l.columns = []Column{IgnoredColumn, WordColumn, "", IgnoredColumn, IgnoredColumn}
	}
	if len(options.Columns) > 0 {
		if err := l.name(t, options.Columns, why); err != nil {
			return l, err
		}
	} else {
		if len(t.header) >= t.width {
			copy(l.columns, t.header)
		}
		l.findWords(t)
		l.findTags(t)
		if spans := l.spanPlaces(); l.task == "" && why == asGold && spans != nil {
			l.task = Task(l.columns[slices.Max(spans)]) // wherever the POS tags are
		}
	}
	if why >= asPrediction && !l.ragged && len(options.Columns) < t.width {
		l.findPrediction(t)
	}
	l.settleTask()
	if why != asInput && isSpanTask(l.task) && l.places(Column(l.task)) == nil {
		// The user knows best: spans of either kind will do.
		l.rename(ChunkColumn, Column(l.task))
		l.rename(NERColumn, Column(l.task))
	}
	last := len(l.columns) - 1
	l.unread = l.columns[last] == "" && len(t.cells(last)) > 0 && !t.holdsLemmas(last, l.places(WordColumn)[0])
	l.rename("", IgnoredColumn)
	return l, nil
}

// name applies the user's own list. Input to predict on may lack the last columns of tags.
func (l *layout) name(t *table, names []Column, why purpose) error {
	clear(l.columns)
	if len(t.rows) == 0 {
		l.columns = slices.Clone(names)
	}
	for _, missing := range names[min(len(names), len(l.columns)):] {
		if missing == WordColumn || missing != IgnoredColumn && why != asInput {
			return fmt.Errorf("--columns names %d columns, but its lines have %d, split by %s", len(names), t.width, t.separator)
		}
	}
	copy(l.columns, names)
	return nil
}

func (l layout) spanPlaces() []int {
	return slices.Concat(l.places(ChunkColumn), l.places(NERColumn))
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

// findWords takes the first column that is not numbers, tags or empty, or else the first that is not numbers.
func (l *layout) findWords(t *table) {
	word := slices.Index(l.columns, WordColumn)
	if word < 0 {
		for word = 0; word < t.width-1; word++ {
			numbered, _ := t.numbered(word)
			numbers := word == 0 && l.numbered || word < t.width-2 && (numbered || nearlyAll(t.column(word), isFloat))
			if !numbers && len(t.cells(word)) > 0 {
				break
			}
		}
		for i := word; i < t.width; i++ {
			if len(t.cells(i)) > 0 && !t.holdsSpans(i) && !t.holdsKnownPOS(i) {
				word = i
				break
			}
		}
		l.columns[word] = WordColumn
	}
	for _, i := range l.places("") {
		if numbered, repeats := t.numbered(i); i < word && numbered && repeats {
			l.columns[i] = SentenceColumn
		} else if i < word && (numbered || t.header == nil && !t.holdsSpans(i) && !t.holdsKnownPOS(i)) {
			l.columns[i] = IgnoredColumn
		}
	}
}

// findTags names the columns whose tags are of a known kind. If there are no POS tags among them, it takes
// for POS tags the other columns that are not lemmas, nor remarks after the spans.
func (l *layout) findTags(t *table) {
	for _, i := range l.places("") {
		l.columns[i] = l.knownKind(t, i)
	}
	if l.places(POSColumn) != nil {
		return
	}
	spans := l.spanPlaces()
	for _, i := range l.places("") {
		remarks := spans != nil && i > slices.Min(spans) && l.task != POS
		sparse := most(t.column(i), isFiller) && (i < t.width-1 || l.places(POSColumn) != nil || len(t.cells(i)) == 0)
		if !remarks && !sparse && !t.holdsLemmas(i, l.places(WordColumn)[0]) {
			l.columns[i] = POSColumn
		}
	}
}

// knownKind is the kind of the tags in column i, or "" if their look does not tell.
func (l layout) knownKind(t *table, i int) Column {
	word := l.places(WordColumn)[0]
	marked := slices.DeleteFunc(t.cells(i), isOutside)
	switch {
	case t.holdsKnownPOS(i):
		return POSColumn
	case l.task == POS && len(marked) > 0 && !most(marked, isLabelledTag) && !most(t.cells(i), isOutside):
		return "" // A set of POS tags may have an O, or a B and an I.
	case l.task == "" && t.holdsCharacterTags(i, word), l.task == Segment && t.holdsCharacters(word) && nearlyAll(t.cells(i), hasLetter):
		return SegmentColumn
	case !t.holdsSpans(i):
		return ""
	case most(marked, hasChunkLabel):
		return ChunkColumn
	}
	return NERColumn
}

// findPrediction names the last column of a file that is to be scored. A prediction has the tags of its gold
// column or, if it marks no span, could be of either kind.
func (l *layout) findPrediction(t *table) {
	last := len(l.columns) - 1
	if l.columns[last] == WordColumn || l.columns[last] == IgnoredColumn {
		return
	}
	l.columns[last] = cmp.Or(l.columns[last], l.knownKind(t, last))
	blank := len(t.cells(last)) == count(t.cells(last), isOutside) && !slices.Contains(t.column(last), "-")
	for i, kind := range slices.Backward(l.columns[:last]) {
		wanted := slices.Contains(tasks, Task(kind)) && (l.task == "" || l.task == Task(kind))
		if wanted && (t.sharesTags(last, i) || blank && isSpanTask(Task(kind))) {
			l.columns[last] = kind
			return
		}
	}
	if l.columns[last] == "" && l.task == POS && !blank {
		l.columns[last] = POSColumn
	}
}

// isUniversalNER knows, after the number, a word, a tag and two more columns that some rows lack.
func isUniversalNER(t *table) bool {
	full := slices.ContainsFunc(t.rows, func(row []string) bool { return len(row) == 5 })
	return full && t.separator.char == '\t' && t.width >= 3 && t.width <= 5 && t.holdsSpans(2) && !t.holdsSpans(3) && !t.holdsSpans(4)
}
