package corpus

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

var (
	paperwork = regexp.MustCompile(`(?i)^(readme|licen[cs]e|copying|changelog|contributing|thumbs\.db|desktop\.ini|stats\.xml)|\.md$`)
	splitName = regexp.MustCompile(`(?i)(?:^|[^a-z])(?:(train(?:ing)?)|(dev|val|valid|validation|testa)|(test|testb))(?:$|[^a-z])`)
)

// filesAt returns path itself or, for a folder, the files under it in order of name, without hidden ones and paperwork.
func filesAt(path string) (paths []string, notes []fileNote, err error) {
	if path == "-" {
		return []string{path}, nil, nil
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot read %s: %w", path, unwrapPath(err))
	}
	if !info.IsDir() {
		return []string{path}, nil, nil
	}
	err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("reading the folder %s: %w", path, err)
		case name != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "__MACOSX"):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.IsDir():
		case paperwork.MatchString(entry.Name()):
			notes = append(notes, fileNote{filepath.Join(path, name), "not read as data"})
		default:
			paths = append(paths, filepath.Join(path, name))
		}
		return nil
	})
	paths, others := bratFiles(paths)
	if others > 0 {
		notes = append(notes, fileNote{path, fmt.Sprintf("files that are not read, having no .ann file of brat: %d", others)})
	}
	if err == nil && paths == nil {
		err = fmt.Errorf("the folder %s holds no data files", path)
	}
	return paths, notes, err
}

func unwrapPath(err error) error {
	if pathErr, ok := err.(*fs.PathError); ok { //nolint:errorlint // Only the outermost repeats the path.
		return pathErr.Err
	}
	return err
}

// splitsIn finds the train, dev and test files or folders in a folder by their names. If none is named
// for training, or nothing for another split, it returns the path as the training data.
func splitsIn(path string) (splits [3]string, err error) {
	entries, _ := os.ReadDir(path) // Whatever is wrong with it shows when it is read.
	var twice error
	for _, entry := range entries {
		names := splitName.FindStringSubmatch(entry.Name())
		if names == nil || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		for i, name := range names[1:] {
			if name != "" && splits[i] != "" {
				twice = fmt.Errorf("the folder %s holds both %s and %s: name the files with --train, --dev and --test", path, filepath.Base(splits[i]), entry.Name())
			}
			if name != "" {
				splits[i] = filepath.Join(path, entry.Name())
			}
		}
	}
	if splits[0] == "" || splits[1] == "" && splits[2] == "" {
		return [3]string{path}, nil
	}
	return splits, twice
}
