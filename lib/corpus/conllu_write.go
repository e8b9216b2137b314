package corpus

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

func (conlluSyntax) fill(r *Record, task Task, predicted Sentence) ([]string, error) {
	switch {
	case task == SRL || task == Constituency:
		return nil, fmt.Errorf("CoNLL-U has no field for the task %s: give plain text or a column file", task)
	case task == Segment && slices.Equal(predicted.Words, r.Sentence.Words):
		return r.withRows(r.wordLines()), nil
	case task == Segment:
		rows, err := conlluRows(Sentence{Words: predicted.Words})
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
		default:
			fields = append(fields, "_", "_")[:conlluFields]
			fields[fieldMisc] = withAttribute(fields[fieldMisc], miscKeys[task], added[0][word])
		}
		rows[i] = strings.Join(fields, "\t")
		word++
	}
	return r.withRows(rows), nil
}

func withAttribute(misc, key, value string) string {
	others := slices.DeleteFunc(strings.Split(misc, "|"), func(attribute string) bool {
		return isBlankField(attribute) || strings.HasPrefix(attribute, key)
	})
	return strings.Join(append(others, key+value), "|")
}

// conlluRows writes every layer of s that CoNLL-U has a field for.
func conlluRows(s Sentence) ([]string, error) {
	rows := make([]string, len(s.Words))
	chunks, entities := IOB2.Tags(s.Chunks, len(rows)), IOB2.Tags(s.Entities, len(rows))
	for i, word := range s.Words {
		fields := slices.Repeat([]string{"_"}, conlluFields)
		fields[fieldID], fields[fieldForm] = strconv.Itoa(i+1), word
		for field, layer := range map[int][]string{fieldUPOS: s.POS, fieldXPOS: s.XPOS, fieldRelation: s.Relations} {
			if layer != nil {
				fields[field] = layer[i]
			}
		}
		if s.Heads != nil {
			fields[fieldHead] = strconv.Itoa(s.Heads[i])
		}
		if s.Chunks != nil {
			fields[fieldMisc] = withAttribute(fields[fieldMisc], miscKeys[Chunk], chunks[i])
		}
		if s.Entities != nil {
			fields[fieldMisc] = withAttribute(fields[fieldMisc], miscKeys[NER], entities[i])
		}
		if err := checkFields(fields, ""); err != nil {
			return nil, err
		}
		rows[i] = strings.Join(fields, "\t")
	}
	return rows, nil
}
