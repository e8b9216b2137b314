package experiments

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/result"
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

// readRecorded gathers the figures of all the reports in a folder.
func readRecorded(folder fs.FS) (figures, error) {
	recorded := figures{}
	for _, t := range Tables() {
		content, err := fs.ReadFile(folder, t.Name+".json")
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		var r report
		if err == nil {
			err = json.Unmarshal(content, &r)
		}
		if r.FormatVersion > result.FormatVersion {
			err = fmt.Errorf("format version %d is newer than this Trellis", r.FormatVersion)
		}
		if err != nil {
			return nil, fmt.Errorf("the report %s.json: %w", t.Name, err)
		}
		for _, e := range r.Entries {
			recorded[key{e.Preset, e.Settings, e.Corpus, e.Task}] = summarise(e.Runs, mainScore)
		}
	}
	return recorded, nil
}

// record adds a figure to the reports in a folder, in the place of any that measured the same.
func record(folder string, k key, figure *result.Figure) error {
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
	for _, t := range Tables() {
		r, owns := report{FormatVersion: result.FormatVersion, Table: t.Name}, false
		for row := range t.rows {
			for column := range t.columns {
				if own := t.key(row, column); recorded[own] != nil {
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
