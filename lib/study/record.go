package study

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/reports"
)

// A report is the file of one table's recorded runs. The rest of the table is in its plan.
type report struct {
	FormatVersion int     `json:"format_version"`
	Table         string  `json:"table"`
	Entries       []entry `json:"entries"`
}

// An entry is the runs of one cell. A run that several tables show is recorded in the first of them.
type entry struct {
	Preset   string       `json:"preset"`
	Settings string       `json:"settings"` // those that the table changes
	Corpus   string       `json:"corpus"`
	Task     corpus.Task  `json:"task"`
	Runs     []result.Run `json:"runs"`
}

// Recorded gives the figures that the project has recorded.
func Recorded() (Figures, error) { return readRecorded(reports.Files) }

// readRecorded gathers the figures of all the reports in a folder. The benchmark's, which has no entries, adds none.
func readRecorded(folder fs.FS) (Figures, error) {
	recorded := Figures{}
	files, err := fs.Glob(folder, "*.json")
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		content, err := fs.ReadFile(folder, file)
		var r report
		if err == nil {
			err = json.Unmarshal(content, &r)
		}
		if r.FormatVersion > result.FormatVersion {
			err = fmt.Errorf("format version %d is newer than this Trellis", r.FormatVersion)
		}
		if err != nil {
			return nil, fmt.Errorf("the report %s: %w", file, err)
		}
		for _, e := range r.Entries {
			recorded[Key{e.Preset, e.Settings, e.Corpus, e.Task}] = result.FigureOf(e.Runs...)
		}
	}
	return recorded, nil
}

// record adds a figure to the reports in a folder, in the place of any that measured the same.
func record(folder string, tables []Table, k Key, figure *result.Figure) error {
	lock, err := cache.Path("reports")
	if err != nil {
		return err
	}
	unlock, err := cache.Lock(lock)
	if err != nil {
		return err
	}
	defer unlock()
	recorded, err := readRecorded(os.DirFS(folder))
	if err != nil {
		return err
	}
	recorded[k] = figure
	for _, t := range tables {
		r, owns := report{FormatVersion: result.FormatVersion, Table: t.Name}, false
		for row := range t.Rows {
			for column := range t.Columns {
				if own := t.Key(row, column); recorded[own] != nil {
					r.Entries = append(r.Entries, entry{own.preset, own.settings, own.corpus, own.task, recorded[own].Runs})
					owns = owns || own == k
					delete(recorded, own)
				}
			}
		}
		if owns {
			return r.write(filepath.Join(folder, t.Name+".json"))
		}
	}
	return fmt.Errorf("no table has %s on %s, so it cannot be recorded", k.preset, k.corpus)
}

// write puts each entry on one line, which keeps the file small and a change to it local.
func (r report) write(path string) error {
	content, err := json.Marshal(r)
	if err != nil {
		return err
	}
	// A quotation mark inside a JSON string is escaped, so this matches only the start of an entry.
	content = bytes.ReplaceAll(content, []byte(`{"preset":`), []byte("\n"+`{"preset":`))
	return cache.WriteBytes(path, append(content, '\n'))
}
