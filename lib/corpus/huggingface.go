package corpus

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// A huggingFaceRow is a sentence as the datasets library writes it. Each tag is a name or a number.
type huggingFaceRow struct {
	Tokens    []string `json:"tokens"`
	POSTags   []jsonID `json:"pos_tags,omitzero"`
	UPOS      []jsonID `json:"upos,omitzero"`
	ChunkTags []jsonID `json:"chunk_tags,omitzero"`
	NERTags   []jsonID `json:"ner_tags,omitzero"`
	Tags      []jsonID `json:"tags,omitzero"` // those of the task
}

// tags returns the row's tags for a layer, when wanted is the task.
func (row huggingFaceRow) tags(layer, wanted Task) []jsonID {
	switch {
	case layer == POS && row.POSTags != nil:
		return row.POSTags
	case layer == POS && row.UPOS != nil:
		return row.UPOS
	case layer == Chunk && row.ChunkTags != nil:
		return row.ChunkTags
	case layer == NER && row.NERTags != nil:
		return row.NERTags
	case layer == wanted:
		return row.Tags
	}
	return nil
}

// task is the one that the row suggests, or "" if it has no tags.
func (row huggingFaceRow) task() Task {
	for _, layer := range []Task{NER, Chunk, POS} {
		if row.tags(layer, NER) != nil {
			return layer
		}
	}
	return ""
}

func huggingFaceTask(object []byte) Task {
	var row huggingFaceRow
	_ = json.Unmarshal(object, &row) // A fault shows when the row is read.
	return row.task()
}

func readHuggingFace(e *exchange, object []byte) (item, error) {
	var row huggingFaceRow
	if err := json.Unmarshal(object, &row); err != nil {
		return item{}, err
	}
	if row.Tokens == nil {
		return item{}, errors.New(`it has no "tokens"`)
	}
	if len(row.Tokens) == 0 {
		e.add("rows left out because they have no tokens", 1)
		return item{}, nil
	}
	s := &Sentence{}
	for _, token := range row.Tokens {
		word := strings.Join(strings.Fields(token), " ")
		if word == "" {
			e.add("tokens that are only white space, and are read as _", 1)
		}
		s.Words = append(s.Words, cmp.Or(word, "_"))
	}
	wanted := cmp.Or(e.task, row.task())
	for _, layer := range []Task{POS, Chunk, NER} {
		tags := row.tags(layer, wanted)
		if tags == nil {
			continue
		}
		needed := layer == wanted && e.purpose != asInput
		if err := e.setTags(s, layer, tags, layer == wanted); err != nil && needed {
			return item{}, err
		} else if err != nil && e.purpose != asInput {
			e.add(fmt.Sprintf("rows whose %s tags are not read, being numbers or unsound", layer), 1)
		}
	}
	return item{sentence: s}, nil
}

// setTags gives s a layer. If named, the user's list of tag names is for that layer.
func (e *exchange) setTags(s *Sentence, layer Task, given []jsonID, named bool) error {
	if len(given) != len(s.Words) {
		return fmt.Errorf("%d %s tags for %d tokens", len(given), layer, len(s.Words))
	}
	tags := make([]string, len(given))
	for i, tag := range given {
		number, err := strconv.Atoi(string(tag))
		switch {
		case err != nil:
			tags[i] = cmp.Or(string(tag), Unannotated)
		case number < 0: // The datasets library hides a label as -1, and transformers as -100.
			tags[i] = Unannotated
		case !named || e.tagNames == nil:
			return fmt.Errorf("the %s tags are numbers: list their names in order, as in --tag-names O,B-PER,I-PER", layer)
		case number >= len(e.tagNames):
			return fmt.Errorf("the tag %d has no name, for --tag-names lists %d and counts from 0", number, len(e.tagNames))
		default:
			tags[i] = e.tagNames[number]
		}
	}
	if layer == POS {
		s.POS = tags
		return nil
	}
	return e.setSpanTags(s, layer, tags)
}

// huggingFaceLine writes tags by name, and spans in IOB2.
func huggingFaceLine(s Sentence) (string, error) {
	row := struct {
		Tokens    []string `json:"tokens"`
		POSTags   []string `json:"pos_tags,omitzero"`
		ChunkTags []string `json:"chunk_tags,omitzero"`
		NERTags   []string `json:"ner_tags,omitzero"`
	}{Tokens: s.Words, POSTags: s.POS}
	if s.Chunks != nil {
		row.ChunkTags = s.spanTags(Chunk, IOB2)
	}
	if s.Entities != nil {
		row.NERTags = s.spanTags(NER, IOB2)
	}
	return jsonLine(row)
}
