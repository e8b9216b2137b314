package corpus

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// wordTagSyntax is a sentence a line, in which each word ends with a slash and its tag.
type wordTagSyntax struct{ *exchange }

func cutTag(run string) (word, tag string, ok bool) {
	i := strings.LastIndexByte(run, '/')
	if i < 1 || i == len(run)-1 {
		return "", "", false
	}
	return run[:i], run[i+1:], true
}

// slashedTags returns the tag of every word, or nil if one has none.
func slashedTags(content []string) []string {
	var tags []string
	for _, line := range content {
		for run := range strings.FieldsSeq(line) {
			_, tag, ok := cutTag(run)
			if !ok {
				return nil
			}
			tags = append(tags, tag)
		}
	}
	return tags
}

// holdsWordTags reports whether every word has a slash and a tag, and nearly all the tags are Penn's or universal.
func holdsWordTags(content []string) bool {
	tags := slashedTags(content)
	return len(tags) >= 2*len(content) && nearlyAll(slices.DeleteFunc(tags, hasNoLetter), isKnownPOS)
}

// wordTagTask is NER if every tag is one such as B-PER or O.
func wordTagTask(content []string) Task {
	tags := slashedTags(content)
	if slices.ContainsFunc(tags, isLabelledTag) && count(tags, isSpanTag) == len(tags) {
		return NER
	}
	return POS
}

func (wordTagSyntax) kind(line, _ string) lineKind {
	if strings.TrimSpace(line) == "" {
		return gapLine
	}
	return sentenceLine
}

// parse reads the tags as those of spans if the task is one of spans.
func (w wordTagSyntax) parse(r *Record) error {
	s := &r.Sentence
	var tags []string
	for run := range strings.FieldsSeq(r.Lines[r.rows[0]]) {
		word, tag, ok := cutTag(run)
		if !ok {
			return r.errorf(0, "%.40q is not a word, a slash and a tag", run)
		}
		s.Words = append(s.Words, word)
		tags = append(tags, tag)
	}
	if !isSpanTask(w.task) {
		s.POS = tags
	} else if err := w.setSpanTags(s, w.task, tags); err != nil && w.purpose != asInput {
		return r.errorf(0, "%v", err)
	}
	return nil
}

func wordTagLine(task Task, s Sentence) (string, error) {
	tags := s.POS
	if isSpanTask(task) && s.Has(task) {
		tags = s.spanTags(task, IOB2)
	}
	if tags == nil {
		return "", errors.New("the sentence has no tags to write")
	}
	runs := make([]string, len(tags))
	for i, tag := range tags {
		if tag == "" || strings.Contains(tag, "/") {
			return "", fmt.Errorf("the tag %q cannot be written, for it is empty or holds a slash", tag)
		}
		runs[i] = s.Words[i] + "/" + tag
	}
	return joinWords(runs)
}
