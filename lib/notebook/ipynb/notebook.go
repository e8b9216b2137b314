// Package ipynb reads and writes Jupyter notebooks, format 4.
//
// It writes the bytes that Jupyter would, so that saving a notebook in either changes only what was edited.
// Metadata, whose keys are open to any tool, is kept as it came.
package ipynb

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/internal/text"
)

// A Notebook is the content of an .ipynb file.
type Notebook struct {
	Cells    []Cell          `json:"cells"`
	Metadata json.RawMessage `json:"metadata"`
	Major    int             `json:"nbformat"`
	Minor    int             `json:"nbformat_minor"`
}

// KernelName is the name of the Jupyter kernel that runs Trellis's notebooks.
const KernelName = "trellis"

const kernelMetadata = `{"kernelspec":{"display_name":"Go (Trellis)","language":"go","name":"` + KernelName + `"},` +
	`"language_info":{"file_extension":".go","mimetype":"text/x-go","name":"go"}}`

// New returns a notebook of cells for the Trellis kernel. A cell that has no ID is given one.
func New(cells ...Cell) *Notebook {
	n := &Notebook{Cells: append([]Cell{}, cells...), Metadata: json.RawMessage(kernelMetadata), Major: 4, Minor: 5}
	for i := range n.Cells {
		if n.Cells[i].ID == "" {
			n.Cells[i].ID = fmt.Sprint("cell-", i+1)
		}
	}
	return n
}

const mostMegabytes = 128

// Read parses a notebook, which may be gzipped or have a byte-order mark. An error names the line, where the JSON is at fault.
func Read(r io.Reader) (*Notebook, error) {
	content, err := text.ReadAll(r, mostMegabytes)
	if err != nil {
		return nil, err
	}
	var n Notebook
	if err := json.Unmarshal(content, &n); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, fmt.Errorf("line %d: not a notebook: %w", 1+bytes.Count(content[:syntax.Offset], []byte("\n")), err)
		}
		return nil, fmt.Errorf("not a notebook: %w", err)
	}
	if n.Major != 4 {
		return nil, fmt.Errorf("not a notebook of format 4: its nbformat is %d", n.Major)
	}
	for i, c := range n.Cells {
		if c.Type != Code && c.Type != Markdown && c.Type != Raw {
			return nil, fmt.Errorf("cell %d has the unknown type %q", i+1, c.Type)
		}
	}
	return &n, nil
}

// ReadFile is Read for the file at path.
func ReadFile(path string) (*Notebook, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	n, err := Read(bytes.NewReader(content))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return n, nil
}

// Write writes n as Jupyter does.
func (n *Notebook) Write(w io.Writer) error {
	whole := *n
	whole.Cells, whole.Metadata = orEmpty(n.Cells), orObject(n.Metadata)
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	return encoder.Encode(whole)
}

// WriteFile replaces the file at path in one step, so that a failure leaves it as it was.
func (n *Notebook) WriteFile(path string) error { return cache.Write(path, n.Write) }
