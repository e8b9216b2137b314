// Package result holds what training and prediction produce, as plain data: a run, its learning curve,
// an analysed sentence, a table. Models fill these values, package view draws them, and their JSON forms
// are what the command line prints and the store keeps.
package result

import (
	"time"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/metric"
)

// FormatVersion is the version of the JSON forms of Run and Table.
const FormatVersion = 1

// A Run records one training run: all that is needed to repeat it, and what it scored.
type Run struct {
	FormatVersion int `json:"format_version"`

	Name     string      `json:"name"` // for a legend, such as "bilstm SLL"
	Preset   string      `json:"preset"`
	Profile  string      `json:"profile"`
	Seed     uint64      `json:"seed"`
	Settings []Setting   `json:"settings"`
	Task     corpus.Task `json:"task"`

	Recipe    Part             `json:"recipe,omitzero"`    // the whole tree of parts; runs of the first release have only Settings
	Tokeniser corpus.Tokeniser `json:"tokeniser,omitzero"` // how the training corpus was split into words

	Corpus    string `json:"corpus"`
	Synthetic bool   `json:"synthetic"`
	DataHash  string `json:"data_hash"`

	Device   string `json:"device"`   // "cpu" or "cuda"
	Hardware string `json:"hardware"` // the processor and the number of cores
	Threads  int    `json:"threads"`  // that XLA could use
	Commit   string `json:"commit,omitzero"`

	Dev        metric.Scores `json:"dev,omitzero"`         // of the epoch that was kept
	Test       metric.Scores `json:"test,omitzero"`        // zero without a test set
	TestCounts metric.Tally  `json:"test_counts,omitzero"` // sentence by sentence, for significance tests
	Untagged   Untagged      `json:"untagged,omitzero"`    // of a model that reads given parts of speech
	Diagnosis  Diagnosis     `json:"diagnosis,omitzero"`   // of the test set, in the tables that show it
	Attachment float64       `json:"attachment,omitzero"`  // likewise: a constituency parser's UAS under head rules
	Curve      []Point       `json:"curve"`
	BestEpoch  int           `json:"best_epoch"`
	Parameters int           `json:"parameters"`

	Started              time.Time `json:"started,omitzero"`   // once the corpus was loaded; for a resumed run, the last time
	TrainTokensPerSecond float64   `json:"train_tokens_per_s"` // over the steps, compiling included, scoring not
	FirstStepSeconds     float64   `json:"first_step_seconds"` // from Started to the end of the first step
	Seconds              float64   `json:"seconds"`
	ProcessorSeconds     float64   `json:"processor_seconds,omitzero"` // that the process computed meanwhile; 0 for a resumed run

	Notes []string `json:"notes,omitzero"` // such as which vectors were used, and how many words they covered

	Mistakes []Mistake `json:"mistakes,omitzero"` // a few short dev sentences, if the corpus's licence lets them be quoted
}

// Untagged are a run's scores when the model must guess the parts of speech, as it does on plain text.
type Untagged struct {
	Dev  metric.Scores `json:"dev,omitzero"`
	Test metric.Scores `json:"test,omitzero"`
}

// A Mistake is a sentence that a model gets wrong. Both sides hold the words, and the layer of the run's task.
type Mistake struct {
	Gold      corpus.Sentence `json:"gold"`
	Predicted corpus.Sentence `json:"predicted"`
}

// Duration is the run's time in seconds, less any that a one-thread run spent waiting for a busy machine.
func (r Run) Duration() float64 {
	if r.Threads == 1 && r.ProcessorSeconds > 0 {
		return min(r.ProcessorSeconds, r.Seconds)
	}
	return r.Seconds
}

// A Diagnosis is what a task's main score hides. Its figures are percentages.
type Diagnosis struct {
	Whole   float64 `json:"whole"`   // of the sentences are right in every part
	Illegal float64 `json:"illegal"` // of the sentences have tags that break their scheme, or heads that are no tree

	// CalibrationError is the mean gap between the probability of a predicted tag, span or arc and the share of
	// such parts that are right, over ten bins of probability. It is 0 if the model has no probabilities.
	CalibrationError float64 `json:"calibration_error,omitzero"`
}

// A Setting is one choice of a preset, as --set spells it.
type Setting struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// String is key=value.
func (s Setting) String() string { return s.Key + "=" + s.Value }

// A Point on a learning curve is the state of a run after an epoch.
type Point struct {
	Epoch   int     `json:"epoch"` // from 1
	Seconds float64 `json:"seconds"`
	Loss    float64 `json:"loss"` // the epoch's mean training loss a token
	Dev     float64 `json:"dev"`  // the task's main score
}
