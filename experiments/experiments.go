// Package experiments defines the results tables.
//
// Each is one file: its rows, the published figures, and the preset and settings behind each of ours.
// Package study shows a table with its recorded figures, and runs it.
package experiments

import (
	"fmt"
	"strings"

	"github.com/trellis/trellis/lib/study"
)

// Tables lists the tables, in the order of the lessons.
func Tables() []study.Table {
	return []study.Table{wllVsSLL(), taggers(), collobert(), windowVsSentence(), ner(), segmentation(), srl(),
		dependency(), arcLosses(), transitionModels(), beam(), constituency(), jointModelling(), eightLanguages(), localVsGlobal(),
		pretrained(), transformers()}
}

// Find returns the table of that name, or an error that lists the names.
func Find(name string) (study.Table, error) {
	var names []string
	for _, t := range Tables() {
		if t.Name == name {
			return t, nil
		}
		names = append(names, t.Name)
	}
	return study.Table{}, fmt.Errorf("there is no table %q; the tables are %s", name, strings.Join(names, ", "))
}
