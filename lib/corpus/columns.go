package corpus

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// columnSyntax is a word and its tags a line.
type columnSyntax struct {
	layout
	separator separator
	purpose   purpose
	labels    *labelBook
	notation  notation
	header    string // the header row, if there is one

	word, sentence int    // columns; sentence is -1 if there is none
	used           []int  // the columns of tags that are read
	target, gold   int    // the task's column and, when read asBoth, the gold's; else -1
	least          int    // how many fields a row needs
	unlettered     []bool // for each column, whether it has bare labels such as PER in place of tags
	smallPOS       []bool // for each column, whether it has well-known POS tags, some in small letters
	doubt          string // why the choice of the task's column needs the user's word

	fields, tags                                      []string // scratch space for parse
	repairs, comments, respacing, recased, emptyWords int      // for the notes
}

func newColumnSyntax(t *table, options Options, why purpose, labels *labelBook) (*columnSyntax, error) {
	l, err := newLayout(t, options, why)
	if err != nil {
		return nil, err
	}
	c := &columnSyntax{
		layout: l, separator: t.separator, purpose: why, labels: labels, target: -1, gold: -1,
		word: slices.Index(l.columns, WordColumn), sentence: slices.Index(l.columns, SentenceColumn),
		unlettered: make([]bool, len(l.columns)), smallPOS: make([]bool, len(l.columns)),
	}
	if t.header != nil {
		c.header = t.lines[t.body-1]
	}
	if len(l.columns) == 1 && t.separator.char == ' ' && t.regular == len(t.rows) {
		c.separator.char = '\t'
	}
	if t.share(c.word, func(word string) bool { return word == "" }) > 0.5 {
		return nil, fmt.Errorf("the words, in column %d, are mostly empty: name the right column with --columns", c.word+1)
	}
	if len(t.rows) > 0 {
		if err := c.chooseColumns(); err != nil {
			return nil, err
		}
	}
	c.least = slices.Max(append([]int{c.word, c.sentence}, c.used...)) + 1
	for _, i := range c.used {
		if kind := l.columns[i]; kind == POSColumn || kind == XPOSColumn {
			c.smallPOS[i] = t.holdsKnownPOS(i)
			continue
		}
		c.unlettered[i] = t.share(i, isLabelledTag) == 0 && t.share(i, isSpanTag) < 1 && t.share(i, isLetterTag) == 0 &&
			t.share(i, func(tag string) bool { return isSpanTag(tag) || isBareLabel(tag) }) == 1 && t.share(i, isSpanTag) > 0
		labels.prefer(t.column(i))
		if !c.unlettered[i] && (i == c.target && c.gold < 0 || i == c.gold || c.target < 0) {
			c.notation = notationOf(t.column(i))
		}
	}
	return c, nil
}

func isBareLabel(tag string) bool {
	return len(tag) > 1 && tag[1] != '-' && isCapitals(tag) && !strings.ContainsAny(tag, " \t")
}

// chooseColumns picks the first column of each kind, but the last for the task's own.
func (c *columnSyntax) chooseColumns() error {
	for _, kind := range []Column{POSColumn, XPOSColumn, ChunkColumn, NERColumn, SegmentColumn} {
		places := c.places(kind)
		switch n := len(places); {
		case n == 0, kind == SegmentColumn && c.task != Segment:
		case kind != Column(c.task):
			c.used = append(c.used, places[0])
		case n > 1 && c.purpose == asBoth:
			c.gold, c.target = places[n-2], places[n-1]
			c.used = append(c.used, c.gold, c.target)
		default:
			c.target = places[n-1]
			c.used = append(c.used, c.target)
			if n > 1 && c.purpose == asGold {
				c.doubt = fmt.Sprintf("columns %d and %d could both hold the %s tags", places[n-2]+1, c.target+1, c.task)
			}
		}
	}
	found := fmt.Sprintf("its columns read as %s; if that is wrong, name them with --columns", joinNames(c.columns, ","))
	switch {
	case c.purpose != asInput && (c.task == Dependency || c.task == Constituency):
		return errors.New(lacking(Columns, c.task))
	case c.purpose == asBoth && c.gold < 0:
		return fmt.Errorf("one file needs a gold and a predicted column of tags, but %s; or give two files", found)
	case c.purpose != asInput && c.target < 0 && c.task != "" && c.task != Segment:
		return fmt.Errorf("no column has tags for the task %s: %s", c.task, found)
	}
	return nil
}

func (c *columnSyntax) notes() []string {
	return said(
		noteIf(c.doubt != "", "%s; the last is read, and --columns picks another", c.doubt),
		noteIf(c.gold >= 0 && c.gold != c.target-1, "column %d is read as the gold and column %d as the prediction", c.gold+1, c.target+1),
		noteIf(c.repairs > 0, "spans that break the %s scheme, read as conlleval reads them: %d", c.notation.scheme, c.repairs),
		noteIf(c.comments > 0, "lines that start with # and are read as comments: %d", c.comments),
		noteIf(c.respacing > 0, "lines split at spaces, where the rest are split at tabs: %d", c.respacing),
		noteIf(c.emptyWords > 0, "words that are empty or only spaces, and are kept: %d", c.emptyWords),
		noteIf(c.recased > 0, "POS tags in small letters that are read as capitals: %d", c.recased),
		noteIf(slices.Contains(c.unlettered, true), "the labels have no B- or I-, so neighbours with one label are read as one span"),
	)
}
