// Package experiments defines the results tables, and runs them.
//
// A [Table] is one file of this package: its rows, the published figures, and the preset and settings behind each of
// ours. [Table.Show] adds the recorded figures, and [Runner.Run] trains what the user's store lacks. Runs go through
// the store, so tables share them and an interrupted table resumes.
package experiments

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
)

// A Table is the plan of a results table.
type Table struct {
	Name, Title string

	source  string
	columns []column
	rows    []row
	claims  []claim
	notes   []string
	paired  bool // see result.Table
}

// A column is one task on one corpus.
type column struct {
	name        string
	corpus      string
	task        corpus.Task
	publishedOn string // the corpus of the published figures, if they are not on ours
	licensed    string // the name under which an owner of that corpus can supply it
	folder      string // where the owner's copy is, in the column that --corpus adds
	unlabelled  bool   // it shows the UAS of a parser, not its LAS or F1
	every       int    // if not 0, only every so-manyth training sentence is used
}

// A row is one model, with a cell for each column.
type row struct {
	name, label string
	cells       []cell
}

type cell struct {
	published float64 // 0 if there is none
	trial             // the zero value if we have no run
}

// A trial is a preset with settings, and how many seeds it is run with.
type trial struct {
	preset   string
	settings string // separated by spaces
	seeds    int
}

func run(seeds int, preset string, settings ...string) trial {
	return trial{preset, strings.Join(strings.Fields(strings.Join(settings, " ")), " "), seeds}
}

// then is the trial's model as it was trained, but decoded with other settings.
func (t trial) then(settings string) trial {
	return run(t.seeds, t.preset, t.settings, "then", settings)
}

// Among the settings for decoding, these ask for more of the run's record.
const (
	diagnose = "diagnose" // its Diagnosis
	attach   = "attach"   // its Attachment
)

func isMeasurement(word string) bool { return word == diagnose || word == attach }

// phases splits a trial's settings into those of training and those of decoding.
func phases(settings string) (training, decoding []string) {
	all := strings.Fields(settings)
	if i := slices.Index(all, "then"); i >= 0 {
		return all[:i:i], all[i+1:]
	}
	return all, nil
}

// A claim says that one row beats another in a column.
type claim struct{ text, column, better, worse string }

// Tables lists the tables, in the order of the lessons.
func Tables() []Table {
	return []Table{wllVsSLL(), taggers(), collobert(), windowVsSentence(), ner(), segmentation(), srl(),
		dependency(), arcLosses(), transitionModels(), beam(), constituency(), jointModelling(), eightLanguages(), localVsGlobal()}
}

// Find returns the table of that name, or an error that lists the names.
func Find(name string) (Table, error) {
	var names []string
	for _, t := range Tables() {
		if t.Name == name {
			return t, nil
		}
		names = append(names, t.Name)
	}
	return Table{}, fmt.Errorf("there is no table %q; the tables are %s", name, strings.Join(names, ", "))
}

// Only is the table with just the named rows, and the claims about them.
func (t Table) Only(rows []string) (Table, error) {
	var names []string
	for _, r := range t.rows {
		names = append(names, r.name)
	}
	for _, name := range rows {
		if !slices.Contains(names, name) {
			return t, fmt.Errorf("the table %s has no row %q; its rows are %s", t.Name, name, strings.Join(names, ", "))
		}
	}
	t.rows = slices.DeleteFunc(slices.Clone(t.rows), func(r row) bool { return !slices.Contains(rows, r.name) })
	return t, nil
}

// On is the table with just the columns of the named tasks.
func (t Table) On(tasks []corpus.Task) (Table, error) {
	kept := t.keep(func(c column) bool { return slices.Contains(tasks, c.task) })
	if len(kept.columns) == 0 {
		return t, fmt.Errorf("the table %s has no column for %v", t.Name, tasks)
	}
	return kept, nil
}

// Under is the table with just the columns that have these headings.
func (t Table) Under(headings []string) (Table, error) {
	var all []string
	for _, c := range t.columns {
		all = append(all, c.name)
	}
	for _, heading := range headings {
		if !slices.Contains(all, heading) {
			return t, fmt.Errorf("the table %s has no column %q; its columns are %q", t.Name, heading, slices.Compact(all))
		}
	}
	return t.keep(func(c column) bool { return slices.Contains(headings, c.name) }), nil
}

func (t Table) keep(wanted func(column) bool) Table {
	all := t
	t.columns, t.rows = nil, slices.Clone(t.rows)
	for r := range t.rows {
		t.rows[r].cells = nil
	}
	for c, col := range all.columns {
		if wanted(col) {
			t.columns = append(t.columns, col)
			for r := range t.rows {
				t.rows[r].cells = append(t.rows[r].cells, all.rows[r].cells[c])
			}
		}
	}
	return t
}

// WithCorpus adds the like-for-like columns for an owner of a licensed corpus, whose copy is in that folder.
func (t Table) WithCorpus(name, folder string) (Table, error) {
	before := t
	t.columns, t.rows, t.claims = slices.Clone(t.columns), slices.Clone(t.rows), slices.Clone(t.claims)
	for c, standIn := range before.columns {
		if standIn.licensed != name {
			continue
		}
		own := column{name: standIn.name + " on " + standIn.publishedOn, corpus: name, task: standIn.task, folder: folder, unlabelled: standIn.unlabelled}
		t.columns = append(t.columns, own)
		for r, row := range t.rows {
			cell := row.cells[c]
			if own.task == corpus.Dependency && cell.preset != "" { // as the papers score
				cell.trial = run(cell.seeds, cell.preset, "skip-punctuation=true", cell.settings)
			}
			t.rows[r].cells = append(slices.Clone(row.cells), cell)
		}
		for _, claim := range before.claims {
			if claim.column == standIn.name {
				claim.column = own.name
				t.claims = append(t.claims, claim)
			}
		}
	}
	if len(t.columns) == len(before.columns) {
		return t, fmt.Errorf("the table %s has no column for a corpus %q", t.Name, name)
	}
	return t, nil
}
