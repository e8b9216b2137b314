package store

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/trellis/trellis"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/result"
)

// Keep saves a model that was not trained here, such as one from tagger.Import, in a folder that holds no run.
func Keep(ctx context.Context, dir string, m *model.Model, log io.Writer) error {
	j := &job{dir: dir, log: log}
	unlock, err := j.claim(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if slices.ContainsFunc([]string{j.path(modelFile), j.path(resultFile), j.path(checkpointFile)}, exists) {
		return fmt.Errorf("%s already holds a run: choose another folder", dir)
	}
	state, err := m.State()
	if err != nil {
		return err
	}
	m.Run.FormatVersion = result.FormatVersion
	m.Run.Commit = trellis.Commit()
	if err := writeModel(dir, header{Identity: "imported", Run: m.Run}, state); err != nil {
		return err
	}
	return writeRun(dir, m.Run)
}
