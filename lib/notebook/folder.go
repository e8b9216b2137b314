package notebook

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/trellis/trellis/internal/cache"
)

// lessons is the folder of the lessons in a clone.
const lessons = "notebooks"

// sourceLink is the link to the clone in a copy of the lessons. It also marks a folder as such a copy.
const sourceLink = "trellis-source"

// prepareFolder gives the folder that JupyterLab is to serve for a user's dir, and the one within it to open.
// JupyterLab follows no link out of its folder, and the lessons link to the library's source.
func prepareFolder(checkout, dir string, log io.Writer) (root, start string, err error) {
	if dir == "" || sameFile(dir, filepath.Join(checkout, lessons)) {
		return checkout, lessons, nil
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", "", fmt.Errorf("cannot use %s as a folder: %w", dir, err)
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", "", err
	}
	link := filepath.Join(dir, sourceLink)
	_, err = os.Readlink(link)
	isCopy := err == nil
	if !isCopy && slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return !isHidden(entry.Name()) }) {
		return dir, "", nil // It is the user's own.
	}

	if isCopy && !sameFile(link, checkout) { // The clone has moved.
		if err := os.Remove(link); err != nil {
			return "", "", err
		}
	}
	if err := os.Symlink(checkout, link); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", "", fmt.Errorf("%w: choose a folder on a disk that can hold links", err)
	}
	copied, err := copyLessons(os.DirFS(filepath.Join(checkout, lessons)), dir)
	if copied > 0 {
		fmt.Fprintf(log, "Copied the lessons that %s lacked. Files added: %d\n", dir, copied)
	}
	return dir, "", err
}

// copyLessons adds the lessons and their pictures to a folder, and leaves every file that is there as it is.
func copyLessons(from fs.FS, dir string) (copied int, err error) {
	err = fs.WalkDir(from, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		// The assignments hold their solutions.
		unwanted := isHidden(entry.Name()) || name == "assignments" || entry.Name() == "testdata" || path.Ext(name) == ".go"
		if unwanted && entry.IsDir() {
			return fs.SkipDir
		}
		if unwanted || !entry.Type().IsRegular() {
			return nil
		}
		target := filepath.Join(dir, name)
		if _, err := os.Lstat(target); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		content, err := fs.ReadFile(from, name)
		if err != nil {
			return err
		}
		if path.Dir(name) == "." && slices.Contains([]string{".ipynb", ".md"}, path.Ext(name)) {
			content = linkToClone.ReplaceAll(content, []byte("${1}"+sourceLink+"/"))
		}
		copied++
		return cache.WriteBytes(target, content)
	})
	return copied, err
}

// linkToClone matches the start of a link out of the lessons' folder, in Markdown or HTML, also within a notebook's JSON.
var linkToClone = regexp.MustCompile(`(\]\(|\]: |(?:href|src)=\\?")\.\./`)

func isHidden(name string) bool { return strings.HasPrefix(name, ".") }

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}
