package metric

import (
	"encoding/json"
	"fmt"
)

// A Measure is the figure that ranks the models of a task.
type Measure string

// The measures, as tables name them.
const (
	Accuracy Measure = "accuracy"
	F1       Measure = "F1"
	LAS      Measure = "LAS"
)

// Scores are percentages. Measure says which fields hold one: Accuracy alone; Precision, Recall and F1; or UAS and LAS.
// The JSON form has those fields only.
type Scores struct {
	Measure               Measure
	Accuracy              float64
	Precision, Recall, F1 float64
	UAS, LAS              float64
}

// Main is the score that Measure names.
func (s Scores) Main() float64 {
	switch s.Measure {
	case F1:
		return s.F1
	case LAS:
		return s.LAS
	default:
		return s.Accuracy
	}
}

func (s Scores) String() string {
	switch s.Measure {
	case F1:
		return fmt.Sprintf("F1 %.2f (precision %.2f, recall %.2f)", s.F1, s.Precision, s.Recall)
	case LAS:
		return fmt.Sprintf("LAS %.2f (UAS %.2f)", s.LAS, s.UAS)
	default:
		return fmt.Sprintf("accuracy %.2f", s.Accuracy)
	}
}

type scoresJSON struct {
	Accuracy  *float64 `json:"accuracy,omitempty"`
	Precision *float64 `json:"precision,omitempty"`
	Recall    *float64 `json:"recall,omitempty"`
	F1        *float64 `json:"f1,omitempty"`
	UAS       *float64 `json:"uas,omitempty"`
	LAS       *float64 `json:"las,omitempty"`
}

// MarshalJSON writes the fields of s.Measure, zeros included.
func (s Scores) MarshalJSON() ([]byte, error) {
	switch s.Measure {
	case F1:
		return json.Marshal(scoresJSON{Precision: &s.Precision, Recall: &s.Recall, F1: &s.F1})
	case LAS:
		return json.Marshal(scoresJSON{UAS: &s.UAS, LAS: &s.LAS})
	default:
		return json.Marshal(scoresJSON{Accuracy: &s.Accuracy})
	}
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (s *Scores) UnmarshalJSON(text []byte) error {
	var in scoresJSON
	if err := json.Unmarshal(text, &in); err != nil {
		return err
	}
	switch {
	case in.Precision != nil && in.Recall != nil && in.F1 != nil:
		*s = Scores{Measure: F1, Precision: *in.Precision, Recall: *in.Recall, F1: *in.F1}
	case in.UAS != nil && in.LAS != nil:
		*s = Scores{Measure: LAS, UAS: *in.UAS, LAS: *in.LAS}
	case in.Accuracy != nil:
		*s = Scores{Measure: Accuracy, Accuracy: *in.Accuracy}
	default:
		return fmt.Errorf("no task has the scores %s", text)
	}
	return nil
}
