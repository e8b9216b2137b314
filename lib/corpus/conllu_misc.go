package corpus

import (
	"regexp"
	"slices"
	"strings"
)

// miscKeys name the attributes of the MISC field that hold span tags.
var miscKeys = map[Task]string{Chunk: "Chunk=", NER: "NER="}

// The attributes in which other tools write entities.
const (
	stanzaKey = "ner="
	spaCyKey  = "NE="
)

// bareEntityTag is a tag without a key, which spaCy reads too.
var bareEntityTag = regexp.MustCompile(`^(O|[BILU]-[A-Z_]+)$`)

// miscTag finds a task's tag in a MISC field. The key that fill writes comes first, so a prediction is not hidden by the gold.
func miscTag(field string, task Task) (tag string, found bool) {
	if isBlankField(field) {
		return "", false
	}
	keys := []string{miscKeys[task], stanzaKey, spaCyKey, "name="}
	if task == Chunk {
		keys = keys[:1]
	}
	for i, key := range keys {
		for attribute := range strings.SplitSeq(field, "|") {
			if tag, ok := strings.CutPrefix(attribute, key); ok && (i == 0 || tag == Unannotated || isOutside(tag) || isLabelledTag(tag)) {
				return tag, true
			}
		}
	}
	for attribute := range strings.SplitSeq(field, "|") {
		if task == NER && !strings.Contains(attribute, "=") && bareEntityTag.MatchString(attribute) {
			return attribute, true
		}
	}
	return "", false
}

// parseMisc reads span tags. A word without one is outside any span.
func (c conlluSyntax) parseMisc(r *Record, misc []string, wordRows []int) error {
	for _, task := range []Task{Chunk, NER} {
		var tags []string
		for i, field := range misc {
			tag, ok := miscTag(field, task)
			if !ok {
				tag, ok = multiwordTag(r, task, i, wordRows)
			}
			if !ok {
				continue
			}
			if tags == nil {
				tags = IOB2.Tags(nil, len(misc))
			}
			if tags[i], ok = c.labels.standard(tag); !ok && task == c.task && c.purpose != asInput {
				return r.errorf(wordRows[i], "%q is not a tag such as %sB-PER", miscKeys[task]+tag, miscKeys[task])
			}
		}
		if tags != nil {
			r.Sentence.setSpans(task, tags)
		}
	}
	return nil
}

// multiwordTag gives a word its share of the tag that Stanza puts on the line of a multiword token.
func multiwordTag(r *Record, task Task, word int, wordRows []int) (tag string, found bool) {
	k := firstEndingAfter(r.markup.Multiword, word)
	if k == len(r.markup.Multiword) || r.markup.Multiword[k].Start > word {
		return "", false
	}
	token := r.markup.Multiword[k]
	line := trim(r.Lines[r.rows[wordRows[token.Start]-1]])
	tag, found = miscTag(line[strings.LastIndexAny(line, " \t")+1:], task)
	letter, label := splitTag(tag)
	switch {
	case letter == 'O':
		return tag, found
	case word == token.Start && (letter == 'B' || letter == 'S'):
		return joinTag('B', label), true
	case word == token.End-1 && (letter == 'E' || letter == 'S'):
		return joinTag('E', label), true
	}
	return joinTag('I', label), true
}

// rowsWithEntities writes CoNLL-U with the entities under another tool's key.
func rowsWithEntities(s Sentence, key string, scheme Scheme) ([]string, error) {
	bare := s
	bare.Entities = nil
	rows, err := conlluRows(bare, nil)
	if err != nil || s.Entities == nil {
		return rows, err
	}
	tags := s.spanTags(NER, scheme)
	for i, row := range rows {
		misc := strings.LastIndexByte(row, '\t') + 1
		rows[i] = row[:misc] + withAttribute(row[misc:], key, tags[i])
	}
	return rows, checkFields(tags, "|")
}

func withAttribute(misc, key, value string) string {
	others := slices.DeleteFunc(strings.Split(misc, "|"), func(attribute string) bool {
		return isBlankField(attribute) || strings.HasPrefix(attribute, key)
	})
	return strings.Join(append(others, key+value), "|")
}
