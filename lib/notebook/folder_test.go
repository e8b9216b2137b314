package notebook

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/trellis/trellis/internal/cache"
)

func smallClone(t *testing.T) string {
	t.Helper()
	checkout := t.TempDir()
	for name, content := range map[string]string{
		"lib/loss/chain.go":                    "package loss",
		"notebooks/00-first.ipynb":             `"[Chain](../lib/loss/chain.go) <a href=\"../docs\">, [next](01-second.ipynb), ../x"`,
		"notebooks/01-second.ipynb":            "second",
		"notebooks/figures/crf.svg":            "<svg/>",
		"notebooks/doc.go":                     "package notebooks",
		"notebooks/assignments/1.ipynb":        "solutions",
		"notebooks/.ipynb_checkpoints/a.ipynb": "old",
	} {
		must(t, cache.WriteBytes(filepath.Join(checkout, name), []byte(content)))
	}
	return checkout
}

func wantFiles(t *testing.T, dir string, want ...string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	must(t, err)
	var got []string
	for _, entry := range entries {
		got = append(got, entry.Name())
	}
	if !slices.Equal(got, want) {
		t.Errorf("the folder holds %v, want %v", got, want)
	}
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func TestANewFolderGetsTheLessonsAndKeepsItsEdits(t *testing.T) {
	checkout := smallClone(t)
	dir := filepath.Join(t.TempDir(), "my", "work")
	_, _, err := prepareFolder(checkout, dir, t.Output())
	must(t, err)
	wantFiles(t, dir, "00-first.ipynb", "01-second.ipynb", "figures", sourceLink)
	first := filepath.Join(dir, "00-first.ipynb")
	wantContent(t, first, `"[Chain](trellis-source/lib/loss/chain.go) <a href=\"trellis-source/docs\">, [next](01-second.ipynb), ../x"`)

	must(t, os.WriteFile(first, []byte("edited"), 0o644))
	must(t, os.Remove(filepath.Join(dir, "01-second.ipynb")))
	moved := filepath.Join(t.TempDir(), "moved")
	must(t, os.Rename(checkout, moved))
	_, _, err = prepareFolder(moved, dir, t.Output())
	must(t, err)
	wantContent(t, first, "edited")
	wantContent(t, filepath.Join(dir, "01-second.ipynb"), "second")
	wantContent(t, filepath.Join(dir, "trellis-source/lib/loss/chain.go"), "package loss")
}

func TestAUsersOwnFolderIsLeftAsItIs(t *testing.T) {
	checkout := smallClone(t)
	dir := t.TempDir()
	mine := filepath.Join(dir, "mine.ipynb")
	must(t, os.WriteFile(mine, nil, 0o644))
	_, _, err := prepareFolder(checkout, dir, t.Output())
	must(t, err)
	wantFiles(t, dir, "mine.ipynb")
	_, _, err = prepareFolder(checkout, mine, t.Output())
	wantError(t, err, "cannot use "+mine+" as a folder")
}
