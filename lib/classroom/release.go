package classroom

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"

	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/lib/notebook/ipynb"
)

// ReleaseOptions say how to make a release.
type ReleaseOptions struct {
	Unverified bool      // do not grade the solution and the student's copy first
	Log        io.Writer // hears of progress; may be nil
}

// Release writes the release with that key into dir, which must be new or empty. Only its owner can open it.
//
//	student/NAME.ipynb   the one file for students
//	solution/            the notebook with answers and hidden tests
//	key.json             see [ReadKey]
//	nbgrader/            a course folder
//	gradescope.zip       an autograder
//
// It writes nothing if it finds a solution, a hidden test or the seed in the student's copy; nor unless the
// solution passes every exercise, and the student's copy compiles and passes none.
func (m *Master) Release(ctx context.Context, k *Key, dir string, options ReleaseOptions) error {
	dir = filepath.Clean(dir)
	if entries, err := os.ReadDir(dir); len(entries) > 0 {
		return fmt.Errorf("%s is not empty, and may hold the key of an earlier release: name another folder", dir)
	} else if err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	name, source := m.Name+".ipynb", path.Join("nbgrader/source", m.Name)
	handout := encode(m.Handout(k))
	if err := m.findLeak(k, handout); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if !options.Unverified {
		if err := m.verify(ctx, k, options.Log); err != nil {
			return err
		}
	}
	key, _ := json.MarshalIndent(k, "", " ")
	autograder, err := gradescopeZip(ctx, k, key)
	if err != nil {
		return err
	}
	files := map[string][]byte{
		"student/" + name:             handout,
		"solution/" + name:            encode(m.Solution(k)),
		source + "/" + name:           encode(m.nbgraderSource(k)),
		"nbgrader/nbgrader_config.py": []byte(nbgraderConfig),
		"gradescope.zip":              autograder,
		keyFile:                       key,
	}
	if k.Blind != "" {
		files["solution/"+blindName], files[source+"/"+blindName] = []byte(k.Blind), []byte(k.Blind)
	}

	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return err
	}
	pending, err := os.MkdirTemp(filepath.Dir(dir), ".release")
	if err != nil {
		return err
	}
	defer os.RemoveAll(pending)
	for file, content := range files {
		if err := cache.WriteBytes(filepath.Join(pending, file), content); err != nil {
			return err
		}
	}
	_ = os.Remove(dir) // It is empty if it exists, and Rename reports any trouble.
	return os.Rename(pending, dir)
}

func encode(n *ipynb.Notebook) []byte {
	var content bytes.Buffer
	_ = n.Write(&content) // A buffer takes all that it is given.
	return content.Bytes()
}

func (m *Master) verify(ctx context.Context, k *Key, log io.Writer) error {
	g, err := NewGrader(ctx, k, Options{Log: log})
	if err != nil {
		return err
	}
	defer g.Close()
	for _, trial := range []struct {
		name     string
		notebook *ipynb.Notebook
		want     Status
	}{{"the solution", m.Solution(k), Passed}, {"the student's copy", m.Handout(k), Blank}} {
		report, err := g.Grade(ctx, trial.notebook)
		if err != nil {
			return err
		}
		for _, mark := range report.Marks {
			if mark.Status != trial.want {
				return fmt.Errorf("%s: for %s, %s is %q and should be %q: %s", m.Name, trial.name, mark.Name, mark.Status, trial.want, mark.Message)
			}
		}
		fmt.Fprintf(g.log, "%s earns %g of %g points\n", trial.name, report.Earned, report.Points)
	}
	return nil
}
