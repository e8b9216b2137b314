package corpus

import (
	"slices"
	"strings"
)

// A notation is how one column writes spans.
type notation struct {
	scheme     Scheme
	letters    string // for B, I, E and S, if they are others
	bare       bool   // labels have no letter, as in PER PER O
	underscore bool   // _ stands for O, which the column never has; otherwise it stands for [Unannotated]
}

// characterNotation is the usual one for word segmentation.
var characterNotation = notation{scheme: IOBES, letters: "BMES"}

// notationOf finds the notation that fits a column of tags best. A prediction in bare labels may lack an O.
func notationOf(tags []string, predicted bool) notation {
	outside := slices.ContainsFunc(tags, isOutside)
	n := notation{underscore: !outside && slices.Contains(tags, Unannotated)}
	labels := distinct(slices.DeleteFunc(slices.Clone(tags), func(tag string) bool { return isOutside(tag) || isFiller(tag) }))
	lettered := slices.ContainsFunc(labels, func(tag string) bool { return isLabelledTag(tag) || marksPosition(tag, labels) })
	if len(labels) > 0 && !lettered && !most(labels, isLetterTag) {
		n.scheme = IOB1
		n.bare = outside || n.underscore || predicted
		return n
	}
	n.scheme = schemeOf(tags)
	uses := func(letters string) bool {
		return slices.ContainsFunc(labels, func(tag string) bool { return hasLetter(tag) && strings.Contains(letters, tag[:1]) })
	}
	switch {
	case n.scheme != IOBES:
	case uses("LUlu"):
		n.letters = "BILU"
	case uses("Mm"):
		n.letters = "BMES"
	case !uses("BSbs"):
		n.letters = "IIEE" // IOE2, which marks only the ends
	}
	return n
}

// schemeOf finds the scheme that most of the spans keep to.
func schemeOf(tags []string) Scheme {
	spans, _ := Spans(tags)
	closed := func(span Span) bool { return strings.IndexByte("ES", tagLetter(tags[span.End-1])) >= 0 }
	unbegun := func(span Span) bool { return tagLetter(tags[span.Start]) == 'I' }
	switch {
	case most(spans, closed):
		return IOBES
	case most(spans, unbegun):
		return IOB1
	}
	return IOB2
}

// read gives a tag of this notation its letter, or O for the underscore.
func (n notation) read(tag string) string {
	switch {
	case n.underscore && tag == Unannotated:
		return "O"
	case tag == unsure || isSpanChoice(tag):
		return Unannotated
	case n.bare && !isOutside(tag) && !isLabelledTag(tag) && startsWithLetter(tag):
		return "I-" + tag
	}
	return tag
}

// write respells, in place, tags of the notation's scheme.
func (n notation) write(tags []string) []string {
	for i, tag := range tags {
		k := strings.IndexByte("BIES", tag[0])
		switch {
		case tag == "O" && n.underscore:
			tags[i] = Unannotated
		case k >= 0 && n.bare && len(tag) > 2:
			tags[i] = tag[2:]
		case k >= 0 && n.letters != "":
			tags[i] = n.letters[k:k+1] + tag[1:]
		}
	}
	return tags
}
