package corpus

import (
	"slices"
	"strings"
)

// miscKeys name the attributes of the MISC field that hold span tags.
var miscKeys = map[Task]string{Chunk: "Chunk=", NER: "NER="}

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
		if tags != nil {
			r.Sentence.setSpans(task, tags)
		}
	}
	return nil
}

func withAttribute(misc, key, value string) string {
	others := slices.DeleteFunc(strings.Split(misc, "|"), func(attribute string) bool {
		return isBlankField(attribute) || strings.HasPrefix(attribute, key)
	})
	return strings.Join(append(others, key+value), "|")
}
