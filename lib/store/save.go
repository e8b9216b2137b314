package store

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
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

// checkExport fails if the file that m exports would replace anything but the export of the folder's own model.
func checkExport(dir string, m model.Model) error {
	exporter, ok := m.(model.Exporter)
	if !ok {
		return nil
	}
	name, _ := exporter.Export()
	path := filepath.Join(dir, name)
	if !exists(path) {
		return nil
	}
	if saved, err := Open(dir); err == nil && exported(saved, path) {
		return nil
	}
	return output.Foreign(path)
}

// exported reports whether the file at path is exactly what m exports.
func exported(m model.Model, path string) bool {
	exporter, ok := m.(model.Exporter)
	if !ok {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	found, wanted := sha256.New(), sha256.New()
	if _, err := io.Copy(found, file); err != nil {
		return false
	}
	_, write := exporter.Export()
	return write(wanted) == nil && bytes.Equal(found.Sum(nil), wanted.Sum(nil))
}

func writeExport(dir string, m model.Model) error {
	exporter, ok := m.(model.Exporter)
	if !ok {
		return nil
	}
	name, write := exporter.Export()
	path := filepath.Join(dir, name)
	if exists(path) && !exported(m, path) {
		return output.Foreign(path)
	}
	if err := cache.Write(path, write); err != nil {
		return fmt.Errorf("saving %s: %w", name, err)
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
func replaceModel(dir string, h header, m model.Model, state train.State) error {
	stale := []string{resultFile, checkpointFile}
	if exporter, ok := m.(model.Exporter); ok && checkExport(dir, m) == nil {
		name, _ := exporter.Export()
		stale = append([]string{name}, stale...)
	}
	if err := writeModel(dir, h, state); err != nil {
		return err
	}
	return remove(dir, stale...)
}
