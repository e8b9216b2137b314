package notebook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/trellis/trellis/lib/notebook/ipynb"
)

// RunOptions say how to run a notebook.
type RunOptions struct {
	Env  []string  // variables for the cells, as "NAME=value", on top of this process's own
	Save bool      // write the notebook back, with its outputs, if every cell succeeds
	Log  io.Writer // gets a line for each cell; may be nil
}

// A CellError is the failure of a cell: it did not compile, panicked, was killed or exited with a status other than 0.
type CellError struct {
	Cell    int    // counted from 1, over cells of all types
	Message string // what the compiler or the program said
}

func (e *CellError) Error() string { return fmt.Sprintf("cell %d failed:\n%s", e.Cell, e.Message) }

// Run runs the notebook at path in a fresh kernel, in the notebook's folder and with no browser. [Install] must have
// been called. It returns the notebook with new outputs, which hold no times and none of this machine's paths.
//
// It stops at the first cell that fails, and then returns the notebook as far as it ran, and a [*CellError].
func Run(ctx context.Context, path string, options RunOptions) (*ipynb.Notebook, error) {
	source, err := ipynb.ReadFile(path)
	if err != nil {
		return nil, err
	}
	e, err := findEnvironment()
	if err != nil {
		return nil, err
	}
	k, err := e.findKernel(ctx)
	if err != nil {
		return nil, err
	}
	if err := k.check(); err != nil {
		return nil, err
	}
	c, err := e.connect(ctx, filepath.Dir(path), options.Env)
	if err != nil {
		return nil, fmt.Errorf("cannot start Jupyter (%w): run `trellis setup`", err)
	}
	defer c.close() //nolint:errcheck // Once the cells have answered, how the kernel ends does not matter.

	n := ipynb.New(source.Cells...)
	for i := range n.Cells {
		n.Cells[i].Outputs, n.Cells[i].Count = nil, 0
	}
	hidePaths, count := k.pathHider(options.Env), 0
	for i := range n.Cells {
		cell, start := &n.Cells[i], time.Now()
		if cell.Type != ipynb.Code || strings.TrimSpace(string(cell.Source)) == "" {
			continue
		}
		outputs, err := c.execute(cell.Source)
		if ctx.Err() != nil {
			err = ctx.Err()
		}
		if err != nil {
			return n, fmt.Errorf("%s: cell %d: %w", path, i+1, err)
		}
		count++
		cell.Count, cell.Outputs = count, tidy(outputs, hidePaths)
		if err := failureIn(cell.Outputs); err != nil {
			return n, fmt.Errorf("%s: %w", path, &CellError{Cell: i + 1, Message: err.Error()})
		}
		if options.Log != nil {
			fmt.Fprintf(options.Log, "%s: cell %d of %d took %.1f s\n", filepath.Base(path), i+1, len(n.Cells), time.Since(start).Seconds())
		}
	}
	if options.Save {
		return n, n.WriteFile(path)
	}
	return n, nil
}

// failureIn gives the error with which a cell ended, if any, after what the cell printed on standard error.
func failureIn(outputs []ipynb.Output) error {
	var stderr strings.Builder
	for _, o := range outputs {
		switch {
		case o.Type == ipynb.Error:
			return errors.New(strings.TrimSpace(stderr.String() + o.ErrorValue))
		case o.Type == ipynb.Stream && o.Name == "stderr":
			stderr.WriteString(string(o.Text))
		}
	}
	return nil
}
