package store

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/trellis/trellis/lib/archive"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/train"
)

// A checkpointHeader is what a checkpoint file holds besides its arrays, which are named weights/…, moments/… and best/….
type checkpointHeader struct {
	Identity string `json:"identity"`
	Code     string `json:"code,omitzero"` // sums up the source of the user's own parts
	// Run lets a later release, whose presets may differ, see what the identity sums up.
	Run result.Run `json:"run,omitzero"`
	train.Position
}

// sections gives the checkpoint's lists of arrays, each with the prefix of its names in the file.
func sections(c *train.Checkpoint) []section {
	return []section{{"weights/", &c.Weights}, {"moments/", &c.Moments}, {"best/", &c.Best}}
}

type section struct {
	prefix string
	arrays *[]train.Array
}

func writeCheckpoint(path string, h checkpointHeader, c train.Checkpoint) error {
	var state train.State
	for _, section := range sections(&c) {
		for _, array := range *section.arrays {
			array.Name = section.prefix + array.Name
			state.Arrays = append(state.Arrays, array)
		}
	}
	h.Position = c.Position
	if err := archive.Write(path, h, state); err != nil {
		return fmt.Errorf("saving the checkpoint: %w", err)
	}
	return nil
}

// readCheckpoint gives nil if there is no such file.
func readCheckpoint(path string) (c *train.Checkpoint, h checkpointHeader, err error) {
	h, state, err := archive.Read[checkpointHeader](path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, h, nil
	case errors.Is(err, archive.ErrDamaged):
		return nil, h, fmt.Errorf("%w; delete it to start this run again", err)
	case err != nil:
		return nil, h, err
	}
	c = &train.Checkpoint{Position: h.Position}
	for _, section := range sections(c) {
		for _, array := range state.Arrays {
			if name, found := strings.CutPrefix(array.Name, section.prefix); found {
				array.Name = name
				*section.arrays = append(*section.arrays, array)
			}
		}
	}
	return c, h, nil
}
