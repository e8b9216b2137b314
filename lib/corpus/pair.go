package corpus

import (
	"fmt"
	"slices"
	"strings"
)

// A Pair is the gold and predicted annotation of the same sentences.
type Pair struct {
	Task                    Task
	Gold, Predicted         []Sentence
	GoldTags, PredictedTags [][]string // for chunks and entities: the tags, ill-formed ones too, with the letters BIESO
	Scheme                  Scheme     // of the gold tags
	Notes                   []string
}

// ReadPair reads what is to be scored, and makes sure that both files have the same words. In a predicted column file
// the last column of the task's kind counts. If predicted is "", the last two such columns of gold are compared.
func ReadPair(gold, predicted string, options Options) (*Pair, error) {
	p, labels := &Pair{}, newLabelBook()
	type place struct {
		path string
		line int
	}
	var goldAt, predictedAt []place
	why := asGold
	if predicted == "" {
		why = asBoth
	}
	file, err := readFile(gold, options, why, labels, func(r *Record) {
		goldAt = append(goldAt, place{r.Path, r.Line})
		if why == asBoth {
			p.Gold, p.GoldTags, p.PredictedTags = append(p.Gold, r.gold), append(p.GoldTags, slices.Clone(r.goldTags)), append(p.PredictedTags, slices.Clone(r.tags))
		} else {
			p.GoldTags = append(p.GoldTags, slices.Clone(r.tags))
		}
	})
	if err != nil {
		return nil, err
	}
	p.Task, p.Scheme, p.Notes = file.Task, file.Scheme, file.Notes
	switch {
	case why == asBoth && file.Format != Columns:
		return nil, fmt.Errorf("%s is in the format %s, which holds one annotation: give a gold and a predicted file", file.name, file.Format)
	case why == asBoth:
		p.Predicted = file.Sentences
	case file.Task == "":
		return nil, fmt.Errorf("%s has no annotation to score: name the task with --task, or the columns with --columns", file.name)
	case file.doubt != "":
		return nil, fmt.Errorf("%s: %s: say which is the gold with --columns", file.name, file.doubt)
	default:
		options.Task = file.Task
		other, err := readFile(predicted, options, asPrediction, labels, func(r *Record) {
			predictedAt, p.PredictedTags = append(predictedAt, place{r.Path, r.Line}), append(p.PredictedTags, slices.Clone(r.tags))
		})
		if err != nil {
			return nil, err
		}
		p.Gold, p.Predicted, p.Notes = file.Sentences, other.Sentences, append(p.Notes, other.Notes...)
		for i := range min(len(p.Gold), len(p.Predicted)) {
			if difference := wordsDiffer(p.Task, p.Gold[i].Words, p.Predicted[i].Words); difference != "" {
				return nil, fmt.Errorf("%s:%d: sentence %d has %s (%s:%d)", predictedAt[i].path, predictedAt[i].line, i+1, difference, goldAt[i].path, goldAt[i].line)
			}
		}
		if len(p.Gold) != len(p.Predicted) {
			return nil, fmt.Errorf("%s has %d sentences but %s has %d", file.name, len(p.Gold), other.name, len(p.Predicted))
		}
	}
	p.completeTags()
	if note := labels.note(); note != "" {
		p.Notes = append(p.Notes, note)
	}
	return p, nil
}

// completeTags writes the tags of the sentences that came from no column file, and drops those of other tasks.
func (p *Pair) completeTags() {
	if p.Task != Chunk && p.Task != NER {
		p.GoldTags, p.PredictedTags = nil, nil
		return
	}
	for i, gold := range p.Gold {
		if p.GoldTags[i] == nil {
			p.GoldTags[i] = p.Scheme.Tags(gold.Spans(p.Task), len(gold.Words))
		}
		if p.PredictedTags[i] == nil {
			p.PredictedTags[i] = p.Scheme.Tags(p.Predicted[i].Spans(p.Task), len(gold.Words))
		}
	}
}

// wordsDiffer describes the first difference, or is empty. A file without words has "_", which matches any.
func wordsDiffer(task Task, gold, predicted []string) string {
	unit := "words"
	if task == Segment {
		gold, predicted, unit = Characters(gold...), Characters(predicted...), "characters"
	}
	if len(gold) != len(predicted) {
		return fmt.Sprintf("%d %s where the gold has %d", len(predicted), unit, len(gold))
	}
	for i, word := range gold {
		if other := predicted[i]; word != other && word != "_" && other != "_" && strings.TrimSpace(word+other) != "" {
			return fmt.Sprintf("%q where the gold has %q", other, word)
		}
	}
	return ""
}
