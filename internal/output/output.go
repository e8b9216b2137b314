// Package output writes files into folders that the user names, and never replaces one that Trellis did not write.
// Trellis knows its own files by their content, so a folder needs no list of them.
package output

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/trellis/trellis/internal/cache"
)

// A Kind is a kind of file, given by the marks that every release has put near the start of each such file.
type Kind []string

// The kinds.
var (
	Archive  = Kind{"PK\x03\x04", `index.json{"format_version":`}
	Run      = Kind{`"format_version": `, `"preset": `, `"data_hash": `}
	Sweep    = Kind{`"format_version": `, `"preset": `, `"axes": `}
	Table    = Kind{`"format_version": `, `"columns": `, `"rows": `}
	Page     = Kind{`<link rel="icon" href="data:,">`, `<div class="brand"><svg`}
	Chart    = Kind{`<rect width="100%" height="100%"`, `<text x="6" y="19" font-family="sans-serif"`}
	Script   = Kind{`(function(define,exports,module){`, "echarts"}
	Licences = Kind{". Licence: "}
	Kit      = Kind{`"format_version": `, `"platform": `, `"files": `}
	Grades   = Kind{"student,", ",total,out_of,"}
)

// searched is how many bytes of a file are searched for the marks.
const searched = 1 << 20

// Foreign is the error about a file that is in the way.
func Foreign(path string) error {
	return fmt.Errorf("%s is in the way, and Trellis did not write it: move it, or write somewhere else", path)
}

// Check fails if path holds anything but a file of this kind, or an empty one.
func (k Kind) Check(path string) error {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return Foreign(path)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, searched))
	if err != nil {
		return err
	}
	lacks := func(mark string) bool { return !bytes.Contains(start, []byte(mark)) }
	if len(start) > 0 && slices.ContainsFunc(k, lacks) {
		return Foreign(path)
	}
	return nil
}

// Write is Check, and then [cache.Write].
func (k Kind) Write(path string, fill func(io.Writer) error) error {
	if err := k.Check(path); err != nil {
		return err
	}
	return cache.Write(path, fill)
}

// WriteBytes is Write for content that is at hand.
func (k Kind) WriteBytes(path string, content []byte) error {
	if err := k.Check(path); err != nil {
		return err
	}
	return cache.WriteBytes(path, content)
}
