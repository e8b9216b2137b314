package corpus

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// languageMark matches the prefix that WikiANN puts on every word, as in en:Oslo.
var languageMark = regexp.MustCompile(`^(?i)([a-z]+(?:-[a-z]+)*:).`)

// columnSyntax is a word and its tags a line.
type columnSyntax struct {
	layout
	separator separator
	purpose   purpose
	labels    *labelBook
	notation  notation // of the task's column, or else of another with spans
	header    string   // the header row, if there is one

	word, sentence int             // columns; sentence is -1 if there is none
	used           []int           // the columns of tags that are read
	target, gold   int             // the task's column and, when read asBoth, the gold's; else -1
	least          int             // how many fields a row needs
	notations      []notation      // for each column of spans
	smallPOS       []bool          // for each column, whether it has well-known POS tags, some in small letters
	characters     bool            // the words are single characters
	mark           string          // the first word's language mark, if every word has one
	doubts         map[Task]string // why the choice of a task's column needs the user's word
	skippable      int             // the last line of the sample that is not a row, if no row comes before it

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
		notations: make([]notation, len(l.columns)), smallPOS: make([]bool, len(l.columns)), doubts: map[Task]string{},
	}
	if t.header != nil {
		c.header = t.lines[t.body-1]
	}
	if len(l.columns) == 1 && t.separator.char == ' ' && t.regular == len(t.rows) {
		c.separator.char = '\t'
	}
	if err := c.examineWords(t, options); err != nil {
		return nil, err
	}
	if len(t.rows) > 0 {
		if err := c.chooseColumns(t); err != nil {
			return nil, err
		}
	}
	c.least = slices.Max(append([]int{c.word, c.sentence}, c.used...)) + 1
	for _, i := range c.used {
		if kind := l.columns[i]; kind == POSColumn || kind == XPOSColumn {
			c.smallPOS[i] = t.holdsSmallPOS(i)
			continue
		}
		labels.prefer(t.column(i))
		c.notations[i] = notationOf(t.column(i), why >= asPrediction && i == c.target)
		if i == c.target && c.gold < 0 || i == c.gold || c.target < 0 {
			c.notation = c.notations[i]
		}
	}
	c.skippable = c.strayLines(t)
	if c.skippable > 0 {
		c.skippable += options.Skip
	}
	return c, nil
}

// examineWords looks for what the words of the sample have in common.
func (c *columnSyntax) examineWords(t *table, options Options) error {
	words := t.column(c.word)
	c.characters = t.holdsCharacters(c.word)
	switch {
	case most(words, func(word string) bool { return word == "" }):
		return fmt.Errorf("the words, in column %d, are mostly empty: name the right column with --columns", c.word+1)
	case len(words) > 1 && nearlyAll(words, languageMark.MatchString):
		c.mark = languageMark.FindStringSubmatch(words[slices.IndexFunc(words, languageMark.MatchString)])[1]
	case c.purpose == asInput && options.Format == "" && markedWords(words) != "": // Other files are checked whole.
		return fmt.Errorf("%s: if the words are meant so, pass --format columns", markedWords(words))
	}
	return nil
}

// chooseColumns picks the first column of each kind, but the last for the task's own.
func (c *columnSyntax) chooseColumns(t *table) error {
	for _, kind := range []Column{POSColumn, XPOSColumn, ChunkColumn, NERColumn, SegmentColumn} {
		places := c.places(kind)
		if len(places) > 1 && c.purpose == asGold {
			c.doubts[Task(kind)] = c.doubt(places, fmt.Sprintf("the %s tags", kind))
		}
		switch {
		case places == nil, kind == SegmentColumn && c.task != Segment:
		case kind == Column(c.task):
			c.target = places[len(places)-1]
			c.used = append(c.used, c.target)
		default:
			c.used = append(c.used, places[0])
		}
	}
	found := fmt.Sprintf("its columns read as %s; if that is wrong, name them with --columns", joinNames(c.columns, ","))
	switch {
	case c.purpose != asInput && (c.task == Dependency || c.task == Constituency):
		return errors.New(lacking(Columns, c.task))
	case c.purpose == asBoth && len(c.places(Column(c.task))) < 2:
		return fmt.Errorf("one file needs a gold and a predicted column of tags, but %s; or give two files", found)
	case c.purpose == asBoth:
		return c.chooseGold(t)
	case c.purpose != asInput && c.target < 0 && c.task != "" && c.task != Segment:
		return fmt.Errorf("no column has tags for the task %s: %s", c.task, found)
	}
	return nil
}

// chooseGold picks the column to compare the prediction with: the only other one of its kind, or the only one with its tags.
func (c *columnSyntax) chooseGold(t *table) error {
	others := slices.DeleteFunc(c.places(Column(c.task)), func(i int) bool { return i == c.target })
	alike := slices.DeleteFunc(slices.Clone(others), func(i int) bool { return !t.sharesTags(c.target, i) })
	switch {
	case len(others) == 1:
		c.gold = others[0]
	case len(alike) == 1:
		c.gold = alike[0]
	default:
		return errors.New(c.doubt(others, "the gold tags"))
	}
	c.used = append(c.used, c.gold)
	return nil
}

// doubt names some columns that could each hold something, and the flag that picks each.
func (l layout) doubt(places []int, what string) string {
	var numbers, flags []string
	for _, chosen := range places {
		columns := slices.Clone(l.columns)
		for _, i := range places {
			if i != chosen {
				columns[i] = IgnoredColumn
			}
		}
		numbers = append(numbers, fmt.Sprint(chosen+1))
		flags = append(flags, "--columns "+joinNames(columns, ","))
	}
	last := len(numbers) - 1
	listed := strings.Join(numbers[:last], ", ") + " and " + numbers[last]
	return fmt.Sprintf("columns %s could each hold %s: say which, with %s", listed, what, strings.Join(flags, " or "))
}

func (c *columnSyntax) notes() []string {
	uses := func(is func(notation) bool) bool { return slices.ContainsFunc(c.notations, is) }
	return said(
		noteIf(c.doubts[c.task] != "", "%s; the last is read here", c.doubts[c.task]),
		noteIf(c.gold >= 0 && len(c.columns) > 3 && (c.gold != c.target-1 || len(c.places(Column(c.task))) > 2),
			"column %d is read as the gold and column %d as the prediction", c.gold+1, c.target+1),
		noteIf(c.mark != "", "all the words start with a mark such as %q, which is not read as part of them", c.mark),
		noteIf(c.repairs > 0, "spans that break the %s scheme, read as conlleval reads them: %d", c.notation.scheme, c.repairs),
		noteIf(c.comments > 0, "lines that start with # and are read as comments: %d", c.comments),
		noteIf(c.respacing > 0, "lines split at spaces, where the rest are split at tabs: %d", c.respacing),
		noteIf(c.emptyWords > 0, "words that are empty or only spaces, and are kept: %d", c.emptyWords),
		noteIf(c.recased > 0, "POS tags in small letters that are read as capitals: %d", c.recased),
		noteIf(uses(func(n notation) bool { return n.bare }), "the labels have no B- or I-, so neighbours with one label are read as one span"),
		noteIf(uses(func(n notation) bool { return n.underscore }), "the span tags have no O, so _ is read as outside any span, not as unannotated"),
	)
}
