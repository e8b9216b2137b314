// Package study makes many runs, and compares them: the cells of a results table, or the points of a sweep.
//
// [Table.Show] gives a table with its recorded figures, [Runner.Run] trains what the user's store lacks of one, and
// [Runner.Sweep] does so for a grid of settings. [Runner.Compare] makes a table of a user's own [Experiment],
// and runs that. Runs go through the store, so tables share them and an interrupted
// table resumes. A [Dispatch] spreads them over processes, or over a Slurm cluster.
package study

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
)

// A Table is the plan of a results table.
type Table struct {
	Name, Title string

	Source  string
	Columns []Column
	Rows    []Row
	Claims  []Claim
	Notes   []string
	Paired  bool // see result.Table

	// The design: the keys of settings, separated by spaces. See [Table.Check].
	Varies string // those in which the rows of a column differ; "preset" stands for a whole model
	Shares string // those that they have in common, and that the page shows

	narrowed bool // some of its columns were left out

	// Of an Experiment.
	splits []*corpus.Corpus // its corpus, or that of each fold
}

// own reports whether the table is a user's experiment, which has no recorded figures.
func (t Table) own() bool { return t.splits != nil }

// folds is the number of runs that a cell has for each seed.
func (t Table) folds() int { return max(len(t.splits), 1) }

// A Column is one task on one corpus.
type Column struct {
	Name        string
	Corpus      string
	Task        corpus.Task
	PublishedOn string // the corpus of the published figures, if they are not on ours
	Licensed    string // the name under which an owner of that corpus can supply it
	Folder      string // where the owner's copy is, in the column that --corpus adds
	Unlabelled  bool   // it shows the UAS of a parser, not its LAS or F1
	Every       int    // if not 0, only every so-manyth training sentence is used

	share float64 // of the training sentences, in an Experiment; 0 for all
}

// A Row is one model, with a cell for each column.
type Row struct {
	Name, Label string
	Cells       []Cell
}

// A Cell is a published figure, and the runs of ours that go beside it.
type Cell struct {
	Published float64 // 0 if there is none
	Trial             // the zero value if we have no run

	// Apart says why the cell is not ranked with the rest of its column, as in "gold tags".
	Apart string

	exact []string // the settings of an Experiment's cell, whose values may hold spaces
}

// GoldTags is the reason for setting apart a cell that reads gold parts of speech.
const GoldTags = "gold tags"

// phases gives the cell's settings of training, and those of decoding.
func (c Cell) phases() (training, decoding []string) {
	if c.exact != nil {
		return slices.Clone(c.exact), nil
	}
	return phases(c.Settings)
}

// A Trial is a preset with settings, and how many seeds it is run with.
type Trial struct {
	Preset   string
	Settings string // separated by spaces
	Seeds    int
}

// Run is the trial of a preset with so many seeds. Each of the settings may hold several, separated by spaces.
func Run(seeds int, preset string, settings ...string) Trial {
	return Trial{preset, strings.Join(strings.Fields(strings.Join(settings, " ")), " "), seeds}
}

// Then is the trial's model as it was trained, but decoded with other settings.
func (t Trial) Then(settings string) Trial {
	return Run(t.Seeds, t.Preset, t.Settings, "then", settings)
}

// Among the settings for decoding, these ask for more of the run's record.
const (
	Diagnose = "diagnose" // its Diagnosis
	Attach   = "attach"   // its Attachment
)

func isMeasurement(word string) bool { return word == Diagnose || word == Attach }

// phases splits a trial's settings into those of training and those of decoding.
func phases(settings string) (training, decoding []string) {
	all := strings.Fields(settings)
	if i := slices.Index(all, "then"); i >= 0 {
		return all[:i:i], all[i+1:]
	}
	return all, nil
}

// A Claim says that one row beats another in a column.
type Claim struct {
	Text, Column, Better, Worse string

	// About has the keys of the settings that it credits with the gain, separated by spaces. Its table names any other difference.
	About string
}

// Only is the table with just the named rows, and the claims about them.
func (t Table) Only(rows []string) (Table, error) {
	var names []string
	for _, r := range t.Rows {
		names = append(names, r.Name)
	}
	for _, name := range rows {
		if !slices.Contains(names, name) {
			return t, fmt.Errorf("the table %s has no row %q; its rows are %s", t.Name, name, strings.Join(names, ", "))
		}
	}
	t.Rows = slices.DeleteFunc(slices.Clone(t.Rows), func(r Row) bool { return !slices.Contains(rows, r.Name) })
	return t, nil
}

// On is the table with just the columns of the named tasks.
func (t Table) On(tasks []corpus.Task) (Table, error) {
	kept := t.keep(func(c Column) bool { return slices.Contains(tasks, c.Task) })
	if len(kept.Columns) == 0 {
		return t, fmt.Errorf("the table %s has no column for %v", t.Name, tasks)
	}
	return kept, nil
}

// Under is the table with just the columns that have these headings.
func (t Table) Under(headings []string) (Table, error) {
	var all []string
	for _, c := range t.Columns {
		all = append(all, c.Name)
	}
	for _, heading := range headings {
		if !slices.Contains(all, heading) {
			return t, fmt.Errorf("the table %s has no column %q; its columns are %q", t.Name, heading, slices.Compact(all))
		}
	}
	return t.keep(func(c Column) bool { return slices.Contains(headings, c.Name) }), nil
}

func (t Table) keep(wanted func(Column) bool) Table {
	all := t
	t.narrowed = true
	t.Columns, t.Rows = nil, slices.Clone(t.Rows)
	for r := range t.Rows {
		t.Rows[r].Cells = nil
	}
	for c, col := range all.Columns {
		if wanted(col) {
			t.Columns = append(t.Columns, col)
			for r := range t.Rows {
				t.Rows[r].Cells = append(t.Rows[r].Cells, all.Rows[r].Cells[c])
			}
		}
	}
	return t
}

// WithCorpus adds the like-for-like columns for an owner of a licensed corpus, whose copy is in that folder.
func (t Table) WithCorpus(name, folder string) (Table, error) {
	before := t
	t.Columns, t.Rows, t.Claims = slices.Clone(t.Columns), slices.Clone(t.Rows), slices.Clone(t.Claims)
	for c, standIn := range before.Columns {
		if standIn.Licensed != name {
			continue
		}
		own := Column{Name: standIn.Name + " on " + standIn.PublishedOn, Corpus: name, Task: standIn.Task, Folder: folder, Unlabelled: standIn.Unlabelled}
		t.Columns = append(t.Columns, own)
		for r, row := range t.Rows {
			cell := row.Cells[c]
			if own.Task == corpus.Dependency && cell.Preset != "" { // as the papers score
				cell.Trial = Run(cell.Seeds, cell.Preset, "skip-punctuation=true", cell.Settings)
			}
			t.Rows[r].Cells = append(slices.Clone(row.Cells), cell)
		}
		for _, claim := range before.Claims {
			if claim.Column == standIn.Name {
				claim.Column = own.Name
				t.Claims = append(t.Claims, claim)
			}
		}
	}
	if len(t.Columns) == len(before.Columns) {
		return t, fmt.Errorf("the table %s has no column for a corpus %q", t.Name, name)
	}
	return t, nil
}
