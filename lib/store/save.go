package store

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/internal/output"
	"github.com/trellis/trellis/lib/archive"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/train"
)

// checkOwnFiles fails if a file that a run would replace is not of an earlier run.
func checkOwnFiles(dir string) error {
	for _, file := range []string{modelFile, checkpointFile} {
		if err := output.Archive.Check(filepath.Join(dir, file)); err != nil {
			return err
		}
	}
	if exists(filepath.Join(dir, modelFile)) { // The record beside a model is that model's, however damaged.
		return nil
	}
	return output.Run.Check(filepath.Join(dir, resultFile))
}

// checkExport fails if the vectors that m has learned would replace anything but those of the folder's own model.
func checkExport(dir string, m *model.Model) error {
	path := filepath.Join(dir, vectorsFile)
	if m.Vectors() == nil || !exists(path) {
		return nil
	}
	if saved, err := Open(dir); err == nil && exported(saved, path) {
		return nil
	}
	return output.Foreign(path)
}

// exported reports whether the file at path holds exactly the vectors of m.
func exported(m *model.Model, path string) bool {
	vectors := m.Vectors()
	found, err := os.ReadFile(path)
	var wanted bytes.Buffer
	return vectors != nil && err == nil && vectors.Write(&wanted) == nil && bytes.Equal(found, wanted.Bytes())
}

// writeExport saves a language model's vectors beside it, for other programs.
func writeExport(dir string, m *model.Model) error {
	vectors := m.Vectors()
	if vectors == nil {
		return nil
	}
	path := filepath.Join(dir, vectorsFile)
	if exists(path) && !exported(m, path) {
		return output.Foreign(path)
	}
	if err := cache.Write(path, vectors.Write); err != nil {
		return fmt.Errorf("saving %s: %w", vectorsFile, err)
	}
	return nil
}

func writeModel(dir string, h header, state train.State) error {
	if err := archive.Write(filepath.Join(dir, modelFile), h, state); err != nil {
		return fmt.Errorf("saving the model: %w", err)
	}
	return nil
}

// replaceModel saves a model that has just been trained. Only then does it delete the checkpoint, and what the folder
// holds of an earlier model.
func replaceModel(dir string, h header, m *model.Model, state train.State) error {
	stale := []string{resultFile, checkpointFile}
	if m.Vectors() != nil && checkExport(dir, m) == nil {
		stale = append([]string{vectorsFile}, stale...)
	}
	if err := writeModel(dir, h, state); err != nil {
		return err
	}
	return remove(dir, stale...)
}
