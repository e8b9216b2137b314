package corpus

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// This file looks at what any reader has made, for the signs of a misreading or of a score that would mean nothing.

// wordMarks are the characters with which people join a tag or another marker to a word.
const wordMarks = `/_|:=@#^~+\-" `

// fewestWords is how many words make a pattern.
const fewestWords = 3

// checkedSentences is enough to show a pattern that runs through a file.
const checkedSentences = 2000

// secondTag matches a label that goes on to another span tag, as the label of B-LOC+I-ORG does.
var secondTag = regexp.MustCompile(`[|;,+ ][BIES]-`)

// markedWords says how nearly all the words are more than words, or is empty.
func markedWords(words []string) string {
	for _, mark := range wordMarks {
		marked := func(word string) bool { return len(word) > 1 && strings.ContainsRune(word, mark) }
		if len(words) < fewestWords || !nearlyAll(words, marked) {
			continue
		}
		example := words[slices.IndexFunc(words, marked)]
		if mark == ' ' {
			return fmt.Sprintf("the words, such as %.40q, hold spaces, so they seem to be whole sentences", example)
		}
		return fmt.Sprintf("the words, such as %.40q, hold a %q, so they seem to carry tags or markers, as in the layout word/TAG", example, mark)
	}
	return ""
}

// check refuses a file that seems to be misread. Where the user has named the reading, the doubt is only a note.
func (f *File) check(options Options) error {
	var words, tags []string
	for _, s := range f.Sentences[:min(len(f.Sentences), checkedSentences)] {
		words = append(words, s.Words...)
		tags = append(tags, s.POS...)
	}
	if fault := markedWords(words); fault != "" {
		switch {
		case f.Task == Segment:
			return fmt.Errorf("%s: %s: pass --format wordtag, or leave only the words, with spaces between them", f.name, fault)
		case options.Format == "" && options.Columns == nil:
			return fmt.Errorf("%s: %s: take those off or, if the words are meant so, pass --format %s", f.name, fault, f.Format)
		}
		f.note("%s", fault)
	}
	if f.Format == Columns && options.Columns == nil {
		if err := f.checkGuessedPOS(words, tags, options.Task); err != nil {
			return fmt.Errorf("%s: %w", f.name, err)
		}
	}
	for _, s := range f.Sentences {
		for _, span := range slices.Concat(s.Chunks, s.Entities) {
			if strings.Contains(span.Label, "-") && secondTag.MatchString(span.Label) {
				return fmt.Errorf("%s: the label %q holds a second tag: give each level of spans a column of its own", s.Origin, span.Label)
			}
		}
	}
	if n := count(f.Sentences, func(s Sentence) bool { return s.Choices != nil }); n > 0 {
		f.note("sentences with A|B, which is read as a choice of one, and not as two levels of annotation: %d", n)
	}
	if n := CountUnannotated(f.Task, f.Sentences); n > 0 && (f.Task != Dependency || len(Labels(Dependency, f.Sentences)) > 0) {
		f.note("words whose %s label is %s, which are neither learned nor scored: %d", f.Task, Unannotated, n)
	}
	return nil
}

// checkGuessedPOS refuses a column that was taken for POS tags only because it was nothing else, and is unlike them.
func (f *File) checkGuessedPOS(words, tags []string, given Task) error {
	if len(tags) == 0 || most(slices.DeleteFunc(slices.Clone(tags), hasNoLetter), isKnownPOS) {
		return nil
	}
	reading := joinNames(f.Columns, ",")
	differentWords := len(distinct(words))
	differentTags := len(distinct(tags))
	if differentTags > differentWords+1 {
		return fmt.Errorf("read as %s, it has %d different tags but only %d different words: name the columns with --columns", reading, differentTags, differentWords)
	}
	if f.Task != POS || given == POS {
		return nil
	}
	advice := "if they mark spans, spell them as B-PER, I-PER and O; if each word has a tag of its own, pass --task pos"
	if tag, times := commonest(tags); times > fewestWords && 2*times > len(tags) {
		return fmt.Errorf("%q is the tag of most words, as O is among span tags: %s", tag, advice)
	}
	if nearlyAll(tags, isNumber) {
		return fmt.Errorf("the tags are numbers: %s", advice)
	}
	return nil
}

// checkLearnable refuses a file that a model could not be trained or tuned on.
func (f *File) checkLearnable() error {
	if f.Task == "" {
		return fmt.Errorf("%s: it reads as %s with no tags to learn: give a word and its tag a line, or name the columns with --columns", f.name, f.Format)
	}
	if doubt := f.doubts[f.Task]; doubt != "" {
		return fmt.Errorf("%s: %s", f.name, doubt)
	}
	if f.Task == Segment {
		words, characters := 0, 0
		for _, s := range f.Sentences {
			words += len(s.Words)
			characters += len(Characters(s.Words...))
		}
		if words == len(f.Sentences) && characters > 4*words {
			return fmt.Errorf("%s: none of its %d lines is segmented: put spaces between the words", f.name, words)
		}
	}
	return f.settle(f.Task)
}

// Check refuses a corpus whose training sentences have nothing to learn, or too many labels. It adds to Notes what
// would mislead a reader of its scores: sentences of dev or test that train has too, and labels that train lacks.
// [FromPaths] calls it.
func (c *Corpus) Check() error {
	labels := Labels(c.Task, c.Train)
	switch {
	case len(labels) > maxLabels:
		return tooManyLabels(c.Task, len(labels))
	case c.Task == Dependency || c.Task == Constituency: // A parser learns a tagger too.
		if n := len(Labels(POS, c.Train)); n > maxLabels {
			return tooManyLabels(POS, n)
		}
	case c.Task == POS && len(labels) == 0:
		return errors.New("no training word has a tag, so there is nothing to learn")
	case c.Task != Segment && !marksSpans(c.Task, labels):
		return fmt.Errorf("the training sentences hold 0 spans for the task %s, so there is nothing to learn", c.Task)
	}
	trained := make(map[string]bool, len(c.Train))
	for _, s := range c.Train {
		trained[sentenceKey(s)] = true
	}
	c.noteSplit("dev", c.Dev, trained)
	c.noteSplit("test", c.Test, trained)
	unseen := slices.DeleteFunc(Labels(c.Task, slices.Concat(c.Dev, c.Test)), func(label string) bool {
		_, found := slices.BinarySearch(labels, label)
		return found
	})
	if len(unseen) > 0 {
		c.Notes = append(c.Notes, fmt.Sprintf("labels that dev or test has but train lacks count as misses: %.200s", strings.Join(unseen, ", ")))
	}
	return nil
}

func tooManyLabels(task Task, n int) error {
	return fmt.Errorf("it has %d different %s labels, and the limit is %d: if that is the wrong column, name the right one with --columns", n, task, maxLabels)
}

// marksSpans reports whether the labels of a task of spans include one that is scored, as a predicate's own is not.
func marksSpans(task Task, labels []string) bool {
	return slices.ContainsFunc(labels, func(label string) bool { return task != SRL || label != "V" })
}

func sentenceKey(s Sentence) string { return strings.Join(s.Words, "\x00") }

// noteSplit says why the score of dev or test may be too high, or must be 0.
func (c *Corpus) noteSplit(name string, sentences []Sentence, trained map[string]bool) {
	if n := count(sentences, func(s Sentence) bool { return trained[sentenceKey(s)] }); n > 0 {
		c.Notes = append(c.Notes, fmt.Sprintf("%s sentences that are also in training: %d of %d", name, n, len(sentences)))
	}
	labelled := c.Task == POS || c.Task == SRL || isSpanTask(c.Task)
	if labelled && len(sentences) > 0 && !marksSpans(c.Task, Labels(c.Task, sentences)) {
		c.Notes = append(c.Notes, fmt.Sprintf("%s has no %s labels, so its score is always 0", name, c.Task))
	}
}
