package metric

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/trellis/trellis/lib/corpus"
)

// An Evaluation is all that there is to say about a gold file and its prediction.
// Its JSON form has the fields of Scores at the top level.
type Evaluation struct {
	Scores    Scores            `json:"-"`
	Report    string            `json:"-"` // what the task's official scorer prints, or else one line
	Task      corpus.Task       `json:"task"`
	Sentences int               `json:"sentences"`
	Tokens    int               `json:"tokens"`
	Mode      string            `json:"mode,omitzero"` // for chunks and entities: "conlleval" or "strict"
	Scheme    string            `json:"scheme,omitzero"`
	IllFormed *int              `json:"ill_formed,omitzero"` // see SpanReport
	Labels    map[string]Scores `json:"labels,omitzero"`
	Notes     []string          `json:"notes,omitzero"` // how the files were read and scored
}

// Evaluate scores a pair with its task's scorer. strict chooses [StrictEval] over [CoNLLEval] for chunks and entities.
func Evaluate(p *corpus.Pair, strict bool) (Evaluation, error) {
	tally, err := Compare(p.Task, p.Gold, p.Predicted)
	if err != nil {
		return Evaluation{}, err
	}
	e := Evaluation{Scores: tally.Scores(), Task: p.Task, Sentences: len(p.Gold), Notes: slices.Clone(p.Notes)}
	for _, s := range p.Gold {
		e.Tokens += len(s.Words)
	}
	e.Report = fmt.Sprintf("%s on %d sentences, %d tokens\n", e.Scores, e.Sentences, e.Tokens)
	switch p.Task {
	case corpus.Chunk, corpus.NER:
		err = e.addSpans(p, strict)
	case corpus.SRL:
		err = e.addRoles(p)
	case corpus.Dependency:
		e.Notes = append(e.Notes, "punctuation counts, and subtypes of relations do not")
	}
	return e, err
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
	e.Report, e.Labels = report.String(), labelScores(report.Labels)
	if report.Missing > 0 {
		e.Notes = append(e.Notes, fmt.Sprintf("gold predicates that the prediction lacks, whose arguments count as missed: %d", report.Missing))
	}
	if report.Unexpected > 0 {
		e.Notes = append(e.Notes, fmt.Sprintf("predicted predicates that the gold lacks, which the official scorer ignores: %d", report.Unexpected))
	}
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
