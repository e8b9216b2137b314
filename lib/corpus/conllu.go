package corpus

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// The fields of a CoNLL-U or CoNLL-X line that Trellis reads.
const (
	fieldID       = 0
	fieldForm     = 1
	fieldLemma    = 2
	fieldUPOS     = 3
	fieldXPOS     = 4
	fieldFeatures = 5
	fieldHead     = 6
	fieldRelation = 7
	fieldMisc     = 9
	conlluFields  = 10
)

// conlluSyntax is CoNLL-U and CoNLL-X. Multiword tokens and empty nodes are carried along, but are not words.
type conlluSyntax struct {
	task    Task
	purpose purpose
	labels  *labelBook

	smallPOS, smallXPOS bool // the field has Penn or universal tags, some in small letters
	capitalRelations    bool // most relations are UD's, but in capitals
}

func newCoNLLUSyntax(lines []string, task Task, why purpose, labels *labelBook) conlluSyntax {
	t := &table{}
	for _, line := range lines {
		if fields := splitCoNLL(nil, line); isCoNLLRow(fields) && isNumber(fields[fieldID]) {
			t.rows = append(t.rows, fields)
		}
	}
	small := func(field int) bool {
		return t.holdsSmallPOS(field) && slices.ContainsFunc(t.column(field), func(tag string) bool { return tag != strings.ToUpper(tag) && isPOSInAnyCase(tag) })
	}
	capitals := nearlyAll(t.cells(fieldRelation), func(relation string) bool {
		name, _, _ := strings.Cut(relation, ":")
		return isCapitals(name) && universalRelations[strings.ToLower(name)]
	})
	return conlluSyntax{task, why, labels, small(fieldUPOS), small(fieldXPOS), capitals}
}

func isCoNLLRow(fields []string) bool {
	return len(fields) >= 8 && len(fields) <= conlluFields && isRowID(fields[fieldID]) && isHeadField(fields[fieldHead])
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
	for _, field := range []int{fieldForm, fieldLemma, fieldUPOS, fieldXPOS, fieldFeatures, fieldHead, fieldRelation, fieldMisc} {
		layers[field] = make([]string, 0, len(r.rows))
	}
	wordRows := make([]int, 0, len(r.rows))
	covered, rangeRow := 0, 0 // the last word of the latest multiword token, and its row
	for i, row := range r.rows {
		if fields = splitCoNLL(fields, r.Lines[row]); len(fields) == 8 && isHeadField(fields[fieldHead]) {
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
				if first != len(wordRows)+1 || last < first || first <= covered {
					return r.errorf(i, "the range %s must start at the next word, %d, and not overlap another", id, len(wordRows)+1)
				}
				r.markup.Multiword = append(r.markup.Multiword, Span{Start: first - 1, End: last, Label: fields[fieldForm]})
				covered, rangeRow = last, i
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
				layers[field] = append(layer, cmp.Or(fields[field], Unannotated))
			}
		}
	}
	if len(wordRows) == 0 {
		return r.errorf(0, "the sentence has no word with a whole number as its ID")
	}
	if covered > len(wordRows) {
		return r.errorf(rangeRow, "the range runs past the last of the %d words", len(wordRows))
	}
	r.markup.Lemmas, r.markup.Features = layers[fieldLemma], layers[fieldFeatures]
	s := &r.Sentence
	s.Words, s.POS, s.XPOS = layers[fieldForm], filled(layers[fieldUPOS]), filled(layers[fieldXPOS])
	c.recase(s, layers[fieldRelation])
	if word, err := c.parseHeads(s, layers[fieldHead], layers[fieldRelation]); err != nil && c.purpose != asInput {
		return r.errorf(wordRows[word], "%v%s", err, sentenceID(r))
	}
	return c.parseMisc(r, layers[fieldMisc], wordRows)
}

func (c conlluSyntax) recase(s *Sentence, relations []string) {
	for i := range s.Words {
		if c.smallPOS && s.POS != nil && isPOSInAnyCase(s.POS[i]) {
			s.POS[i] = strings.ToUpper(s.POS[i])
		}
		if c.smallXPOS && s.XPOS != nil && isPOSInAnyCase(s.XPOS[i]) {
			s.XPOS[i] = strings.ToUpper(s.XPOS[i])
		}
		if c.capitalRelations {
			relations[i] = strings.ToLower(relations[i])
		}
	}
}

func isBlankField(field string) bool { return field == "_" || field == "" }

// filled returns nil for a layer that is all underscores.
func filled(layer []string) []string {
	if count(layer, isBlankField) == len(layer) {
		return nil
	}
	return layer
}

func (c conlluSyntax) notes() []string {
	return said(
		noteIf(c.smallPOS || c.smallXPOS, "POS tags in small letters are read as capitals"),
		noteIf(c.capitalRelations, "relations in capitals are read in small letters"),
	)
}
