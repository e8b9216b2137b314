package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/lib/archive"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/train"
)

// The files of a run's folder.
const (
	modelFile      = "model.zip"
	resultFile     = "result.json"
	checkpointFile = "checkpoint.zip"
	vectorsFile    = "vectors.txt"
)

// A header is what a model file holds besides vocabularies and weights.
type header struct {
	Identity string     `json:"identity"`
	Code     string     `json:"code,omitzero"` // the hash of the user's own parts
	Run      result.Run `json:"run"`
	Unscored bool       `json:"unscored,omitzero"` // the model is whole, but Run still lacks its dev and test scores
}

// Open reopens the model in a run's folder.
func Open(dir string) (*model.Model, error) {
	path := filepath.Join(dir, modelFile)
	if filepath.Ext(dir) == ".zip" {
		path = dir
	}
	h, state, err := archive.Read[header](path)
	if errors.Is(err, fs.ErrNotExist) {
		if exists(filepath.Join(dir, checkpointFile)) {
			return nil, fmt.Errorf("the run in %s is unfinished: repeat its command with --resume", dir)
		}
		return nil, fmt.Errorf("%s holds no model: give the folder that 'trellis train --out' wrote", dir)
	}
	if err != nil {
		return nil, err
	}
	m, err := open(h.Run, state)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

func open(run result.Run, state train.State) (*model.Model, error) {
	recipeOf := model.RecipeOf
	if run.Recipe.Parts == nil {
		recipeOf = recipeOfVersion1
	}
	recipe, err := recipeOf(run)
	if err != nil {
		return nil, err
	}
	return recipe.Reopen(run, state)
}

// ReadRun reads the record in a run's folder.
func ReadRun(dir string) (run result.Run, err error) {
	path := filepath.Join(dir, resultFile)
	content, err := os.ReadFile(path)
	if err != nil {
		return run, fmt.Errorf("%s holds no finished run: %w", dir, err)
	}
	err = json.Unmarshal(content, &run)
	if run.FormatVersion > result.FormatVersion {
		return run, fmt.Errorf("%s has format version %d, and this Trellis reads up to %d: upgrade Trellis", path, run.FormatVersion, result.FormatVersion)
	}
	if err != nil {
		return run, fmt.Errorf("%s is %w: %w", path, archive.ErrDamaged, err)
	}
	if run.FormatVersion == 0 {
		return run, fmt.Errorf("%s is not the record of a Trellis run", path)
	}
	return run, nil
}

func writeRun(dir string, run result.Run) error {
	content, err := json.MarshalIndent(run, "", "  ")
	if err != nil {
		return err
	}
	return cache.WriteBytes(filepath.Join(dir, resultFile), append(content, '\n'))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// remove deletes those of a folder's files that exist.
func remove(dir string, files ...string) error {
	for _, file := range files {
		if err := os.Remove(filepath.Join(dir, file)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
