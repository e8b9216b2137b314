package metric

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
)

// An Evaluation is all that there is to say about a gold file and its prediction.
// Its JSON form has the fields of Scores at the top level.
type Evaluation struct {
	Scores      Scores            `json:"-"`
	Report      string            `json:"-"` // what the task's official scorer prints, or else one line
	Task        corpus.Task       `json:"task"`
	Sentences   int               `json:"sentences"`
	Tokens      int               `json:"tokens"`
	Unannotated int               `json:"unannotated,omitzero"` // gold words with no label, which are not scored
	Mode        string            `json:"mode,omitzero"`        // conlleval or strict; conll18 or no-punctuation; evalb or gold-tags
	Scheme      string            `json:"scheme,omitzero"`
	IllFormed   *int              `json:"ill_formed,omitzero"` // see SpanReport
	Labels      map[string]Scores `json:"labels,omitzero"`
	Metrics     map[string]Scores `json:"metrics,omitzero"` // the rows of conll18_ud_eval.py, named in small letters
	Punctuation *Punctuation      `json:"punctuation,omitzero"`
	Skipped     []Skipped         `json:"skipped,omitzero"`
	Notes       []string          `json:"notes,omitzero"` // how the files were read and scored
}

// Punctuation says what a score leaves out.
type Punctuation struct {
	Tags    []string `json:"tags"`
	Removed int      `json:"removed"` // gold words
}

// Options choose among the ways to score a task. The zero value is that of its official scorer.
type Options struct {
	Strict          bool     // chunks and entities: [StrictEval], not [CoNLLEval]
	SkipPunctuation bool     // dependencies: as in [Scorer]
	Counts          bool     // dependencies: report counts, not percentages
	ByGoldTags      bool     // phrase trees: count as [Scorer.Compare] does, not as EVALB
	Punctuation     []string // as in [Scorer]
}

// Evaluate scores a pair with its task's official scorer: conlleval, srl-eval.pl, conll18_ud_eval.py or EVALB.
func Evaluate(p *corpus.Pair, options Options) (Evaluation, error) {
	e := Evaluation{Task: p.Task, Sentences: len(p.Gold), Notes: slices.Clone(p.Notes)}
	for _, s := range p.Gold {
		e.Tokens += len(s.Words)
	}
	if p.Task != corpus.Dependency || hasRelations(p.Gold) {
		e.Unannotated = corpus.CountUnannotated(p.Task, p.Gold)
	}
	if e.Unannotated > 0 && e.Unannotated == e.Tokens {
		return e, fmt.Errorf("no gold word has a %s label, so there is nothing to score", p.Task)
	}
	var err error
	switch {
	case p.Task == corpus.Dependency:
		err = e.addArcs(p, options)
	case len(p.Gold) != len(p.Predicted):
		err = checkPairs(p.Task, p.Gold, p.Predicted)
	case p.Task == corpus.Constituency:
		err = e.addTrees(p, options)
	case p.Task == corpus.Chunk || p.Task == corpus.NER:
		err = e.addSpans(p, options.Strict)
	case p.Task == corpus.SRL:
		err = e.addRoles(p)
	default:
		var tally Tally
		tally, err = Compare(p.Task, p.Gold, p.Predicted)
		e.Scores = tally.Scores()
		e.Report = fmt.Sprintf("%s on %d sentences, %d tokens\n", e.Scores, e.Sentences, e.Tokens-e.Unannotated)
	}
	return e, err
}

func (e *Evaluation) note(when bool, format string, args ...any) {
	if when {
		e.Notes = append(e.Notes, fmt.Sprintf(format, args...))
	}
}

func (e *Evaluation) setPunctuation(tags []string, removed int) {
	e.Punctuation = &Punctuation{Tags: tags, Removed: removed}
	e.note(true, "punctuation is left out: %d of %d gold words, with the tags %s", removed, e.Tokens, cmp.Or(strings.Join(tags, " "), "(none)"))
	e.note(removed == 0, "no word was left out as punctuation: if the gold has some, name its tags with --punctuation")
}

func (e *Evaluation) addSpans(p *corpus.Pair, strict bool) error {
	score, fate := CoNLLEval, "repaired"
	if e.Mode = "conlleval"; strict {
		score, fate, e.Mode = StrictEval, "dropped", "strict"
	}
	report, err := score(p.Scheme, p.GoldTags, p.PredictedTags)
	e.Scores, e.Report, e.Labels = report.Overall.Scores(F1), report.String(), labelScores(report.Labels)
	e.Scheme, e.IllFormed = p.Scheme.String(), &report.IllFormed
	e.Notes = append(e.Notes, fmt.Sprintf("scored in %s mode; predicted spans that break %s and were %s: %d", e.Mode, e.Scheme, fate, report.IllFormed))
	return err
}

func (e *Evaluation) addRoles(p *corpus.Pair) error {
	report, err := SRLEval(p.Gold, p.Predicted)
	e.Scores, e.Report, e.Labels = report.Overall.Scores(F1), report.String(), labelScores(report.Labels)
	e.note(report.Missing > 0, "gold predicates that the prediction lacks, whose arguments count as missed: %d", report.Missing)
	e.note(report.Unexpected > 0, "predicted predicates that the gold lacks, which the official scorer ignores: %d", report.Unexpected)
	return err
}

func labelScores(labels map[string]Counts) map[string]Scores {
	scores := make(map[string]Scores, len(labels))
	for label, counts := range labels {
		scores[label] = counts.Scores(F1)
	}
	return scores
}

// MarshalJSON writes the scores and the other fields as one object.
func (e Evaluation) MarshalJSON() ([]byte, error) {
	type fields Evaluation // without this method
	scores, err := json.Marshal(e.Scores)
	if err != nil {
		return nil, err
	}
	rest, err := json.Marshal(fields(e))
	if err != nil {
		return nil, err
	}
	return slices.Concat(scores[:len(scores)-1], []byte(","), rest[1:]), nil
}
