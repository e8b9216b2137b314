package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

func (conlluSyntax) fill(r *Record, task Task, predicted Sentence) ([]string, error) {
	switch {
	case task == SRL:
		return nil, fmt.Errorf("CoNLL-U has no field for the task %s: give plain text or a column file", task)
	case task == Segment && slices.Equal(predicted.Words, r.Sentence.Words):
		return r.withRows(r.wordLines()), nil
	case task == Segment:
		rows, err := conlluRows(Sentence{Words: predicted.Words}, nil)
		return r.withRows(rows), err
	}
	added, err := taskColumns(task, predicted, notation{})
	for _, column := range added {
		err = errors.Join(err, checkFields(column, ""))
	}
	if err != nil {
		return nil, err
	}
	rows, word := r.wordLines(), 0
	for i, row := range rows {
		fields := splitCoNLL(nil, row)
		if !isNumber(fields[fieldID]) {
			rows[i] = strings.Join(fields, "\t")
			continue
		}
		switch task {
		case POS:
			fields[fieldUPOS] = added[0][word]
			if predicted.XPOS != nil {
				fields[fieldXPOS] = predicted.XPOS[word]
			}
		case Dependency:
			fields[fieldHead], fields[fieldRelation] = added[0][word], added[1][word]
			for field, tags := range map[int][]string{fieldUPOS: predicted.POS, fieldXPOS: predicted.XPOS} {
				if isBlankField(fields[field]) && tags != nil {
					fields[field] = cmp.Or(tags[word], "_")
				}
			}
		default:
			fields = append(fields, "_", "_")[:conlluFields]
			fields[fieldMisc] = withAttribute(fields[fieldMisc], miscKeys[task], added[0][word])
		}
		if strings.ContainsAny(fields[fieldUPOS]+fields[fieldXPOS], "\t\r\n") {
			return nil, checkFields(fields[fieldUPOS:fieldXPOS+1], "")
		}
		rows[i] = strings.Join(fields, "\t")
		word++
	}
	return r.withRows(rows), nil
}

// asCoNLLU writes a record of another format with predicted's arcs. The file's own tags come before predicted's,
// in XPOS unless they are universal.
func (r *Record) asCoNLLU(predicted Sentence) ([]string, error) {
	s := r.Sentence
	s.Heads, s.Relations, s.Words = predicted.Heads, predicted.Relations, slices.Clone(r.typedWords())
	if s.XPOS == nil && !allUniversal(s.POS) {
		s.POS, s.XPOS = nil, s.POS
	}
	if s.POS == nil && !slices.Equal(predicted.POS, s.XPOS) {
		s.POS = predicted.POS
	}
	if s.XPOS == nil {
		s.XPOS = predicted.XPOS
	}
	for i, word := range s.Words {
		s.Words[i] = cmp.Or(strings.TrimSpace(word), "_")
	}
	text := cmp.Or(r.text, strings.Join(s.Words, " "))
	rows, err := conlluRows(s, joinedToNext(s.Words, text))
	return slices.Concat([]string{"# sent_id = " + strconv.Itoa(r.number), "# text = " + text}, rows, []string{""}), err
}

// joinedToNext marks the words that no space follows in text, which is the words and white space alone.
func joinedToNext(words []string, text string) []bool {
	joined := make([]bool, len(words))
	for i, word := range words {
		rest := strings.TrimPrefix(text, word)
		text = strings.TrimLeftFunc(rest, unicode.IsSpace)
		joined[i] = text != "" && len(text) == len(rest)
	}
	return joined
}

// conlluRows writes every layer of s that CoNLL-U has a field for. joined, which may be nil, sets SpaceAfter=No.
func conlluRows(s Sentence, joined []bool) ([]string, error) {
	rows := make([]string, len(s.Words))
	chunks, entities := s.spanTags(Chunk, IOB2), s.spanTags(NER, IOB2)
	for i, word := range s.Words {
		fields := slices.Repeat([]string{"_"}, conlluFields)
		fields[fieldID], fields[fieldForm] = strconv.Itoa(i+1), word
		for field, layer := range map[int][]string{fieldUPOS: s.POS, fieldXPOS: s.XPOS, fieldRelation: s.Relations} {
			if layer != nil {
				fields[field] = cmp.Or(layer[i], "_")
			}
		}
		if s.Heads != nil {
			fields[fieldHead] = s.headField(i)
		}
		if s.Chunks != nil {
			fields[fieldMisc] = withAttribute(fields[fieldMisc], miscKeys[Chunk], chunks[i])
		}
		if s.Entities != nil {
			fields[fieldMisc] = withAttribute(fields[fieldMisc], miscKeys[NER], entities[i])
		}
		if joined != nil && joined[i] {
			fields[fieldMisc] = withAttribute(fields[fieldMisc], "SpaceAfter=", "No")
		}
		if err := checkFields(fields, ""); err != nil {
			return nil, err
		}
		rows[i] = strings.Join(fields, "\t")
	}
	return rows, nil
}
