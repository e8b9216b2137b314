package corpus

import (
	"cmp"
	"fmt"
	"slices"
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
	tags   map[Task][][]string // a column file's chunk and entity tags, one list a sentence
	markup []Markup
}

func readSide(path string, options Options, why purpose, labels *labelBook) (_ *side, err error) {
	s := &side{tags: map[Task][][]string{}}
	s.File, err = readFile(path, options, why, labels, func(r *Record) {
		for _, task := range []Task{Chunk, NER} {
			s.tags[task] = append(s.tags[task], slices.Clone(r.tags[task]))
		}
		s.markup = append(s.markup, r.markup)
	})
	return s, err
}

// ReadPair reads what is to be scored: anything that predict writes, of which --k and --json give their best answer.
// Unless options name the task, it is the one that the predicted file has answered. In a column file that is the last
// column's. If predicted is "", that column of gold is compared with the earlier one of its kind.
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
	p.Notes = append(p.Notes, said(labels.note())...)
	return p, nil
}

func readSideBySide(path string, options Options, labels *labelBook) (*Pair, error) {
	p := &Pair{}
	file, err := readFile(path, options, asBoth, labels, func(r *Record) {
		p.Gold = append(p.Gold, r.gold)
		if c, ok := r.syntax.(*columnSyntax); ok && isSpanTask(c.task) {
			p.GoldTags = append(p.GoldTags, slices.Clone(r.goldTags))
			p.PredictedTags = append(p.PredictedTags, slices.Clone(r.tags[c.task]))
		}
	})
	if err != nil {
		return nil, err
	}
	if file.Format != Columns {
		return nil, fmt.Errorf("%s is in the format %s, which holds one annotation: give a gold and a predicted file", file.name, file.Format)
	}
	p.Task, p.Predicted, p.Scheme = file.Task, file.Sentences, file.Scheme
	file.Sentences = p.Gold
	err = file.check(options)
	p.Notes = file.Notes
	return p, err
}

func readTwo(goldPath, predictedPath string, options Options, labels *labelBook) (*Pair, error) {
	gold, err := readSide(goldPath, options, asGold, labels)
	if err != nil {
		return nil, err
	}
	if gold.Task == "" {
		return nil, fmt.Errorf("%s has no annotation to score: name the task with --task, or the columns with --columns", gold.name)
	}
	encodingHint := noteIf(options.Encoding != "" && options.PredictedEncoding == "",
		"both files are read as %s; for what predict wrote, pass --pred-encoding utf-8", options.Encoding)
	options.Encoding = cmp.Or(options.PredictedEncoding, options.Encoding)
	predicted, err := readSide(predictedPath, options, asPrediction, labels)
	if err != nil {
		return nil, err
	}
	if err := settleTask(gold, predicted, options); err != nil {
		return nil, err
	}
	if err := pairUp(gold, predicted); err != nil {
		return nil, fmt.Errorf("%w%s", err, noteIf(encodingHint != "", "; %s", encodingHint))
	}
	p := &Pair{
		Task: gold.Task, Gold: gold.Sentences, Predicted: predicted.Sentences, GoldMarkup: gold.markup, PredictedMarkup: predicted.markup,
		Notes: slices.Concat(gold.Notes, predicted.Notes, said(encodingHint)),
	}
	if isSpanTask(p.Task) {
		p.setTags(gold.tags[p.Task], predicted.tags[p.Task])
	}
	return p, nil
}

// setTags takes the tags that the files have, and writes the others from their spans in the gold's scheme.
// It also rewrites a prediction that keeps to another scheme, but for IOB1, which is what broken IOB2 looks like.
func (p *Pair) setTags(gold, predicted [][]string) {
	p.Scheme = schemeOf(slices.Concat(gold...))
	other := schemeOf(slices.Concat(predicted...))
	convert := other != IOB1 && keepsTo(other, predicted) && !keepsTo(p.Scheme, predicted)
	if convert {
		p.Notes = append(p.Notes, fmt.Sprintf("the prediction's %s tags are compared as %s, the gold's scheme", other, p.Scheme))
	}
	for i := range p.Gold {
		if gold[i] == nil {
			gold[i] = p.Gold[i].spanTags(p.Task, p.Scheme)
		}
		if predicted[i] == nil || convert {
			predicted[i] = p.Scheme.Tags(p.Predicted[i].Spans(p.Task), len(p.Gold[i].Words))
		}
	}
	p.GoldTags = gold
	p.PredictedTags = predicted
}

func keepsTo(scheme Scheme, sentences [][]string) bool {
	return !slices.ContainsFunc(sentences, func(tags []string) bool {
		_, illFormed := scheme.Strict(tags)
		return illFormed > 0
	})
}
