package result

import "github.com/trellis/trellis/lib/metric"

// A Table sets published figures beside ours.
type Table struct {
	FormatVersion int `json:"format_version"`

	Name     string   `json:"name"`    // such as "wll-vs-sll"
	Title    string   `json:"title"`   // the question that it answers
	Source   string   `json:"source"`  // where the published figures come from
	Columns  []Column `json:"columns"` // each row has one cell for each
	Rows     []Row    `json:"rows"`
	Paired   bool     `json:"paired,omitzero"` // it is about the change from each earlier row to the last
	Folds    int      `json:"folds,omitzero"`  // of cross-validation; a figure then has a run for each fold and seed
	Varies   []string `json:"varies,omitzero"` // the settings in which a column's rows differ; "preset" stands for a whole model
	Claims   []Claim  `json:"claims,omitzero"`
	Untested []string `json:"untested,omitzero"` // the claims that lack a recorded figure
	Notes    []string `json:"notes,omitzero"`    // departures from the papers, and the like
}

// A Column is one score on one corpus.
type Column struct {
	Name        string  `json:"name"`                  // such as "Chunks"
	Measure     string  `json:"measure"`               // such as "F1"
	Corpus      string  `json:"corpus"`                // the corpus of our figures
	Share       float64 `json:"share,omitzero"`        // of that corpus's training set, if only some was used
	Synthetic   bool    `json:"synthetic,omitzero"`    // that corpus is synthetic, and must be labelled so
	PublishedOn string  `json:"published_on,omitzero"` // the corpus of the published figures
	StandIn     bool    `json:"stand_in,omitzero"`     // the two differ, so their figures cannot be compared

	Shared []Setting `json:"shared,omitzero"` // what its rows have in common, but for those that are set apart
}

// A Row is one model.
type Row struct {
	Name  string `json:"name"`  // what --rows takes, such as "window-sll"
	Label string `json:"label"` // for a reader, such as "Window, SLL"
	Cells []Cell `json:"cells"`
}

// A Cell holds whichever figures exist for a row and a column.
type Cell struct {
	Published *float64 `json:"published,omitzero"`
	Recorded  *Figure  `json:"recorded,omitzero"` // ours, from the project's reports folder
	Yours     *Figure  `json:"yours,omitzero"`    // from the user's own store
	Plan      *Plan    `json:"plan,omitzero"`     // how those two are run, whether or not they have been

	// Apart says why its figures are not ranked with the rest of its column, as in "gold tags".
	Apart string `json:"apart,omitzero"`
}

// A Plan is how a cell's runs are made.
type Plan struct {
	Preset   string   `json:"preset"`
	Changes  []string `json:"changes,omitzero"`  // the settings that differ from the preset's, as key=value
	Decoding []string `json:"decoding,omitzero"` // those that change after training
	Command  string   `json:"command,omitzero"`  // that repeats the runs, at the standard profile
}

// A Figure sums up the test scores of runs that differ only in their seeds.
type Figure struct {
	Mean    float64 `json:"mean"`
	Spread  float64 `json:"spread"`  // the sample standard deviation; 0 for one run
	Seconds float64 `json:"seconds"` // the mean time of a run
	Runs    []Run   `json:"runs"`
}

// A Claim is a statement that one row beats another, and what their runs make of it.
type Claim struct {
	Text  string `json:"text"`  // such as "SLL beats WLL with the window network"
	Yours bool   `json:"yours"` // tested on the user's own runs, not the recorded ones
	metric.Gain

	Published *float64 `json:"published_gain,omitzero"` // if both rows have a published figure

	// Confounds are what else differs between the two rows, besides what the claim is about, as in "steps=6000 against 3000".
	Confounds []string `json:"confounds,omitzero"`
}
