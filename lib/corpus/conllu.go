package corpus

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// The fields of a CoNLL-U or CoNLL-X line that Trellis reads.
const (
	fieldID       = 0
	fieldForm     = 1
	fieldUPOS     = 3
	fieldXPOS     = 4
	fieldHead     = 6
	fieldRelation = 7
	fieldMisc     = 9
	conlluFields  = 10
)

// miscKeys name the attributes of the MISC field that hold span tags.
var miscKeys = map[Task]string{Chunk: "Chunk=", NER: "NER="}

// conlluSyntax is CoNLL-U and CoNLL-X. Multiword tokens and empty nodes are carried along, but are not words.
type conlluSyntax struct {
	task    Task
	purpose purpose
	labels  *labelBook
}

// splitCoNLL splits at tabs only, so that a form may hold spaces, unless tabs give too few fields and spaces give ten or eight.
func splitCoNLL(fields []string, line string) []string {
	fields = separator{char: '\t'}.split(fields[:0], line)
	if len(fields) != conlluFields {
		if spaced := appendFields(nil, line); len(spaced) == conlluFields && len(fields) != 9 || len(spaced) == 8 && len(fields) == 1 {
			return spaced
		}
	}
	return fields
}

// isRowID knows a word's number, a multiword token's range 1-2, and an empty node's 8.1.
func isRowID(id string) bool {
	if i := strings.IndexAny(id, "-."); i >= 0 {
		return isNumber(id[:i]) && isNumber(id[i+1:])
	}
	return isNumber(id)
}

func (conlluSyntax) kind(line, _ string) lineKind {
	switch line = trim(line); {
	case line == "":
		return gapLine
	case line[0] == '#':
		return commentLine
	}
	return wordLine
}

func (c conlluSyntax) parse(r *Record) error {
	var fields []string
	var layers [conlluFields][]string
	for _, field := range []int{fieldForm, fieldUPOS, fieldXPOS, fieldHead, fieldRelation, fieldMisc} {
		layers[field] = make([]string, 0, len(r.rows))
	}
	wordRows := make([]int, 0, len(r.rows))
	for i, row := range r.rows {
		if fields = splitCoNLL(fields, r.Lines[row]); len(fields) == 8 && (fields[fieldHead] == "_" || isNumber(fields[fieldHead])) {
			fields = append(fields, "_", "_")
		}
		if len(fields) != conlluFields {
			return r.errorf(i, "%.60q has %d fields, but CoNLL-U has 10, split by tabs", r.Lines[row], len(fields))
		}
		id := fields[fieldID]
		if !isNumber(id) && isRowID(id) {
			if from, to, ok := strings.Cut(id, "-"); ok {
				first, _ := strconv.Atoi(from)
				last, _ := strconv.Atoi(to)
				r.merged += last - first
			}
			continue
		}
		if n, _ := strconv.Atoi(id); n == 1 && len(wordRows) > 0 {
			return r.errorf(i, "the ID is 1 in mid-sentence: put a blank line between sentences")
		} else if n != len(wordRows)+1 {
			return r.errorf(i, "the ID is %q where word %d is due", id, len(wordRows)+1)
		}
		if fields[fieldForm] == "" {
			return r.errorf(i, "the FORM field is empty")
		}
		wordRows = append(wordRows, i)
		for field, layer := range layers {
			if layer != nil {
				layers[field] = append(layer, fields[field])
			}
		}
	}
	if len(wordRows) == 0 {
		return r.errorf(0, "the sentence has no word with a whole number as its ID")
	}
	s := &r.Sentence
	s.Words, s.POS, s.XPOS = layers[fieldForm], filled(layers[fieldUPOS]), filled(layers[fieldXPOS])
	for i, tag := range s.POS {
		if isBlankField(tag) && c.task == POS && c.purpose == asGold {
			return r.errorf(wordRows[i], "the word %q has no UPOS tag", s.Words[i])
		}
		if tag != "" && tag[len(tag)-1] >= 'a' && universalTags[strings.ToUpper(tag)] && c.allUniversal(s.POS) {
			s.POS[i] = strings.ToUpper(tag)
		}
	}
	if word, err := c.parseHeads(s, layers[fieldHead], layers[fieldRelation]); err != nil && c.purpose != asInput {
		return r.errorf(wordRows[word], "%v%s", err, sentenceID(r))
	}
	return c.parseMisc(r, layers[fieldMisc], wordRows)
}

// allUniversal tells UPOS in small letters from a CoNLL-X tag set that happens to share a few names with it.
func (conlluSyntax) allUniversal(tags []string) bool {
	return !slices.ContainsFunc(tags, func(tag string) bool { return !universalTags[strings.ToUpper(tag)] })
}

func isBlankField(field string) bool { return field == "_" || field == "" }

// filled returns nil for a layer that is all underscores.
func filled(layer []string) []string {
	if count(layer, isBlankField) == len(layer) {
		return nil
	}
	return layer
}

// sentenceID names the sentence for an error, by its sent_id or else its first words.
func sentenceID(r *Record) string {
	for _, line := range r.Lines[:r.rows[0]] {
		if id, ok := strings.CutPrefix(line, "# sent_id"); ok {
			return " in sentence " + strings.Trim(id, " =")
		}
	}
	return fmt.Sprintf(" in the sentence %.40q", strings.Join(r.Sentence.Words, " "))
}

// parseHeads sets the arcs if they are sound, and otherwise says which word is at fault. Only gold arcs must be free of cycles.
func (c conlluSyntax) parseHeads(s *Sentence, fields, relations []string) (word int, err error) {
	if filled(fields) == nil {
		return 0, nil
	}
	heads := make([]int, len(fields))
	for i, field := range fields {
		if !isNumber(field) {
			return i, fmt.Errorf("the head %q is not a word's number", field)
		}
		if heads[i], _ = strconv.Atoi(field); heads[i] > len(heads) {
			return i, fmt.Errorf("the head %d is past the last of the %d words", heads[i], len(heads))
		}
	}
	if c.purpose != asPrediction {
		walk := make([]int, len(heads)+1) // the word from which each was first reached
		for start := 1; start <= len(heads); start++ {
			at := start
			for at != 0 && walk[at] == 0 {
				walk[at], at = start, heads[at-1]
			}
			if at != 0 && walk[at] == start && heads[at-1] == at {
				return at - 1, fmt.Errorf("word %d is its own head", at)
			} else if at != 0 && walk[at] == start {
				return at - 1, fmt.Errorf("the heads form a cycle through word %d", at)
			}
		}
	}
	s.Heads, s.Relations = heads, relations
	return 0, nil
}

// parseMisc reads the span tags that fill writes. A word without one is outside any span.
func (c conlluSyntax) parseMisc(r *Record, misc []string, wordRows []int) error {
	for _, task := range []Task{Chunk, NER} {
		var tags []string
		for i, field := range misc {
			if !strings.Contains(field, miscKeys[task]) {
				continue
			}
			for attribute := range strings.SplitSeq(field, "|") {
				tag, ok := strings.CutPrefix(attribute, miscKeys[task])
				if !ok {
					continue
				}
				if tags == nil {
					tags = IOB2.Tags(nil, len(misc))
				}
				if tags[i], ok = c.labels.standard(tag); !ok && task == c.task && c.purpose != asInput {
					return r.errorf(wordRows[i], "%q is not a tag such as %sB-PER", attribute, miscKeys[task])
				}
			}
		}
		if spans, _ := Spans(tags); tags != nil && task == Chunk {
			r.Sentence.Chunks = spans
		} else if tags != nil {
			r.Sentence.Entities = spans
		}
	}
	return nil
}
