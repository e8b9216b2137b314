package corpus

import (
	"slices"
	"strconv"
	"strings"
)

// UnknownHead stands in a sentence's Heads for a word whose head is not annotated.
const UnknownHead = -1

// unsure is a file's other spelling of [Unannotated]. Unlike that, it never stands for O.
const unsure = "?"

// A Choice is the answers that an annotator left open for one word, written A|B. The word itself is not annotated,
// so no score counts it.
type Choice struct {
	Layer Task     `json:"layer"`
	Word  int      `json:"word"`           // from 0
	Tags  []string `json:"tags,omitzero"`  // parts of speech, or span tags with the letters BIESO
	Heads []int    `json:"heads,omitzero"` // for Dependency
}

// ChoiceAt gives the choice at a word. It is the zero Choice if there is none.
func (s Sentence) ChoiceAt(layer Task, word int) Choice {
	for _, c := range s.Choices {
		if c.Layer == layer && c.Word == word {
			return c
		}
	}
	return Choice{}
}

// AllowsHead reports whether the annotation lets a word, counted from 0, have that head.
func (s Sentence) AllowsHead(word, head int) bool {
	if s.Heads[word] != UnknownHead {
		return s.Heads[word] == head
	}
	heads := s.ChoiceAt(Dependency, word).Heads
	return heads == nil || slices.Contains(heads, head)
}

// ReadTagChoices takes ? and A|B out of the parts of speech. Some tag sets have such tags of their own. So ? stays
// on a word that holds a question mark, and A|B stays unless isTag accepts both A and B.
func (s *Sentence) ReadTagChoices(isTag func(tag string) bool) {
	s.POS = slices.Clone(s.POS)
	for word, tag := range s.POS {
		if tag == unsure && !strings.Contains(s.Words[word], "?") {
			s.POS[word] = Unannotated
		}
		if !strings.Contains(tag, "|") {
			continue
		}
		if tags := strings.Split(tag, "|"); count(tags, isTag) == len(tags) {
			s.POS[word] = Unannotated
			s.Choices = append(slices.Clip(s.Choices), Choice{Layer: POS, Word: word, Tags: tags})
		}
	}
}

// readTagChoices takes for a tag whatever is well known, or stands alone somewhere in the file.
func (f *File) readTagChoices() {
	alone := map[string]bool{}
	for _, s := range f.Sentences {
		for _, tag := range s.POS {
			alone[tag] = true
		}
	}
	for i := range f.Sentences {
		f.Sentences[i].ReadTagChoices(func(tag string) bool { return alone[tag] || universalTags[tag] || pennTags[tag] })
	}
}

// isSpanChoice reports whether a field is span tags with bars between them.
func isSpanChoice(field string) bool {
	if !strings.Contains(field, "|") {
		return false
	}
	tags := strings.Split(field, "|")
	return count(tags, isSpanTag) == len(tags)
}

// spanChoices lists the choices among a column's tags, which are as the file has them.
func (c *columnSyntax) spanChoices(column int, fields []string) (choices []Choice) {
	for word, field := range fields {
		if !isSpanChoice(field) {
			continue
		}
		choice := Choice{Layer: Task(c.columns[column]), Word: word}
		for tag := range strings.SplitSeq(field, "|") {
			tag, _ = c.labels.standard(tag)
			choice.Tags = append(choice.Tags, tag)
			if tag[0] == 'I' && c.notations[column].scheme == IOB1 { // There it may also begin a span.
				choice.Tags = append(choice.Tags, "B"+tag[1:])
			}
		}
		choices = append(choices, choice)
	}
	return choices
}

// headsOf reads a HEAD field: a number, a choice such as 2|5, or _ or ? for none. It is false of anything else.
func headsOf(field string) (heads []int, ok bool) {
	if field == Unannotated || field == unsure {
		return nil, true
	}
	for number := range strings.SplitSeq(field, "|") {
		if !isNumber(number) {
			return nil, false
		}
		head, _ := strconv.Atoi(number)
		heads = append(heads, head)
	}
	return heads, true
}

func isHeadField(field string) bool {
	if isNumber(field) {
		return true
	}
	_, ok := headsOf(field)
	return ok
}

// headField writes the head of a word, counted from 0.
func (s Sentence) headField(word int) string {
	if s.Heads[word] != UnknownHead {
		return strconv.Itoa(s.Heads[word])
	}
	var numbers []string
	for _, head := range s.ChoiceAt(Dependency, word).Heads {
		numbers = append(numbers, strconv.Itoa(head))
	}
	if numbers == nil {
		return Unannotated
	}
	return strings.Join(numbers, "|")
}
