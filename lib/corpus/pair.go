package corpus

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Pair is the gold and predicted annotation of the same sentences.
type Pair struct {
	Task                        Task
	Gold, Predicted             []Sentence
	GoldTags, PredictedTags     [][]string // for chunks and entities: the tags, ill-formed ones too, with the letters BIESO
	GoldMarkup, PredictedMarkup []Markup   // one a sentence, for dependencies and phrase trees
	Scheme                      Scheme     // of the gold tags
	Notes                       []string
}

// Markup is what a file holds beside a [Sentence], and only the official scorers look at.
type Markup struct {
	Lemmas, Features []string // CoNLL-U's, one a word
	Multiword        []Span   // CoNLL-U's multiword tokens, each labelled with its form
	Outer            string   // the outer bracket that was read as TOP, such as ROOT; "()" if it has no label; "" for TOP or none
}

// A side is one file of a pair.
type side struct {
	*File
	places []string // file and line of each sentence
	tags   [][]string
	markup []Markup
}

func (s *side) visit(r *Record) {
	s.places, s.tags = append(s.places, fmt.Sprintf("%s:%d", r.Path, r.Line)), append(s.tags, slices.Clone(r.tags))
	s.markup = append(s.markup, r.markup)
}

// ReadPair reads what is to be scored. In a predicted column file the last column of the task's kind counts.
// If predicted is "", the last two such columns of gold are compared.
//
// Both files must have the same words, but for two cases that the official scorers allow. Dependencies need only the same
// characters. Phrase trees need only be as many, and a predicted one without words is an empty Sentence.
func ReadPair(gold, predicted string, options Options) (p *Pair, err error) {
	labels := newLabelBook()
	if predicted == "" {
		p, err = readSideBySide(gold, options, labels)
	} else {
		p, err = readTwo(gold, predicted, options, labels)
	}
	if err != nil {
		return nil, err
	}
	p.completeTags()
	p.Notes = append(p.Notes, said(labels.note())...)
	return p, nil
}

func readSideBySide(path string, options Options, labels *labelBook) (*Pair, error) {
	p := &Pair{}
	file, err := readFile(path, options, asBoth, labels, func(r *Record) {
		p.Gold, p.GoldTags = append(p.Gold, r.gold), append(p.GoldTags, slices.Clone(r.goldTags))
		p.PredictedTags = append(p.PredictedTags, slices.Clone(r.tags))
	})
	if err != nil {
		return nil, err
	}
	if file.Format != Columns {
		return nil, fmt.Errorf("%s is in the format %s, which holds one annotation: give a gold and a predicted file", file.name, file.Format)
	}
	p.Task, p.Predicted, p.Scheme, p.Notes = file.Task, file.Sentences, file.Scheme, file.Notes
	return p, nil
}

func readTwo(goldPath, predictedPath string, options Options, labels *labelBook) (_ *Pair, err error) {
	var gold, predicted side
	switch gold.File, err = readFile(goldPath, options, asGold, labels, gold.visit); {
	case err != nil:
		return nil, err
	case gold.Task == "":
		return nil, fmt.Errorf("%s has no annotation to score: name the task with --task, or the columns with --columns", gold.name)
	case gold.doubt != "":
		return nil, fmt.Errorf("%s: %s: say which is the gold with --columns", gold.name, gold.doubt)
	}
	hints := said(
		noteIf(options.Task == "" && gold.Sentences[0].Heads != nil, "the task is pos; --task dependency scores the arcs"),
		noteIf(options.Encoding != "" && options.PredictedEncoding == "", "both files are read as %s; for what predict wrote, pass --pred-encoding utf-8", options.Encoding),
	)
	options.Task, options.Encoding = gold.Task, cmp.Or(options.PredictedEncoding, options.Encoding)
	if predicted.File, err = readFile(predictedPath, options, asPrediction, labels, predicted.visit); err != nil {
		return nil, err
	}
	if err := pairUp(&gold, &predicted); err != nil {
		return nil, fmt.Errorf("%w%s", err, noteIf(len(hints) > 0, "; %s", strings.Join(hints, "; ")))
	}
	return &Pair{
		Task: gold.Task, Gold: gold.Sentences, Predicted: predicted.Sentences, GoldTags: gold.tags, PredictedTags: predicted.tags,
		GoldMarkup: gold.markup, PredictedMarkup: predicted.markup, Scheme: gold.Scheme, Notes: slices.Concat(gold.Notes, predicted.Notes, hints),
	}, nil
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
