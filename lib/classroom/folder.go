package classroom

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/trellis/trellis/lib/notebook/ipynb"
)

const largestNotebook = 50 << 20 // bytes

// Notebooks lists the notebooks in dir and the folders below it, by their paths from dir, in order. It names other
// files on log, apart from Jupyter's checkpoints and other hidden files.
func Notebooks(dir string, log io.Writer) (files []string, err error) {
	if _, err := os.ReadDir(dir); err != nil {
		return nil, err
	}
	err = fs.WalkDir(os.DirFS(dir), ".", func(file string, entry fs.DirEntry, err error) error {
		switch hidden := file != "." && strings.HasPrefix(path.Base(file), ".") || path.Base(file) == "__MACOSX"; {
		case err != nil:
			return err
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden || entry.IsDir():
		case strings.HasSuffix(file, ".ipynb"):
			files = append(files, file)
		default:
			fmt.Fprintf(log, "skipped %q: not a notebook\n", file)
		}
		return nil
	})
	return files, err
}

// GradeFolder grades the [Notebooks] in dir, that many at a time. One that cannot be read, or belongs to another
// assignment, gets a report with a note and no marks.
func (g *Grader) GradeFolder(ctx context.Context, dir string, jobs int) ([]Report, error) {
	files, err := Notebooks(dir, g.log)
	if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s holds no notebook: no file in it ends in .ipynb", dir)
	}

	reports := make([]Report, len(files))
	var logging sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(max(1, jobs))
	for i, file := range files {
		group.Go(func() error {
			var progress string
			if n, err := g.read(os.DirFS(dir), file); err != nil {
				progress = "Not graded: " + err.Error() + "."
				reports[i] = Report{Points: g.key.Points(), Notes: []string{progress}}
			} else if reports[i], err = g.Grade(ctx, n); err != nil {
				return fmt.Errorf("%s: %w", file, err)
			} else {
				progress = fmt.Sprintf("%g of %g", reports[i].Earned, reports[i].Points)
			}
			reports[i].Student = strings.TrimSuffix(file, ".ipynb")
			logging.Lock()
			defer logging.Unlock()
			fmt.Fprintf(g.log, "%q: %s\n", file, progress)
			return nil
		})
	}
	return reports, group.Wait()
}

func (g *Grader) read(folder fs.FS, file string) (*ipynb.Notebook, error) {
	info, err := fs.Lstat(folder, file)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > largestNotebook {
		return nil, fmt.Errorf("it is a link, or is not a plain file of at most %d MB", largestNotebook>>20)
	}
	f, err := folder.Open(file)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	n, err := ipynb.Read(f)
	if err != nil {
		return nil, err
	}
	if own, err := KeyOf(n); err == nil && own.Assignment != g.key.Assignment {
		return nil, fmt.Errorf("it is a copy of the assignment %q", own.Assignment)
	}
	return n, nil
}
